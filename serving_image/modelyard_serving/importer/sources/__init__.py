"""Where models come from: the Hugging Face hub, S3 and OCI registries."""
