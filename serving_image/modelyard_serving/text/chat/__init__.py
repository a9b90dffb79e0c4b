"""From messages and tools to a prompt, through the model's chat template."""
