"""Finds a model's task, size and files from its config and headers, before anything is downloaded."""
