"""Functions that build a Kubernetes object from a spec, with one file for each kind."""
