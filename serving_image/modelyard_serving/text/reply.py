"""One reply: from the engine's steps to text, reasoning and tool calls."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from modelyard.wire.complete import FinishReason
from modelyard.wire.tools import ToolCall
from modelyard_serving.text.detokenizer import Detokenizer
from modelyard_serving.text.generation import Score, Step
from modelyard_serving.text.splitting.splitter import Splitter
from modelyard_serving.text.stop_strings import StopStrings


@dataclass(frozen=True, slots=True)
class ScoredToken:
    score: Score
    # Where its text starts in the reply's.
    offset: int
    # It is the end token, or part of a stop string.
    is_unsaid: bool = False


@dataclass(slots=True)
class Delta:
    """A piece of a reply, or several pieces added up."""

    index: int
    content: str = ""
    thinking: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    finish: FinishReason | None = None
    tokens: list[ScoredToken] = field(default_factory=list)
    prompt_scores: Sequence[Score] = ()

    def __bool__(self) -> bool:
        return bool(
            self.content or self.thinking or self.calls or self.finish or self.tokens or self.prompt_scores
        )

    def count_scores(self) -> int:
        scores = (*self.prompt_scores, *(token.score for token in self.tokens))
        return sum(1 + len(score.alternatives) for score in scores)

    def add(self, later: "Delta") -> None:
        self.content += later.content
        self.thinking += later.thinking
        self.calls += later.calls
        self.tokens += later.tokens
        self.finish, self.prompt_scores = later.finish, self.prompt_scores or later.prompt_scores


class Reply:
    def __init__(self, index: int, detokenizer: Detokenizer, stops: StopStrings, splitter: Splitter) -> None:
        self._index, self._detokenizer, self._stops, self._splitter = index, detokenizer, stops, splitter
        self.tokens = self.cached_tokens = 0
        self.has_begun = self.has_finished = False
        # Characters before and after the search for stop strings.
        self._decoded = self._passed = 0
        self._held: list[ScoredToken] = []

    def _text(self, step: Step) -> str:
        if step.score:
            self._held.append(ScoredToken(step.score, self._decoded, step.finish == "stop"))
        piece = "" if step.token is None or step.finish == "stop" else self._detokenizer.push(step.token)
        piece += self._detokenizer.flush() if step.finish else ""
        text = self._stops.push(piece) + (self._stops.flush() if step.finish else "")
        self._decoded, self._passed = self._decoded + len(piece), self._passed + len(text)
        return text

    def _release_tokens(self) -> list[ScoredToken]:
        """A token waits with its text, which may turn out to be a stop string."""
        passed = [token for token in self._held if token.offset < self._passed]
        self._held = self._held[len(passed) :]
        rest = [replace(token, is_unsaid=True) for token in self._held] if self._stops.found else self._held
        return passed + rest if self.has_finished else passed

    def advance(self, step: Step) -> Delta:
        self.tokens += step.token is not None
        self.cached_tokens, self.has_begun = step.cached_tokens, True
        text = self._text(step)
        finish = "stop" if self._stops.found else step.finish
        pieces = self._splitter.push(text, last=finish is not None)
        if self._splitter.is_satisfied or (finish == "stop" and self._splitter.calls):
            finish = "tool_calls"
        self.has_finished = finish is not None
        tokens = self._release_tokens() if self._held else []
        return Delta(
            self._index, pieces.content, pieces.thinking, pieces.calls, finish, tokens, step.prompt_scores
        )
