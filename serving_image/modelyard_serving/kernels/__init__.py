"""Compute kernels: from torch's operators, in C++ for CPUs, and in Triton for GPUs."""
