"""What a pod holds of its node and of the GPUs that it shares: now, when awake, and on standby."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from modelyard_common.labels import WORKLOAD
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.sharing import SharingState
from modelyard_operator.observed.standby import PodStandby


def vram_of(uuid: str) -> str:
    """A stand-in resource name for the memory of one GPU."""
    return f"VRAM of {uuid}"


class Holdings:
    def __init__(self, state: SharingState) -> None:
        self._state = state
        # By node: the memory of each shared GPU, as its pods report it.
        self.gpus = defaultdict[str | None, dict[str, int]](dict)
        # The uids of the pods whose requests never shrink.
        self._fixed = {
            pod.id.uid
            for namespace, pod in state.pods
            if (namespace, pod.id.labels.get(WORKLOAD)) in state.resize_refusals
        }
        for _, pod in state.pods:
            for uuid, size in own.report.gpus.items() if (own := self.standby_of(pod)) else ():
                self.gpus[pod.node][vram_of(uuid)] = min(size, self.gpus[pod.node].get(vram_of(uuid), size))

    def standby_of(self, pod: Pod) -> PodStandby | None:
        return self._state.standby.get(pod.id.uid) if pod.standby else None

    def _vram(self, pod: Pod, amount: int | None) -> Counter[str]:
        """A pod that has yet to say which GPU it has counts on each. One of 0.2.0 never says, and on none."""
        own, sizes = self.standby_of(pod), self.gpus[pod.node]
        names: Iterable[str] = map(vram_of, own.report.gpus) if own else sizes
        return Counter({name: min(amount, sizes[name]) for name in names} if amount and pod.standby else {})

    def _requests(self, pod: Pod, server: Counter[str]) -> Counter[str]:
        if not (pod.standby and server):
            return pod.requests
        resized = pod.standby.pod_requests(server)
        return Counter({**pod.requests, **{name: resized[name] for name in server}})

    def awake(self, pod: Pod) -> Counter[str]:
        return self._requests(pod, pod.standby.awake if pod.standby else Counter()) + self._vram(
            pod, pod.vram
        )

    def on_standby(self, pod: Pod) -> Counter[str]:
        if not (pod.standby and (own := self.standby_of(pod))):
            return self.awake(pod)
        vram = self._vram(pod, min(own.report.vram, pod.vram or 0))
        server = Counter[str]() if pod.id.uid in self._fixed else pod.standby.on_standby(own.report)
        return self._requests(pod, server) + vram

    def now(self, pod: Pod) -> Counter[str]:
        """A pod on standby has freed its memory, even while its requests have yet to shrink."""
        if not (own := self.standby_of(pod)):
            return pod.requests if pod.standby and not pod.running else self.awake(pod)
        if own.is_awake:
            return self.awake(pod)
        return self.on_standby(pod) if own.report.state == "Standby" else pod.requests

    def soon(self, pod: Pod) -> Counter[str]:
        """What it holds once that which is under way has ended."""
        own = self.standby_of(pod)
        if pod.id.terminating:
            return Counter()
        if own and own.is_falling_asleep:
            return self.on_standby(pod)
        # A new pod is about to report that it holds no VRAM, so no model gives way for that.
        return pod.requests if pod.standby and not (own or pod.ready) else self.now(pod)
