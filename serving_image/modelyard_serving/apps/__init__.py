"""One app for each task. The SDK's table of tasks names them."""
