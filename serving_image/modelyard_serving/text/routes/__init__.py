"""The text routes. Each translates its request body to a TextRequest, and the deltas to its response."""
