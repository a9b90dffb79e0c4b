"""Images in requests: fetching and decoding them."""
