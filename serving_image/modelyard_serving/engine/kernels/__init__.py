"""Two small C++ kernels for steps that read one token of a sequence on a CPU. Both are optional."""
