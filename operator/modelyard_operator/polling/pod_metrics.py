"""One typed reading of a serving pod's /metrics."""

from dataclasses import dataclass
from typing import Self

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from modelyard.wire.base import INFO_PATHS, PROBE_PATHS
from modelyard_common.launch import CONTEXT_METRIC, GPU_UNUSABLE_METRIC, LONGEST_MESSAGE
from modelyard_common.pod_client import get_text, pod_url
from modelyard_operator.observed.pods import Pod

AT_WORK = ("modelyard_requests_running", "modelyard_requests_waiting")
ENDED = "modelyard_request_seconds_count"
# Requests to these routes are not use. `other` is a request refused before routing, as for a wrong key.
NO_USE = {*PROBE_PATHS, *INFO_PATHS, "/docs", "/openapi.json", "other"}


@dataclass(frozen=True)
class PodMetrics:
    # The requests that are running or waiting, and the total that have ended.
    at_work: float
    ended: float
    # Why the pod cannot use its GPU. Empty if it can.
    gpu_problem: str
    max_total_tokens: int = 0

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """Returns None for malformed or implausible metrics, since a pod's answer is untrusted."""
        # Filtered first, since the parser is slow and most lines are histogram buckets.
        lines = (
            line
            for line in text.split("\n")
            if line.startswith((*AT_WORK, ENDED, GPU_UNUSABLE_METRIC, CONTEXT_METRIC))
        )
        try:
            samples = [
                one for family in text_string_to_metric_families("\n".join(lines)) for one in family.samples
            ]
        except (ValueError, LookupError):
            return None
        at_work = sum(one.value for one in samples if one.name in AT_WORK)
        ended = sum(
            one.value for one in samples if one.name == ENDED and one.labels.get("route") not in NO_USE
        )
        cause = next((one.labels.get("cause", "") for one in samples if one.name == GPU_UNUSABLE_METRIC), "")
        tokens = next((one.value for one in samples if one.name == CONTEXT_METRIC), 0)
        if not all(0 <= one < 10**12 for one in (at_work, ended, tokens)):
            return None
        return cls(at_work, ended, " ".join(cause.split())[:LONGEST_MESSAGE], int(tokens))


async def read_metrics(session: aiohttp.ClientSession, pod: Pod, seconds: float) -> PodMetrics | None:
    text = await get_text(session, pod_url(*pod.serves_at, "/metrics"), seconds) if pod.serves_at else None
    return None if text is None else PodMetrics.parse(text)
