"""The building blocks of the streaming parsers.

A parser is a generator that yields whenever it needs more text. It never decides on text that could still
turn out otherwise, so its result does not depend on how the stream was chunked.
"""

import json
import re
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from modelyard.resources.schema import Json
from modelyard.wire.json_text import read_json

Value = TypeVar("Value")
Parse = Generator[None, None, Value]
# A function's name, and its arguments so far.
PartialCall = tuple[str, Json]

SPACES = re.compile(r"\s*")
BETWEEN_BRACKETS = re.compile(r"[\s\w,:.+-]*")
WITHIN_STRING = re.compile(r'[^"\\]*')
DEEPEST_JSON = 100


class MismatchError(Exception):
    """The text does not match what the parser expects."""


class Reader:
    def __init__(self) -> None:
        self.text, self.at, self.ended = "", 0, False
        # Each callback returns the calls that are being read, as far as they have come.
        # Only streams use them.
        self.partial_calls: list[Callable[[], list[PartialCall]]] = []

    @contextmanager
    def reading_calls(self) -> Iterator[None]:
        try:
            yield
        finally:
            self.partial_calls.clear()

    def is_at_end(self) -> Parse[bool]:
        while self.at == len(self.text) and not self.ended:
            yield
        return self.at == len(self.text)

    def run(self, characters: re.Pattern[str]) -> Parse[str]:
        """Reads the longest run of characters that the pattern matches."""
        start = self.at
        while not (yield from self.is_at_end()):
            match = characters.match(self.text, self.at)
            self.at = match.end() if match else self.at
            if self.at < len(self.text):
                break
        return self.text[start : self.at]

    def take(self, literal: str) -> Parse[bool]:
        """Reads `literal` if it comes next."""
        while (seen := self.text[self.at : self.at + len(literal)]) != literal:
            if self.ended or not literal.startswith(seen):
                return False
            yield
        self.at += len(literal)
        return True

    def take_spaced(self, literal: str) -> Parse[bool]:
        start = self.at
        yield from self.run(SPACES)
        if not (found := (yield from self.take(literal))):
            self.at = start
        return found

    def comes_next(self, literals: Sequence[str]) -> Parse[bool]:
        """Looks past white space for one of the literals, and reads nothing."""
        start = self.at
        for literal in literals:
            if (yield from self.take_spaced(literal)):
                self.at = start
                return True
        return False

    def expect(self, literal: str) -> Parse[None]:
        if not (yield from self.take_spaced(literal)):
            raise MismatchError

    def pass_on(self, markers: Sequence[str], sink: Callable[[str], None]) -> Parse[str | None]:
        """Streams the text before the first marker to `sink`, and returns the marker without consuming it."""
        longest = max(map(len, markers), default=0)
        while True:
            hits = [(start, marker) for marker in markers if (start := self.text.find(marker, self.at)) >= 0]
            end, found = min(hits) if hits else (len(self.text), None)
            if markers and not (found or self.ended):
                tails = range(max(self.at, end - longest + 1), end)
                end = next(
                    (at for at in tails if any(one.startswith(self.text[at:]) for one in markers)), end
                )
            sink(self.text[self.at : end])
            self.at = end
            if found or self.ended:
                return found
            yield

    def until(self, marker: str) -> Parse[str]:
        """Returns the text before the marker, and consumes the marker too."""
        pieces: list[str] = []
        if not (yield from self.pass_on([marker], pieces.append)):
            raise MismatchError
        self.at += len(marker)
        return "".join(pieces)

    def character(self) -> Parse[str]:
        if (yield from self.is_at_end()):
            raise MismatchError
        self.at += 1
        return self.text[self.at - 1]

    def _rest_of_string(self) -> Parse[None]:
        while True:
            yield from self.run(WITHIN_STRING)
            if (yield from self.character()) == '"':
                return
            yield from self.character()

    def json(self) -> Parse[object]:
        """Reads an object or an array. A closing marker inside one of its strings does not end it."""
        yield from self.run(SPACES)
        start, depth = self.at, 0
        while True:
            character = yield from self.character()
            if character == '"' and depth:
                yield from self._rest_of_string()
            elif character in "{[" and depth < DEEPEST_JSON:
                depth += 1
            elif character in "}]" and depth:
                depth -= 1
            else:
                raise MismatchError
            if not depth:
                return parse_json(self.text[start : self.at])
            yield from self.run(BETWEEN_BRACKETS)


def parse_json(text: str) -> object:
    try:
        # 1e999 is valid JSON, but parses to an infinity that could not be serialized again.
        json.dumps(value := read_json(text), allow_nan=False)
        return value
    except ValueError:
        raise MismatchError from None


def is_json(text: str) -> bool:
    try:
        parse_json(text)
    except MismatchError:
        return False
    return True
