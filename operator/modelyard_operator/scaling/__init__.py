"""Autoscaling: measures each model's load, and decides the replica count that the plan uses."""
