"""What `compile: true` does: inductor on a CPU, CUDA graphs on a GPU."""
