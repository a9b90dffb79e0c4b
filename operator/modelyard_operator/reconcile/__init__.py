"""The work queue, and the reconciler that it runs for each group."""
