"""Structured output: constrains a reply to a JSON schema, regex, choice or grammar, with llguidance."""
