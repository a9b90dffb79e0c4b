"""What the operator, the gateway, the pods and the SDK share. None of it is public."""
