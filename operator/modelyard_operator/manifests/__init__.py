"""Functions from a spec to a Kubernetes object, a file for each kind."""
