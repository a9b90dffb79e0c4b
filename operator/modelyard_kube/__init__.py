"""What the operator and the gateway share: reading the API server, and living in a pod."""
