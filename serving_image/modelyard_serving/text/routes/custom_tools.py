"""Takes a custom tool's free text out of the arguments of the function that the model called for it."""

from modelyard.wire.tools import CUSTOM_INPUT
from modelyard_serving.text.parsers.partial_values import partial_json
from modelyard_serving.text.parsers.reader import is_json
from modelyard_serving.text.parsers.reply_parser import GROWTH_BETWEEN_LOOKS


def custom_input(arguments: str) -> str:
    parsed = partial_json(arguments)
    text = parsed.get(CUSTOM_INPUT) if isinstance(parsed, dict) else None
    # If the model misnames the argument, its whole JSON is passed on, so that the tool can complain.
    return text if isinstance(text, str) else arguments if parsed and is_json(arguments) else ""


class CustomInputStream:
    """Turns the pieces of one call's arguments into pieces of its input."""

    def __init__(self) -> None:
        self.sent, self._arguments, self._next_look = "", "", 0.0

    def push(self, piece: str, *, last: bool = False) -> str:
        self._arguments += piece
        # Only a piece that ends in a brace can complete the arguments.
        may_be_whole = last or piece.rstrip().endswith("}")
        if len(self._arguments) < self._next_look and not may_be_whole:
            return ""
        self._next_look = len(self._arguments) * (1 + GROWTH_BETWEEN_LOOKS)
        fresh = custom_input(self._arguments)[len(self.sent) :]
        self.sent += fresh
        return fresh
