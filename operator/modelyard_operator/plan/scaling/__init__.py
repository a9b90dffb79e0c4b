"""Autoscaled models: their replicas, what status says while they sleep and wake, and how they are woken."""
