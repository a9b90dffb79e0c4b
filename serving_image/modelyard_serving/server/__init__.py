"""The HTTP server around every task app: probes, API keys, limits, queueing, metrics and draining."""
