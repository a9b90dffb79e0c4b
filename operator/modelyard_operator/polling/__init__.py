"""Polls pods for what only they know, since they cannot write to the API server."""
