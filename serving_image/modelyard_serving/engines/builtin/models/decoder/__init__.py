"""Our own decoder: Llama, Mistral, Qwen2 and Qwen3, and on a CPU also Qwen3.5, Gemma 3 and Gemma 4."""
