"""What the SDK, the operator, the gateway and the pods share. None of it is public."""
