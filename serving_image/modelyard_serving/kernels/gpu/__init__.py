"""Triton kernels. With TRITON_INTERPRET=1 they run on a CPU too, slowly."""
