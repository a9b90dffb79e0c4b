"""Says in words why a pod does not work."""

from collections.abc import Iterable

from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.settings import Needs
from modelyard_common.launch import Failure
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Exit, Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan import scheduling
from modelyard_operator.plan.refusals import refusal
from modelyard_operator.plan.result import ReadyCondition
from modelyard_operator.settings import Settings


def _quoting(reason: Reason, words: str) -> ReadyCondition:
    return ReadyCondition(reason, f"{reason.meaning} {words}".strip())


def condition_of(failure: Failure) -> ReadyCondition:
    return ReadyCondition(failure.reason, failure.message)


def rejection(kind: Kind, name: str, cluster: ClusterState) -> ReadyCondition | None:
    failure = cluster.rejections.get((kind, name))
    if failure and failure.reason is Reason.REJECTED:
        return refusal(failure.message, "other")
    return condition_of(failure) if failure else None


def _about_exit(pod: Pod, exit_: Exit) -> ReadyCondition | None:
    if exit_.out_of_memory:
        setting = "the chart's importer.memory" if pod.imports else "requirements.memory"
        limit = pod.limits.get("memory")
        return ReadyCondition(
            Reason.OUT_OF_MEMORY, f"The pod was killed at its memory limit of {limit}. Raise {setting}."
        )
    if not (failure := exit_.report.failure):
        return _quoting(Reason.CRASHED, f"Its exit code was {exit_.code}.")
    if failure.reason is Reason.DISK_FULL and pod.is_copying:
        return ReadyCondition(
            failure.reason, f"Node {pod.node}: {failure.message} Use nodes with larger disks."
        )
    # A server reads its Secrets first, so if it answers probes, the Secret is no longer missing.
    return None if failure.reason is Reason.SECRET_MISSING and pod.answers_probes else condition_of(failure)


def diagnose_pod(
    pod: Pod, needs: Needs | None, cluster: ClusterState, settings: Settings
) -> ReadyCondition | None:
    if (progress := cluster.progress.get(pod.id.uid)) and pod.progress_at:
        return (
            ReadyCondition(Reason.HUB_UNREACHABLE, f"{progress.trouble} Trying again.")
            if progress.trouble
            else None
        )
    if pod.ready:
        return None
    if pod.unschedulable:
        return scheduling.explain(pod, needs, cluster, settings)
    if pod.eviction and "ephemeral" in pod.eviction:
        return ReadyCondition(
            Reason.DISK_FULL, f"Node {pod.node}: {pod.eviction.strip()} Use nodes with larger disks."
        )
    if pod.pull_failure is not None:
        return _quoting(Reason.IMAGE_NOT_PULLED, pod.pull_failure)
    if pod.start_failure:
        return _quoting(Reason.CRASHED, pod.start_failure)
    if pod.last_exit:
        # A drained or evicted server pod is not deleted, and says nothing about its replacement.
        superseded = pod.ended and (pod.is_copying or not pod.imports)
        return _about_exit(pod, pod.last_exit) if pod.last_exit.code and not superseded else None
    if not (pod.running or pod.ended) and (words := cluster.warning_about(pod.id)):
        return _quoting(
            Reason.VOLUME_ELSEWHERE if "Multi-Attach" in words else Reason.VOLUME_NOT_MOUNTED, words
        )
    return None


def diagnose(
    pods: Iterable[Pod], needs: Needs | None, cluster: ClusterState, settings: Settings
) -> ReadyCondition | None:
    """The first problem among these pods. A failure takes precedence over a wait."""
    problems = filter(None, (diagnose_pod(pod, needs, cluster, settings) for pod in pods))
    return min(problems, key=lambda one: one.reason.phase is not Phase.FAILED, default=None)


def downloaded_bytes(pods: Iterable[Pod], cluster: ClusterState) -> int | None:
    known = (cluster.progress.get(pod.id.uid) for pod in pods if pod.progress_at)
    return min((one.done_bytes for one in known if one), default=None)
