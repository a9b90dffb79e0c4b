"""What the handlers run on: the controller, the Lease, the full lists, and what kopf is configured with."""
