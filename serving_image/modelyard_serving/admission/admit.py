"""The one place that admits or refuses work, by the caller's rate limits and its share of the pod."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from modelyard_serving.admission.callers import Caller, RequestUsage
from modelyard_serving.admission.capacity import Capacity
from modelyard_serving.errors import RateLimitError


@dataclass(frozen=True)
class Cost:
    """What a request needs for its next stage, such as reading its body or joining the model's queue."""

    capacity: Capacity
    amount: int = 1
    # The tokens that the request is already known to use, such as its prompts' tokens.
    tokens: int = 0
    # True for a request's first stage, which counts against the request and concurrency rate limits.
    opens_request: bool = False


def _check_concurrency(caller: Caller, open_requests: int) -> None:
    if caller.concurrency and open_requests >= math.ceil(caller.concurrency / caller.replicas):
        message = f"You are at your limit of {caller.concurrency} requests at a time. Wait for one to end."
        raise RateLimitError(message, "concurrency", 1)


def admit(usage: RequestUsage, cost: Cost) -> None:
    """Takes the whole cost or raises a 429. Whatever is not released earlier is released at request end."""
    caller = usage.caller
    if cost.opens_request:
        caller.requests.check("requests")
    if cost.opens_request or cost.tokens:
        caller.tokens.check("tokens")
    if cost.opens_request:
        _check_concurrency(caller, cost.capacity.held[caller.name])
    cost.capacity.check(caller.name, cost.amount)
    if cost.opens_request:
        caller.requests.take(1)
    usage.hold(cost.capacity, cost.amount)
    usage.reserve(cost.tokens)


@contextmanager
def admitted(usage: RequestUsage, cost: Cost) -> Iterator[None]:
    admit(usage, cost)
    try:
        yield
    finally:
        usage.release(cost.capacity, cost.amount)
