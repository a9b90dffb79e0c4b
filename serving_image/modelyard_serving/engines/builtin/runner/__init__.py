"""Runs a step on a device. All that the engine does differently on a CPU and a GPU is chosen here."""
