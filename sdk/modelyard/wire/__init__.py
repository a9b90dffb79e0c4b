"""The bodies of the HTTP routes."""
