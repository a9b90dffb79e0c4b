"""C++ kernels for CPUs, in one library for each instruction set."""
