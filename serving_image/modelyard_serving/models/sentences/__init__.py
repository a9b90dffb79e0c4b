"""Embedding and reranking models, as sentence-transformers runs them."""
