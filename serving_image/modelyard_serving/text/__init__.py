"""Text generation above the engine: prompts in, replies out, in each route's format."""
