"""What the operator and the gateway share: reading objects, asking pods, logs and probes."""
