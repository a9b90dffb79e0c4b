"""Runs a model of any family with transformers' own code. Importing this takes seconds."""
