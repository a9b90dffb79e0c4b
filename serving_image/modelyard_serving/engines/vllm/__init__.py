"""`engine: vllm`. vLLM runs in a process and an environment of its own, since it pins its libraries."""
