"""Models that read pictures as well as text."""
