"""From samples of one deployment's load to its replicas: quick up, slow down. It does no I/O."""

import math
from collections import deque
from dataclasses import dataclass
from statistics import fmean

from modelyard.resources.model_deployment import Autoscaling

# A burst shorter than this is over before a pod could start.
RISE_SECONDS = 6
# How long a model that nobody waits for may take to get a ready pod: enough for a node to be added.
START_SECONDS = 900


@dataclass(frozen=True)
class Sample:
    # Running, waiting and held requests.
    requests: float = 0
    # Whether any request has ended since the last sample.
    served: bool = False
    # False if a pod did not answer, and so may be busy.
    complete: bool = True
    ready_pods: int = 0
    has_failed: bool = False


class Policy:
    def __init__(self, replicas: int, now: float) -> None:
        self.replicas = replicas
        self._loads: deque[tuple[float, float]] = deque()
        # When each count of replicas was last needed. A restart cannot know, and so assumes just now.
        self._needed_at = {replicas: now}
        self._starting_since: float | None = None
        self.busy_at = now

    def need(self, replicas: int, now: float) -> None:
        self._needed_at[replicas] = now
        self.replicas = max(self.replicas, replicas)

    def wake(self, now: float) -> None:
        """A request has been seen."""
        self.busy_at = now
        self.need(1, now)

    def sleep(self) -> None:
        """Before its idle time is over."""
        self.replicas, self._needed_at = 0, {}
        self._loads.clear()

    def _is_starting(self, sample: Sample, now: float) -> bool:
        if sample.ready_pods or not self.replicas:
            self._starting_since = None
            return False
        if self._starting_since is None:
            self._starting_since = now
        return not sample.has_failed and now - self._starting_since < START_SECONDS

    def decide(self, rules: Autoscaling, sample: Sample, now: float) -> int:
        self._loads.append((now, sample.requests))
        while self._loads[0][0] < now - RISE_SECONDS:
            self._loads.popleft()
        needed = math.ceil(fmean(load for _, load in self._loads) / rules.target_concurrency)
        self.need(rules.within(needed), now)
        # The idle time starts when a pod is ready.
        if self._is_starting(sample, now) or sample.requests or sample.served:
            self.wake(now)
        if not sample.complete:
            self.busy_at = now
            self.need(self.replicas, now)
        self._needed_at = {
            count: at for count, at in self._needed_at.items() if now - at < rules.idle_seconds
        }
        self.replicas = rules.within(max(self._needed_at, default=0))
        return self.replicas
