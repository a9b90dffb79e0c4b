"""Describes how a model writes tool calls, as data. The parser, the grammar and the prompt all follow it."""

import json
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from modelyard.resources.schema import Json

# Placeholders in a format's texts: a call's id, index and function name, and an argument's key.
ID, INDEX, NAME, KEY = "\x01", "\x02", "\x03", "\x04"
# The shapes of control tokens: <|call|>, [CALL] and ]<]name[>[.
MARKER = re.compile(r"<[^<>\s\x01-\x04]+>|\[/?[A-Z_]+\]|\]<\]\w+\[>\[")
LEXEME = re.compile(rf"{MARKER.pattern}|\w+|.", re.DOTALL)
OPENER = re.compile(rf'{MARKER.pattern}|[^\s{{\["\x01-\x03]+')
CDATA = "<![CDATA[", "]]>"

Call = tuple[str, Json]


def lexemes(text: str) -> list[str]:
    """Splits a format's text into markers, words and single characters, without its white space."""
    return [one for one in LEXEME.findall(text) if not one.isspace()]


@dataclass(frozen=True)
class Pairs:
    """Arguments that are written one by one, in tags or as keywords, and not as a JSON object."""

    key_start: str
    key_end: str
    value_end: str = ""
    separator: str = ""
    # With a quote, values are Python-style literals. Without one, they are bare text up to `value_end`.
    quote: str = ""
    # Replaces `key_end` before a string, in formats that state a value's type.
    string_key_end: str | None = None
    uses_cdata: bool = False
    # In formats that write objects and lists as nested tags, the key of a list's items.
    item_key: str | None = None

    def value_end_for(self, key: str) -> str:
        return self.value_end.replace(KEY, key)

    def key_end_for(self, *, is_string: bool) -> str:
        return (self.string_key_end if is_string else None) or self.key_end

    def _value(self, value: object) -> str:
        if self.item_key and isinstance(value, dict):
            return self.write(value)
        if self.item_key and isinstance(value, list):
            return self.separator.join(self.write({self.item_key: item}) for item in value)
        if not isinstance(value, str) or self.quote in ("'", '"'):
            return json.dumps(value, ensure_ascii=False)
        return f"{self.quote}{value}{self.quote}"

    def write(self, arguments: Json) -> str:
        return self.separator.join(
            f"{self.key_start}{key}{self.key_end_for(is_string=isinstance(value, str))}"
            f"{self._value(value)}{self.value_end_for(key)}"
            for key, value in arguments.items()
        )


@dataclass(frozen=True)
class JsonCalls:
    """Calls that are JSON objects with a name and arguments, alone or in a list."""

    before: str
    name_key: str
    arguments_key: str
    after: str


@dataclass(frozen=True)
class CallFormat:
    """The text is: `start`, then calls with `between` between them, then `end`.

    Each call is its function's name, `after_name`, the arguments and `closer`.
    """

    start: str
    after_name: str
    closer: str = ""
    # None if the model makes one call at a time.
    between: str | None = None
    end: str = ""
    # None if the arguments are a JSON object.
    pairs: Pairs | None = None

    @cached_property
    def opener(self) -> str:
        """The text that announces a call. If there is none, a call counts only at the start of the reply."""
        found = OPENER.match(self.start.lstrip())
        return found[0] if found else ""

    @cached_property
    def repeats_start(self) -> bool:
        """Whether each call stands by itself, and not in a section or a list with the others."""
        return self.between is None or lexemes(self.between) == lexemes(self.start)

    @cached_property
    def end_of_pairs(self) -> str:
        """The shortest start of `closer` that distinguishes it from the start of another argument."""
        closing = lexemes(self.closer)
        opening = lexemes(self.pairs.key_start) if self.pairs else []
        shared = sum(1 for _ in takewhile(bool, map(operator.eq, closing, opening)))
        return "".join(closing[: shared + 1])

    @cached_property
    def json_calls(self) -> JsonCalls | None:
        head = re.fullmatch(r'([^{]*?)(?:\[\s*)?\{[^{]*"(\w+)":\s*"', self.start)
        middle = re.fullmatch(r'",[^{]*"(\w+)":\s*', self.after_name)
        if not (head and middle) or self.pairs:
            return None
        tail = lexemes(self.closer + ("" if self.repeats_start else self.end))
        brackets = [at for at, one in enumerate(tail) if one in ("}", "]")]
        return JsonCalls(head[1], head[2], middle[1], " ".join(tail[max(brackets, default=-1) + 1 :]))

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """All the fixed texts that the format writes around names and values."""
        own = vars(self.pairs).values() if self.pairs else ()
        every = (self.start, self.after_name, self.closer, self.between, self.end, *own)
        return tuple(one for one in every if one and isinstance(one, str))

    def write(self, calls: Sequence[Call]) -> str:
        written = []
        for index, (name, arguments) in enumerate(calls):
            before = self.start if not index else f"\n{self.start}" if self.between is None else self.between
            values = {ord(ID): f"call{index:05}", ord(INDEX): str(index), ord(NAME): name}
            text = self.pairs.write(arguments) if self.pairs else json.dumps(arguments, ensure_ascii=False)
            written += [
                (before + name + self.after_name).translate(values),
                text,
                self.closer.translate(values),
            ]
        return "".join(written) + self.end
