"""Autoscaling: measures each model's load, and settles its replicas for the plan."""
