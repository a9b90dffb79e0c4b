"""What exists in the cluster, parsed once into the values that planning reads."""
