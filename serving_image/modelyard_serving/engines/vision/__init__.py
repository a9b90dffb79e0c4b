"""What both engines do with a prompt's images before the model sees them."""
