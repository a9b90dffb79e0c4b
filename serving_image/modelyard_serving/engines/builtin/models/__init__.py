"""The models that a runner runs: our own decoder, and every other family through transformers."""
