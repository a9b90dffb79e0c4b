"""Property tests try the same examples each time. `make test-fuzz` multiplies their number."""

import os

from hypothesis import HealthCheck, settings

FACTOR = int(os.environ.get("FUZZ_FACTOR", "1"))


def seeded(examples, **more):
    return settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=examples * FACTOR,
        suppress_health_check=list(HealthCheck),
        **more,
    )
