"""The reasoning and tool-call parsers, which split a reply as it streams."""
