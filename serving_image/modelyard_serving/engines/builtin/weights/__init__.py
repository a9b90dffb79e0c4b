"""Loads a model, and puts its linear layers into the form that runs fastest."""
