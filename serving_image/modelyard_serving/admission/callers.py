"""Who sent the request that is being handled, and what it has used so far."""

import collections
import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, Counter

from modelyard.resources.model_caller import MOST_PRIORITY
from modelyard_serving.admission.capacity import FLEX, Capacity

if TYPE_CHECKING:
    from modelyard_common.callers.limiter import Permit

# The priority of a request with `service_tier: flex`, which is below any caller's.
FLEX_PRIORITY = -MOST_PRIORITY - 1
TOKEN_METRICS = {
    "modelyard_prompt_tokens": "Tokens of the prompts that were read.",
    "modelyard_cached_prompt_tokens": "Those of them that came from the cache.",
    "modelyard_generated_tokens": "Tokens of replies.",
}
# The labels for the adapter that answers, and the ModelRoute that the request came through.
TARGET_LABELS = ("adapter", "model_route")


@dataclass(eq=False)
class Caller:
    """One caller's counters. If callers have no names, all share one with an empty name."""

    name: str = ""
    # One counter for each of TOKEN_METRICS, and the values of their labels before TARGET_LABELS.
    counters: Sequence[Counter] = ()
    labels: tuple[str, ...] = ()
    # Salts the caller's cache keys, so that response times reveal nothing about other callers' prompts.
    cache_salt: str | None = None


class Callers:
    """The callers by name. Metrics get the label `caller` only if callers have names."""

    def __init__(self, metrics: CollectorRegistry, *, are_named: bool, share_caches: bool = False) -> None:
        self.label_names, self._share_caches = ["caller"] * are_named, share_caches
        labels = [*self.label_names, *TARGET_LABELS]
        self._counters = [Counter(*one, labels, registry=metrics) for one in TOKEN_METRICS.items()]
        self._by_name: dict[str, Caller] = {}

    def __getitem__(self, name: str) -> Caller:
        if name not in self._by_name:
            labels = (name,) * len(self.label_names)
            for counter in self._counters:
                counter.labels(*labels, "", "")
            salt = hashlib.sha256(name.encode()).hexdigest() if name and not self._share_caches else None
            self._by_name[name] = Caller(name, self._counters, labels, salt)
        return self._by_name[name]


@dataclass
class RequestUsage:
    """What one request holds and has used. The rate limits, the log and the metrics all use this count."""

    caller: Caller = field(default_factory=Caller)
    began: float = field(default_factory=time.monotonic)
    priority: int = 0
    adapter: str = ""
    route: str = ""
    # Whether the pod itself sends it, as one of `spec.checks`.
    is_check: bool = False
    # Whether a reply has run to its token limit.
    is_at_limit: bool = False
    # None if the caller has no rate limits.
    permit: "Permit | None" = None
    prompt_tokens: int = 0
    cached_tokens: int = 0
    generated_tokens: int = 0
    # When the request joined the queue, left it, and gave its first token, by the monotonic clock.
    queued_at: float | None = None
    started_at: float | None = None
    first_token_at: float | None = None
    _held: collections.Counter[tuple[Capacity, str]] = field(default_factory=collections.Counter)
    _at_end: list[Callable[[], None]] = field(default_factory=list)
    _counters: Sequence[Counter] = ()

    @property
    def tokens(self) -> tuple[int, int, int]:
        return self.prompt_tokens, self.cached_tokens, self.generated_tokens

    @property
    def target_labels(self) -> tuple[str, str]:
        return self.adapter, self.route

    @property
    def holder(self) -> str:
        """Whose share of a capacity the request uses. Flex work leaves its caller's own share free."""
        return self.caller.name + FLEX * (self.priority == FLEX_PRIORITY)

    def hold(self, capacity: Capacity, amount: int) -> None:
        self._held[capacity, self.holder] += amount
        capacity.add(self.holder, amount)

    def release(self, capacity: Capacity, amount: int) -> None:
        self.hold(capacity, -min(amount, self._held[capacity, self.holder]))

    def become_flex(self) -> None:
        held = [(capacity, amount) for (capacity, _), amount in self._held.items()]
        self._release_all()
        self.priority = FLEX_PRIORITY
        for capacity, amount in held:
            self.hold(capacity, amount)

    def _release_all(self) -> None:
        while self._held:
            (capacity, holder), amount = self._held.popitem()
            capacity.add(holder, -amount)

    def reserve(self, tokens: int) -> None:
        """Reserves tokens until they are counted, so that a burst cannot overrun the rate limit."""
        if self.permit:
            self.permit.reserve(tokens)

    def count(self, prompt: int = 0, cached: int = 0, generated: int = 0) -> None:
        self.prompt_tokens += prompt
        self.cached_tokens += cached
        self.generated_tokens += generated
        if not self._counters:
            labels = *self.caller.labels, *self.target_labels
            self._counters = [one.labels(*labels) for one in self.caller.counters]
        for counter, amount in zip(self._counters, (prompt, cached, generated), strict=False):
            if amount:
                counter.inc(amount)
        if self.permit:
            self.permit.count(prompt + generated)

    def at_end(self, stop: Callable[[], None]) -> None:
        """Calls `stop` when the request ends for any reason, early enough that it can still count tokens."""
        self._at_end.append(stop)

    def end(self) -> None:
        while self._at_end:
            self._at_end.pop()()
        self._release_all()
        if self.permit:
            self.permit.end()

    def note_queued(self) -> None:
        self.queued_at = self.queued_at or time.monotonic()

    def note_started(self, at: float | None) -> None:
        self.started_at = self.started_at or at

    def note_first_token(self) -> None:
        self.first_token_at = self.first_token_at or time.monotonic()


_current: ContextVar[RequestUsage] = ContextVar("usage")


def request_usage() -> RequestUsage:
    """The current request's usage. Outside a request, it is a throwaway that counts toward nothing."""
    return _current.get(None) or RequestUsage()


@contextmanager
def counting_usage(usage: RequestUsage) -> Iterator[RequestUsage]:
    token = _current.set(usage)
    try:
        yield usage
    finally:
        _current.reset(token)
