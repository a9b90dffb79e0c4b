"""Errors and streams, as HTTP responses."""
