"""Paged attention: one back end for each device, all given the same block tables."""
