"""Splits streamed text into reasoning, content and tool calls."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from modelyard.wire.tools import ToolCall
from modelyard_serving.text.parsers.reader import MismatchError, Parse, Reader
from modelyard_serving.text.parsers.tool_calls import Functions
from modelyard_serving.text.parsers.tool_formats import CallFormat


@dataclass(frozen=True)
class Reasoning:
    opener: str = "<think>"
    closer: str = "</think>"
    # The chat template wrote the opener.
    begun: bool = False


@dataclass(frozen=True)
class ParserConfig:
    """What a reply may have besides content."""

    reasoning: Reasoning | None = None
    formats: Sequence[CallFormat] = ()
    functions: Functions = field(default_factory=dict)
    several_calls: bool = True
    # The content follows a grammar, so a marker within it is text.
    literal_content: bool = False

    @property
    def markers(self) -> set[str]:
        own = {self.reasoning.opener, self.reasoning.closer} if self.reasoning else set()
        return own.union(*(one.markers for one in self.formats))


@dataclass(slots=True)
class ParsedText:
    content: str = ""
    thinking: str = ""
    calls: list[ToolCall] = field(default_factory=list)


class _Trimmer:
    """Holds white space back until it is known not to belong to a marker."""

    def __init__(self) -> None:
        self.held, self.skips, self.has_passed = "", "", False

    def push(self, text: str, *, holds: bool) -> str:
        if text := text.lstrip(self.skips):
            self.skips = ""
        text = self.held + text
        passed = text.rstrip() if holds or not (self.has_passed or text.strip()) else text
        self.held, self.has_passed = text[len(passed) :], self.has_passed or bool(passed)
        return passed

    def after_marker(self, skips: str) -> None:
        self.held, self.skips = self.held if self.has_passed else "", skips


class ReplyParser:
    def __init__(self, config: ParserConfig) -> None:
        self._config, self._reader = config, Reader()
        self._content, self._parsed = _Trimmer(), ParsedText()
        self._generator = self._parse()
        self.calls = 0

    @property
    def is_satisfied(self) -> bool:
        """The reply has made the one call that it may."""
        return self.calls > 0 and not self._config.several_calls

    def push(self, text: str, *, last: bool = False) -> ParsedText:
        self._reader.text += text
        self._reader.ended = last
        self._parsed = ParsedText()
        next(self._generator, None)
        return self._parsed

    def _add_content(self, text: str) -> None:
        self._parsed.content += self._content.push(text, holds=bool(self._config.formats))

    def _reasoning(self, reasoning: Reasoning) -> Parse[None]:
        thought = _Trimmer()
        thought.after_marker(" \n")

        def note(text: str) -> None:
            self._parsed.thinking += thought.push(text, holds=True)

        if (yield from self._reader.pass_on([reasoning.closer], note)):
            self._reader.at += len(reasoning.closer)
        self._content.after_marker("\n")

    def _call(self, opener: str) -> Parse[bool]:
        """Reads nothing unless a valid call comes next."""
        reader, config, start = self._reader, self._config, self._reader.at
        for read in (read for one in config.formats if one.opener == opener for read in one.readers):
            try:
                yield from reader.expect(opener)
                calls = yield from read(reader, config.functions)
            except MismatchError:
                reader.at = start
            else:
                self._parsed.calls += calls if config.several_calls else calls[:1]
                self.calls += len(calls)
                self._content.after_marker(" \n\r\t")
                return True
        return False

    def _before_content(self) -> Parse[None]:
        """Reads what stands before any content."""
        reasoning = self._config.reasoning
        if reasoning and ((yield from self._reader.take_spaced(reasoning.opener)) or reasoning.begun):
            yield from self._reasoning(reasoning)
        openers = dict.fromkeys(one.opener for one in self._config.formats)
        while not self.is_satisfied:
            for opener in openers:
                if (yield from self._call(opener)):
                    break
            else:
                return

    def _parse(self) -> Parse[None]:
        yield from self._before_content()
        config, reasoning = self._config, self._config.reasoning
        markers = [one.opener for one in config.formats if one.opener] + (
            [reasoning.opener] if reasoning else []
        )
        while not self.is_satisfied:
            marker = yield from self._reader.pass_on(
                [] if config.literal_content else markers, self._add_content
            )
            if marker is None:
                self._parsed.content += "" if self._content.skips else self._content.held
                return
            if reasoning and marker == reasoning.opener:
                self._reader.at += len(marker)
                yield from self._reasoning(reasoning)
            elif not (yield from self._call(marker)):
                self._reader.at += len(marker)
                self._add_content(marker)
