"""Text generation above the engine: chat templates, tokenizing, parsers, structured output and routes."""
