"""The notes that a status adds when the pods run, but not as the spec's author would expect."""

from collections.abc import Iterator

from modelyard.resources.reasons import Reason
from modelyard_common.launch import LONGEST_MESSAGE
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.callers import NO_CALLERS
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.requests import is_large
from modelyard_operator.plan.result import ReadyCondition
from modelyard_operator.plan.scaling.standby import standby_notes
from modelyard_operator.settings import Settings


def pods_on_cpu(workload: str | None, cluster: ClusterState) -> list[Pod]:
    """The ready pods that were given a GPU, and report that they cannot use it."""
    running = cluster.running(workload)
    pods = cluster.pods_of(running) if running else []
    return [pod for pod in pods if pod.ready and cluster.gpu_problems.get(pod.id.uid)]


def _unusable_gpu(pods: list[Pod], cluster: ClusterState) -> str:
    oldest = pods[-1]
    who = "A pod" if len(pods) == 1 else f"Each of {len(pods)} pods, such as one"
    return (
        f"{who} on the node {oldest.node}{',' * (len(pods) > 1)} holds a GPU that it cannot use, and runs on "
        f"the CPU: {cluster.gpu_problems[oldest.id.uid]}."
    )


def _without_gpu(desired: DesiredPod, settings: Settings) -> Iterator[str]:
    request = desired.request
    named = [f"requirements.{name}" for name in ("gpus", "vram") if getattr(request.requirements, name)]
    if (request.asked, request.device) != ("auto", "cpu"):
        return
    if is_large(desired.files[0].facts):
        yield (
            "No GPU fits this large model, so it runs slowly on the CPU until one does. To have an "
            "autoscaler add one, list its node pool in the chart's gpuPools."
        )
    if named:
        yield (
            f"{' and '.join(named)} {'are' if named[1:] else 'is'} ignored: no node offered "
            f"{settings.gpu_resource}, so accelerator auto chose the CPU. To wait for a GPU, set it to gpu."
        )


def _one_node(desired: DesiredPod, replicas: int) -> Iterator[str]:
    pinned = (one for one in desired.files if one.one_node and not one.can_be_copied)
    if replicas > 1 and (files := next(pinned, None)):
        yield (
            f"The ReadWriteOnce volume of ModelImport {files.model.metadata.name} pins all {replicas} "
            "replicas to one node. To spread them, give it a ReadWriteMany claim."
        )


def _kept_engine(desired: DesiredPod, settings: Settings) -> Iterator[str]:
    if desired.request.detected_engine == "builtin" and settings.vllm_image:
        yield "It stays on the built-in engine, which it has run on. To move it, set config.engine to vllm."


def unknown_callers(rollout: Rollout, cluster: ClusterState) -> list[str]:
    """The names in `limits.callers` that have no key. While no pod reports, the stored list is kept."""
    deployment, report = rollout.deployment, cluster.key_report(cluster.running(rollout.serving))
    named = set((deployment.spec.limits and deployment.spec.limits.callers) or ())
    if report and report.callers:
        return sorted(named.difference(report.callers))
    return sorted(named.intersection((deployment.status and deployment.status.unknown_callers) or ()))


def notes(
    rollout: Rollout, condition: ReadyCondition, cluster: ClusterState, settings: Settings
) -> Iterator[str]:
    if rollout.deployment.spec.require_caller and not cluster.has_callers:
        yield NO_CALLERS
    if unknown := unknown_callers(rollout, cluster):
        yield f"limits.callers names {', '.join(unknown)}, for which apiKeySecretRef has no key."
    if (report := cluster.key_report(cluster.running(rollout.serving))) and report.unusable:
        lines = ", ".join(report.unusable)[:LONGEST_MESSAGE]
        yield f"A key is one word of printable ASCII, so these are passed over: {lines}."
    if route := cluster.name_holders.get(name := rollout.deployment.metadata.name):
        yield f"On the gateway, the name {name} leads to the ModelRoute {route}, which had it first."
    yield from standby_notes(rollout, cluster, settings)
    if pods := pods_on_cpu(rollout.serving, cluster):
        yield _unusable_gpu(pods, cluster)
    if isinstance(rollout.desired, DesiredPod):
        yield from _without_gpu(rollout.desired, settings)
        yield from _kept_engine(rollout.desired, settings)
        # The message for VolumeElsewhere already says this.
        if condition.reason is not Reason.VOLUME_ELSEWHERE:
            yield from _one_node(rollout.desired, rollout.deployment.spec.replicas)
