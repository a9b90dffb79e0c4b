"""The paged KV cache: its blocks, which sequence has which, and their memory."""
