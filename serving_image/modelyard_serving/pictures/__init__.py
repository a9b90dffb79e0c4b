"""Pictures in requests: getting their bytes, and decoding them."""
