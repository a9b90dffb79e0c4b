"""Standby: the pod runs, and holds its weights only while the operator gives it room."""
