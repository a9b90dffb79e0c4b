"""Speculative decoding: what proposes the draft tokens that a step verifies."""
