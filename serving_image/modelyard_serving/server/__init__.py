"""The HTTP edge: the process, its ports, and the middleware around an app's routes."""
