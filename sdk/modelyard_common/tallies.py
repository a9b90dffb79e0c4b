"""What a gateway counts for each target of a route, and the operator adds up for the route's status."""

import math
from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, Field, NonNegativeInt

from modelyard.resources.model_route import TargetStatus
from modelyard.resources.schema import Schema

TALLIES_PATH = "/tallies"
# Each bucket's times are this many times the last one's, so a percentile is right within 3%.
BUCKET_RATIO = 1.05


class Tally(BaseModel):
    requests: NonNegativeInt = 0
    errors: NonNegativeInt = 0
    at_limit: NonNegativeInt = 0
    # The requests by the bucket of their time to the first token.
    first_tokens: Counter[int] = Field(default_factory=Counter)

    def add(self, *, has_failed: bool, first_token_ms: int = 0, is_at_limit: bool = False) -> None:
        self.requests += 1
        self.errors += has_failed
        self.at_limit += is_at_limit
        if first_token_ms:
            self.first_tokens[round(math.log(first_token_ms, BUCKET_RATIO))] += 1


class RouteTallies(Schema):
    generation: int
    targets: dict[str, Tally]


class Tallies(Schema):
    # By a ModelRoute's uid.
    routes: dict[str, RouteTallies]


def _percentile(buckets: Counter[int], share: float) -> int | None:
    left = share * buckets.total()
    for bucket, count in sorted(buckets.items()):
        if (left := left - count) <= 0:
            return round(BUCKET_RATIO**bucket)
    return None


def target_status(name: str, tallies: Sequence[Tally]) -> TargetStatus:
    buckets = sum((one.first_tokens for one in tallies), Counter[int]())
    return TargetStatus(
        name=name,
        requests=sum(one.requests for one in tallies),
        errors=sum(one.errors for one in tallies),
        at_limit=sum(one.at_limit for one in tallies),
        first_token_median_ms=_percentile(buckets, 0.5),
        first_token_p90_ms=_percentile(buckets, 0.9),
    )
