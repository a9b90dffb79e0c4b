"""Turns one reply's tokens into content, reasoning and tool calls: detokenize, stop strings, parse."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from modelyard.wire.complete import FinishReason
from modelyard.wire.tools import ToolCall
from modelyard_serving.engines.interface import EngineOutput, TokenScore
from modelyard_serving.text.detokenizer import Detokenizer
from modelyard_serving.text.parsers.call_stream import CallPiece
from modelyard_serving.text.parsers.reply_parser import ParsedText, ParserConfig, ReplyParser
from modelyard_serving.text.parsers.tool_calls import CALL_IDS
from modelyard_serving.text.stop_strings import StopStrings


@dataclass(frozen=True, slots=True)
class ScoredToken:
    score: TokenScore
    # Where the token's text starts in the reply's text.
    offset: int
    # True for the end token, and for a token that is part of a stop string.
    is_hidden: bool = False


@dataclass(slots=True)
class Delta:
    """A piece of a reply, or several pieces added up."""

    index: int
    content: str = ""
    thinking: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    finish: FinishReason | None = None
    tokens: list[ScoredToken] = field(default_factory=list)
    prompt_logprobs: Sequence[TokenScore] = ()
    # The calls as they are generated, which a stream sends in place of `calls`.
    pieces: list[CallPiece] = field(default_factory=list)
    # The stop string that ended the reply.
    stop: str | None = None
    # The reply's token count up to and including this delta. It stays 0 for a hosted model.
    reply_tokens: int = 0
    cached_tokens: int = 0
    # The engine's outputs since the reply's last delta, for the journal.
    outputs: Sequence[EngineOutput] = ()

    def __bool__(self) -> bool:
        said = self.content or self.thinking or self.calls or self.pieces
        return bool(said or self.finish or self.tokens or self.prompt_logprobs)

    def count_scores(self) -> int:
        scores = (*self.prompt_logprobs, *(token.score for token in self.tokens))
        return sum(1 + len(score.top_logprobs) for score in scores)

    def add(self, later: "Delta") -> None:
        self.content += later.content
        self.thinking += later.thinking
        self.calls += later.calls
        self.tokens += later.tokens
        self.stop = later.stop
        self.finish, self.prompt_logprobs = later.finish, self.prompt_logprobs or later.prompt_logprobs


class OutputProcessor:
    def __init__(
        self,
        index: int,
        detokenizer: Detokenizer,
        stops: Sequence[str],
        config: ParserConfig,
        *,
        streams_calls: bool = False,
        seed: str | None = None,
    ) -> None:
        self._call_ids = Random(f"{seed} {index}") if seed else None
        self._index, self._detokenizer = index, detokenizer
        self._parser = ReplyParser(config, streams_calls=streams_calls)
        # Stop strings apply to the parsed content.
        # One that contains a marker must match the raw text instead.
        markers, has_parts = config.markers, config != ParserConfig()
        in_content = [one for one in stops if has_parts and not any(marker in one for marker in markers)]
        self._content_stops = StopStrings(in_content)
        self._raw_stops = StopStrings([one for one in stops if one not in in_content])
        self.tokens = self.reasoning_tokens = 0
        self._has_finished = False
        # How many characters were decoded, and how many of those are known not to be part of a stop string.
        self._decoded = self._passed = 0
        self._held: list[ScoredToken] = []

    @property
    def _has_stopped(self) -> bool:
        return self._raw_stops.found or self._content_stops.found

    def _parse(self, output: EngineOutput) -> ParsedText:
        if output.score:
            self._held.append(ScoredToken(output.score, self._decoded, output.finish == "stop"))
        piece = (
            "" if output.token is None or output.finish == "stop" else self._detokenizer.push(output.token)
        )
        piece += self._detokenizer.flush() if output.finish else ""
        text = self._raw_stops.push(piece) + (self._raw_stops.flush() if output.finish else "")
        is_last = bool(output.finish or self._raw_stops.found)
        parsed = self._parser.push(text, last=is_last, is_cut=output.finish == "length")
        content = self._content_stops.push(parsed.content)
        content += self._content_stops.flush() if is_last or self._parser.is_satisfied else ""
        self._decoded += len(piece)
        self._passed += len(text) - len(parsed.content) + len(content)
        parsed.content = content
        return parsed

    def _release_tokens(self) -> list[ScoredToken]:
        """Holds a token's logprob back along with its text, which may turn out to be a stop string."""
        passed = [token for token in self._held if token.offset < self._passed]
        self._held = self._held[len(passed) :]
        rest = [replace(token, is_hidden=True) for token in self._held] if self._has_stopped else self._held
        return passed + rest if self._has_finished else passed

    def advance(self, output: EngineOutput) -> Delta:
        self.tokens += output.token is not None
        before = CALL_IDS.set(self._call_ids)
        try:
            parsed = self._parse(output)
        finally:
            CALL_IDS.reset(before)
        self.reasoning_tokens = self.tokens if parsed.thinking else self.reasoning_tokens
        finish = "stop" if self._has_stopped else output.finish
        if self._parser.is_satisfied or (finish == "stop" and self._parser.calls):
            finish = "tool_calls"
        self._has_finished = finish is not None
        tokens = self._release_tokens() if self._held else []
        return Delta(
            self._index,
            parsed.content,
            parsed.thinking,
            parsed.calls,
            finish,
            tokens,
            output.prompt_logprobs,
            parsed.pieces,
            self._raw_stops.match or self._content_stops.match,
            self.tokens,
        )
