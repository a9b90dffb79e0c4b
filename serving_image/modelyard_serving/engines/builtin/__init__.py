"""The built-in engine: continuous batching, chunked prefill and prefix caching over a paged KV cache."""
