"""`make gpu-report`: the built-in engine on a GPU, with random weights of real shapes."""
