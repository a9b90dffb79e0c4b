"""Finds where a text has surely passed a number of tokens, with work and memory bounded by that number."""

from collections.abc import Callable

# Tokenizing takes over 100 bytes of memory for a character.
PIECE_CHARACTERS = 4096
# Cutting a word in two adds fewer tokens than this.
TOKENS_PER_CUT = 32


def characters_to_pass(text: str, tokens: int, count: Callable[[str], int], from_end: bool = False) -> int:
    """How much of the text has more than `tokens` tokens. Its whole length if no less will do."""
    seen = 0
    for start in range(0, len(text) - PIECE_CHARACTERS, PIECE_CHARACTERS):
        at = len(text) - start - PIECE_CHARACTERS if from_end else start
        if (seen := seen + max(0, count(text[at : at + PIECE_CHARACTERS]) - TOKENS_PER_CUT)) > tokens:
            return start + PIECE_CHARACTERS
    return len(text)
