"""The two ends of a request: its body, and the wire format of its answer."""
