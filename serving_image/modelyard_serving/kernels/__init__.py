"""Linear kernels, and two optional C++ kernels for decoding on a CPU: paged attention and GEMV."""
