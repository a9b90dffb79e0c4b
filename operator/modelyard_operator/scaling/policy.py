"""Turns samples of one deployment's load into a replica count: up quickly, down slowly. It does no I/O."""

import math
from collections import deque
from dataclasses import dataclass
from statistics import fmean

from modelyard.resources.model_deployment import Autoscaling

# Load is averaged over this window, since a shorter burst is over before a pod could start.
RISE_SECONDS = 6
# With no request waiting, a starting model stays awake this long for a node and its image, and then to load.
START_SECONDS = 900
# After a wake in which the pod refused every key, unverified keys cannot wake the model again for this long.
# The backoff doubles each time.
FIRST_BACKOFF_SECONDS, LONGEST_BACKOFF_SECONDS = 15, 240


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
    # Whether a gateway needs a pod for a request with an unverified key. Such a request is not load.
    has_unverified: bool = False
    # False while no pod has a node.
    is_placed: bool = True
    # How long the model may take to load.
    load_seconds: int = 0
    # How much longer than the others its last pod stays, on standby.
    standby_seconds: int = 0


class Policy:
    def __init__(self, replicas: int, now: float) -> None:
        self.replicas = replicas
        self._loads: deque[tuple[float, float]] = deque()
        # When each replica count was last needed. A restarted operator cannot know, and assumes just now.
        self._needed_at = {replicas: now}
        self._starting_since: float | None = None
        self.busy_at = now
        # True while the model is awake only so that its pod can check unverified keys.
        self.is_unverified = False
        self._backoff_seconds, self._backoff_ends = FIRST_BACKOFF_SECONDS, now

    def need(self, replicas: int, now: float) -> None:
        self._needed_at[replicas] = now
        self.replicas = max(self.replicas, replicas)

    def wake(self, now: float) -> None:
        """Records a request: resets the idle time, and asks for at least one replica."""
        self.busy_at, self.is_unverified = now, False
        self._backoff_seconds, self._backoff_ends = FIRST_BACKOFF_SECONDS, now
        self.need(1, now)

    def wake_unverified(self, now: float) -> None:
        if not self.replicas and now >= self._backoff_ends:
            self.replicas, self.is_unverified = 1, True

    def sleep(self) -> None:
        """Scales to zero now, without waiting for the idle time to pass."""
        self.replicas, self._needed_at, self.is_unverified = 0, {}, False
        self._starting_since = None
        self._loads.clear()

    def _sleep_unless_checking(self, sample: Sample, now: float) -> None:
        # A loading pod is kept, or a new key whose client gives up early would never be verified.
        is_loading = self._is_starting(sample, now) and sample.is_placed
        if not (sample.has_unverified or is_loading) and sample.complete:
            self.sleep()
            self._backoff_ends = now + self._backoff_seconds
            self._backoff_seconds = min(2 * self._backoff_seconds, LONGEST_BACKOFF_SECONDS)

    def _is_starting(self, sample: Sample, now: float) -> bool:
        if sample.ready_pods or not self.replicas:
            self._starting_since = None
            return False
        if self._starting_since is None:
            self._starting_since = now
        return not sample.has_failed and now - self._starting_since < START_SECONDS + sample.load_seconds

    def decide(self, rules: Autoscaling, sample: Sample, now: float) -> int:
        if sample.has_unverified:
            self.wake_unverified(now)
        if self.is_unverified and not (sample.requests or sample.served):
            self._sleep_unless_checking(sample, now)
            return self.replicas
        self._loads.append((now, sample.requests))
        while self._loads[0][0] < now - RISE_SECONDS:
            self._loads.popleft()
        needed = math.ceil(fmean(load for _, load in self._loads) / rules.target_concurrency)
        self.need(rules.within(needed), now)
        # A starting model counts as busy, so that its idle time begins when a pod is ready.
        if self._is_starting(sample, now) or sample.requests or sample.served:
            self.wake(now)
        if not sample.complete:
            self.busy_at = now
            self.need(self.replicas, now)
        self._needed_at = {
            count: at for count, at in self._needed_at.items() if now - at < rules.idle_seconds
        }
        stands_by = (
            sample.standby_seconds and now - self.busy_at < rules.idle_seconds + sample.standby_seconds
        )
        self.replicas = rules.within(max([*self._needed_at, int(bool(self.replicas and stands_by))]))
        return self.replicas
