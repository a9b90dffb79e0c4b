"""Says in words why a pod does not work."""

from collections.abc import Iterable

from modelyard.resources.reasons import Reason
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.children import Pod
from modelyard_operator.observed.world import World
from modelyard_operator.plan.outcome import Verdict


def _explained(reason: Reason, detail: str) -> Verdict:
    return Verdict(reason, f"{reason.meaning} {detail}".strip())


def diagnose_pod(pod: Pod) -> Verdict | None:
    if pod.ready:
        return None
    if pod.unschedulable:
        about_volume = any(
            word in pod.unschedulable.lower() for word in ("persistentvolume", "persistent volume")
        )
        reason = Reason.CLAIM_NOT_BOUND if about_volume else Reason.UNSCHEDULABLE
        return _explained(reason, f"The scheduler says: {pod.unschedulable.partition(' preemption:')[0]}")
    if pod.pull_failure is not None:
        return _explained(Reason.IMAGE_NOT_PULLED, pod.pull_failure)
    if pod.last_exit is None or pod.last_exit.code == 0:
        return None
    if pod.last_exit.out_of_memory:
        return _explained(Reason.OUT_OF_MEMORY, "")
    if failure := pod.last_exit.report.failure:
        return Verdict(failure.reason, failure.message)
    return _explained(Reason.CRASHED, f"Its exit code was {pod.last_exit.code}.")


def diagnose(pods: Iterable[Pod]) -> Verdict | None:
    return next(filter(None, map(diagnose_pod, pods)), None)


def rejection(manifest: Manifest, world: World) -> Verdict | None:
    failure = world.rejections.get((manifest.kind, manifest.name))
    return Verdict(failure.reason, failure.message) if failure else None
