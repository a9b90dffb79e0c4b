"""Vision-language models: from a prompt's images to the embeddings of its image tokens."""
