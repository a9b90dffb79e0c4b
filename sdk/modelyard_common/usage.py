"""Adds up each caller's tokens from Prometheus.

PromQL's `increase` misses what a pod did before its first scrape, and a pod that wakes serves at once.
"""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise

from modelyard.resources.schema import Json

# The columns that tell rows apart, each with its label.
LABELS = {
    "caller": "caller",
    "namespace": "namespace",
    "model": "model",
    "adapter": "adapter",
    "route": "model_route",
}
# Each column's metric, with the extra label matchers for its selector.
COUNTERS = {
    "requests": (
        "modelyard_requests_total",
        ['status=~"2..|499"', 'route!~"/(healthz|readyz|metrics|info|v1/models)"'],
    ),
    "prompt_tokens": ("modelyard_prompt_tokens_total", []),
    "cached_tokens": ("modelyard_cached_prompt_tokens_total", []),
    "completion_tokens": ("modelyard_generated_tokens_total", []),
}
# How far before the period to look for a counter's starting value.
LOOKBACK_SECONDS = 3600

# Takes the parameters of an instant query, and returns its result.
Query = Callable[[Json], list[Json]]
Labels = frozenset[tuple[str, str]]


def _labels(series: Json) -> Labels:
    return frozenset((name, value) for name, value in series["metric"].items() if name != "__name__")


def _matcher(name: str, value: str) -> str:
    return f"{name}={json.dumps(value)}"


def _increases(
    query: Query, metric: str, matchers: list[str], seconds: int, now: float
) -> dict[Labels, float]:
    def values(function: str, span: int, at: float) -> dict[Labels, float]:
        found = query({"query": f"{function}({metric}{{{','.join(matchers)}}}[{span}s])", "time": at})
        return {_labels(one): float(one["value"][1]) for one in found}

    before = values("last_over_time", LOOKBACK_SECONDS, now - seconds)
    totals = {key: last - before.get(key, 0) for key, last in values("last_over_time", seconds, now).items()}
    # A restarted container resets its counter but keeps its series, so add up the raw samples.
    for key, resets in values("resets", seconds + LOOKBACK_SECONDS, now).items():
        if resets and key in totals:
            selector = f"{metric}{{{','.join(_matcher(*pair) for pair in key)}}}[{seconds}s]"
            [own] = (one for one in query({"query": selector, "time": now}) if _labels(one) == key)
            samples = [before.get(key, 0), *(float(value) for _, value in own["values"])]
            totals[key] = sum(new - old if new >= old else new for old, new in pairwise(samples))
    return totals


def usage_by_caller(query: Query, seconds: int, namespace: str | None) -> list[Json]:
    """A row for each caller, model, adapter and route that did anything, the most tokens first."""
    scope, now = [_matcher("namespace", namespace)] if namespace else [], time.time()
    sums: dict[tuple[str | None, ...], Counter[str]] = defaultdict(Counter)
    for title, (metric, matchers) in COUNTERS.items():
        for key, amount in _increases(query, metric, [*scope, *matchers], seconds, now).items():
            labels = dict(key)
            # The `model` label comes from the chart's PodMonitor.
            labels.setdefault("model", labels.get("job", ""))
            sums[tuple(map(labels.get, LABELS.values()))][title] += round(amount)
    ordered = sorted(
        sums.items(), key=lambda row: (-row[1]["prompt_tokens"] - row[1]["completion_tokens"], str(row[0]))
    )
    return [
        {**dict(zip(LABELS, row, strict=True)), **{title: own[title] for title in COUNTERS}}
        for row, own in ordered
        if own.total()
    ]
