"""What the operator asks pods themselves, since they cannot write to the API server."""
