"""How long to wait before a failed request to the API server is tried again."""

FIRST_SECONDS = 0.5
LONGEST_SECONDS = 8.0


def backoff(earlier_failures: int) -> float:
    return min(FIRST_SECONDS * 2.0 ** min(earlier_failures, 16), LONGEST_SECONDS)
