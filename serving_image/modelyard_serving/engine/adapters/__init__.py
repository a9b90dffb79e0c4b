"""LoRA adapters: fitting their files to the model, and applying a different one to each token."""
