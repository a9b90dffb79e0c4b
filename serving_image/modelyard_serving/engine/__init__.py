"""Generates tokens with a stock transformers model."""
