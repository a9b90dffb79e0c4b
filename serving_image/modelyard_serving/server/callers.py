"""Who sent the request that is being handled, and what it has used so far."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from prometheus_client import CollectorRegistry, Counter

from modelyard_serving.server.token_bucket import TokenBucket

TOKEN_METRICS = {
    "modelyard_prompt_tokens": "Tokens of the prompts that were read.",
    "modelyard_cached_prompt_tokens": "Those of them that came from the cache.",
    "modelyard_generated_tokens": "Tokens of replies.",
}
# A named caller may hold this many times the room that is left, so one alone fills four fifths.
SHARE_OF_THE_REST = 4


@dataclass(eq=False)
class Caller:
    """Where callers have no names, everyone is one caller whose name is empty."""

    name: str = ""
    # One for each of TOKEN_METRICS.
    counters: tuple[Counter, ...] = ()
    open_requests: int = 0
    buffered_bytes: int = 0
    requests: TokenBucket = field(default_factory=TokenBucket)
    tokens: TokenBucket = field(default_factory=TokenBucket)

    def has_room(self, own: int, arriving: int, total: int, capacity: int) -> bool:
        """Whether a queue takes more from this caller. It keeps a part of itself for the others."""
        left = capacity - total - arriving
        return left >= 0 and (not self.name or own <= SHARE_OF_THE_REST * left)


class Callers:
    """Metrics have the label `caller` only where callers have names."""

    def __init__(self, metrics: CollectorRegistry, *, are_named: bool) -> None:
        self.label_names = ["caller"] * are_named
        self._counters = [Counter(*one, self.label_names, registry=metrics) for one in TOKEN_METRICS.items()]
        self._by_name: dict[str, Caller] = {}

    def __getitem__(self, name: str) -> Caller:
        if name not in self._by_name:
            counters = (one.labels(name) if self.label_names else one for one in self._counters)
            self._by_name[name] = Caller(name, tuple(counters))
        return self._by_name[name]


@dataclass
class RequestUsage:
    caller: Caller = field(default_factory=Caller)
    began: float = field(default_factory=time.monotonic)
    prompt_tokens: int = 0
    cached_tokens: int = 0
    generated_tokens: int = 0
    # By the monotonic clock: when it joined the queue, left it, and gave its first token.
    queued_at: float | None = None
    started_at: float | None = None
    first_token_at: float | None = None
    _reserved: int = 0

    def reserve(self, tokens: int) -> None:
        """Charges a prompt to the limit before it is queued, so that a burst cannot pass unpaid."""
        self.caller.tokens.check("tokens")
        self.caller.tokens.take(tokens)
        self._reserved += tokens

    def count(self, prompt: int = 0, cached: int = 0, generated: int = 0) -> None:
        self.prompt_tokens += prompt
        self.cached_tokens += cached
        self.generated_tokens += generated
        for counter, amount in zip(self.caller.counters, (prompt, cached, generated), strict=False):
            if amount:
                counter.inc(amount)
        paid = min(prompt, self._reserved)
        self._reserved -= paid
        self.caller.tokens.take(prompt - paid + generated)

    def note_queued(self) -> None:
        self.queued_at = self.queued_at or time.monotonic()

    def note_started(self, at: float | None) -> None:
        self.started_at = self.started_at or at

    def note_first_token(self) -> None:
        self.first_token_at = self.first_token_at or time.monotonic()


_current: ContextVar[RequestUsage] = ContextVar("usage")


def request_usage() -> RequestUsage:
    """That of the request being handled. Outside of one, nothing is counted."""
    return _current.get(None) or RequestUsage()


@contextmanager
def counting_usage() -> Iterator[RequestUsage]:
    token = _current.set(usage := RequestUsage())
    try:
        yield usage
    finally:
        _current.reset(token)
