"""Models that Anthropic or Google runs. Nothing here imports torch."""
