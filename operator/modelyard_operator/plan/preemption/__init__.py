"""Puts idle models to sleep early, to make room for one that is waking or new."""
