"""The one place that admits or refuses work, by the caller's rate limits and its share of the pod."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from modelyard_common.callers.token_bucket import OverLimitError
from modelyard_serving.admission.callers import RequestUsage
from modelyard_serving.admission.capacity import Capacity
from modelyard_serving.errors import RateLimitError


@dataclass(frozen=True)
class Cost:
    """What a request needs for its next stage, such as reading its body or joining the model's queue."""

    capacity: Capacity
    amount: int = 1
    # The tokens that the request is already known to use, such as its prompts' tokens.
    tokens: int = 0


def admit(usage: RequestUsage, cost: Cost) -> None:
    """Takes the whole cost or raises a 429. Whatever is not released earlier is released at request end."""
    if usage.permit and cost.tokens:
        with refusing_over_limit():
            usage.permit.allowance.tokens.check()
    cost.capacity.check(usage.holder, cost.amount)
    usage.hold(cost.capacity, cost.amount)
    usage.reserve(cost.tokens)


@contextmanager
def refusing_over_limit() -> Iterator[None]:
    try:
        yield
    except OverLimitError as error:
        raise RateLimitError(str(error), error.limit, error.seconds) from None


@contextmanager
def admitted(usage: RequestUsage, cost: Cost) -> Iterator[None]:
    admit(usage, cost)
    try:
        yield
    finally:
        usage.release(cost.capacity, cost.amount)
