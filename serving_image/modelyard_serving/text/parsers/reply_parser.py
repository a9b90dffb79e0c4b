"""Splits streamed text into reasoning, content and tool calls."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from modelyard.wire.tools import ToolCall
from modelyard_serving.text.parsers import harmony
from modelyard_serving.text.parsers.call_format import MARKER, CallFormat
from modelyard_serving.text.parsers.call_reader import read_calls
from modelyard_serving.text.parsers.call_stream import CallPiece, CallStream
from modelyard_serving.text.parsers.reader import SPACES, Parse, Reader
from modelyard_serving.text.parsers.reasoning import ContentMarkers, Reasoning
from modelyard_serving.text.parsers.tool_calls import Functions

# Parsing a partial call rereads all of it, so that happens only when the text has grown by this fraction.
GROWTH_BETWEEN_LOOKS = 1 / 1024


@dataclass(frozen=True)
class ParserConfig:
    """What a reply may have besides content."""

    reasoning: Reasoning | None = None
    formats: Sequence[CallFormat] = ()
    functions: Functions = field(default_factory=dict)
    several_calls: bool = True
    # The content follows a grammar, so a marker within it is text.
    literal_content: bool = False
    content: ContentMarkers = field(default_factory=ContentMarkers)

    @property
    def is_harmony(self) -> bool:
        return self.content == harmony.CONTENT

    @property
    def _texts(self) -> str:
        reasoning = (self.reasoning.opener, self.reasoning.closer) if self.reasoning else ()
        calls = harmony.TEXTS if self.is_harmony else (text for one in self.formats for text in one.texts)
        return "\0".join((*reasoning, self.content.opener, self.content.closer, *calls))

    @property
    def markers(self) -> set[str]:
        return set(MARKER.findall(self._texts))

    def needed_among(self, special_tokens: Iterable[str]) -> set[str]:
        """The special tokens that the parser must see, although a reply otherwise leaves them out."""
        return set(filter(self._texts.__contains__, special_tokens))


@dataclass(slots=True)
class ParsedText:
    content: str = ""
    thinking: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    pieces: list[CallPiece] = field(default_factory=list)


class _Trimmer:
    """Holds white space back until it is known not to be a marker's padding."""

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
    def __init__(self, config: ParserConfig, *, streams_calls: bool = False) -> None:
        self._config, self._reader = config, Reader()
        self._stream = CallStream() if streams_calls and config.functions else None
        self._is_reasoning, self._next_look = False, 0.0
        self._content, self._thought, self._parsed = _Trimmer(), _Trimmer(), ParsedText()
        self._thought.after_marker(" \n")
        self._openers = list(dict.fromkeys(one.opener for one in config.formats if one.opener))
        self._generator = self._parse_harmony() if config.is_harmony else self._parse()
        self.calls = 0

    @property
    def is_satisfied(self) -> bool:
        """Whether the reply has made a call, when only one is allowed."""
        return self.calls > 0 and not self._config.several_calls

    def _stream_partial_calls(self, stream: CallStream) -> None:
        reader = self._reader
        if reader.partial_calls and not self._is_reasoning and len(reader.text) >= self._next_look:
            self._next_look = len(reader.text) * (1 + GROWTH_BETWEEN_LOOKS)
            calls = [call for look in reader.partial_calls for call in look()]
            self._parsed.pieces += stream.advance(calls if self._config.several_calls else calls[:1])

    def push(self, text: str, *, last: bool = False, is_cut: bool = False) -> ParsedText:
        """Parses more text. `is_cut` says that the token limit, and not the model, ended the reply."""
        self._reader.text += text
        self._parsed = parsed = ParsedText()
        if self._stream:
            next(self._generator, None)
            self._next_look = 0 if last else self._next_look
            self._stream_partial_calls(self._stream)
        if last or not self._stream:
            content, was_streamed = parsed.content, is_cut and self._stream and self._stream.is_open
            self._reader.ended = last
            next(self._generator, None)
            # The client already has the cut-off call's pieces, and does not need its markup as content too.
            parsed.content = content if was_streamed else parsed.content
        return parsed

    def _add_content(self, text: str) -> None:
        if text and self._stream:
            self._stream.forget()
        self._parsed.content += self._content.push(text, holds=bool(self._config.formats))

    def _add_reasoning(self, text: str) -> None:
        self._parsed.thinking += self._thought.push(text, holds=True)

    def _add_calls(self, calls: list[ToolCall]) -> None:
        if calls:
            allowed = calls if self._config.several_calls else calls[:1]
            self._parsed.calls += allowed
            self._parsed.pieces += self._stream.finish(allowed) if self._stream else ()
            self.calls += len(calls)
            self._content.after_marker(" \n\r\t")

    def _calls(self, *, at_start: bool) -> Parse[list[ToolCall]]:
        for form in self._config.formats:
            if (at_start or form.opener) and (
                calls := (yield from read_calls(self._reader, form, self._config.functions))
            ):
                return calls
        return []

    def _calls_to_the_end(self) -> Parse[list[ToolCall]]:
        """Reads calls inside reasoning. They count only if they end the reply, which left it unclosed."""
        reader, start, calls = self._reader, self._reader.at, []
        while found := (yield from self._calls(at_start=False)):
            calls += found
        yield from reader.run(SPACES)
        if calls and (yield from reader.is_at_end()):
            return calls
        reader.at = start
        return []

    def _reasoning(self, reasoning: Reasoning) -> Parse[None]:
        reader = self._reader
        while marker := (yield from reader.pass_on([reasoning.closer, *self._openers], self._add_reasoning)):
            if marker != reasoning.closer and (calls := (yield from self._calls_to_the_end())):
                self._add_calls(calls)
                return
            reader.at += len(marker)
            if marker == reasoning.closer:
                break
            self._add_reasoning(marker)
        self._content.after_marker("\n")

    def _before_content(self) -> Parse[None]:
        """Reads the reply's start, the only place for reasoning or for a call that has no opener."""
        reader, reasoning = self._reader, self._config.reasoning
        if reasoning and ((yield from reader.take_spaced(reasoning.opener)) or reasoning.begun):
            self._is_reasoning = True
            yield from self._reasoning(reasoning)
            self._is_reasoning = False
        elif reasoning and (yield from reader.take_spaced(reasoning.closer)):
            # Some models write the closer alone when they choose not to reason.
            self._content.after_marker("\n")
        while not self.is_satisfied and (calls := (yield from self._calls(at_start=True))):
            self._add_calls(calls)
        if (opener := self._config.content.opener) and (yield from reader.take_spaced(opener)):
            self._content.after_marker("\n")

    def _parse(self) -> Parse[None]:
        yield from self._before_content()
        config, reader = self._config, self._reader
        markers = [*filter(None, [config.content.closer]), *([] if config.literal_content else self._openers)]
        while not self.is_satisfied:
            if (marker := (yield from reader.pass_on(markers, self._add_content))) is None:
                self._parsed.content += "" if self._content.skips else self._content.held
                return
            if calls := (yield from self._calls(at_start=False)):
                self._add_calls(calls)
            else:
                reader.at += len(marker)
                self._add_content("" if marker == config.content.closer else marker)

    def _parse_harmony(self) -> Parse[None]:
        reader, functions = self._reader, self._config.functions
        while not (self.is_satisfied or (yield from reader.is_at_end())):
            self._add_calls(
                (yield from harmony.read_message(reader, functions, self._add_content, self._add_reasoning))
            )
        self._parsed.content += "" if self._content.skips else self._content.held
