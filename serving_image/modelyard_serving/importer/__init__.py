"""Inspects a model, and downloads the files that will be loaded. It imports no torch."""
