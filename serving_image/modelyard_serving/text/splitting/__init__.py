"""Splits a reply into reasoning, content and tool calls as it streams."""
