"""LoRA adapters: loading their weights, and applying a different adapter to each sequence of a batch."""
