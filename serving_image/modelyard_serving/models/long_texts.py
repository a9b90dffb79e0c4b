"""Finds how much of a long text exceeds a token count, without tokenizing all of it."""

from collections.abc import Callable

# Tokenizing takes over 100 bytes of memory per character.
PIECE_CHARACTERS = 4096
# Cutting a word in two adds fewer tokens than this.
TOKENS_PER_CUT = 32


def characters_to_pass(text: str, tokens: int, count: Callable[[str], int], from_end: bool = False) -> int:
    """How many characters surely hold more than `tokens` tokens, or else the text's whole length."""
    seen = 0
    for start in range(0, len(text) - PIECE_CHARACTERS, PIECE_CHARACTERS):
        at = len(text) - start - PIECE_CHARACTERS if from_end else start
        if (seen := seen + max(0, count(text[at : at + PIECE_CHARACTERS]) - TOKENS_PER_CUT)) > tokens:
            return start + PIECE_CHARACTERS
    return len(text)
