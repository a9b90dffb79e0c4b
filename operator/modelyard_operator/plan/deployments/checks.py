"""How far a workload's checks and adapters have got."""

from collections.abc import Collection, Iterable, Mapping

from modelyard.resources.reasons import Phase, Reason
from modelyard_common.launch import Failure
from modelyard_common.served import CHANGED, CheckRun
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.diagnosis import condition_of
from modelyard_operator.plan.imports.file_servers import STARTING, FileServers
from modelyard_operator.plan.result import ReadyCondition

# By an adapter's name, or None for the model's own checks: why it is not in effect.
Unsettled = Mapping[str | None, ReadyCondition]
SILENT = (
    "A pod has not reported on them. If that lasts, let the operator reach the pods' port 9090, "
    "and build an image of your own on this release."
)


def failed_runs(workload: str, cluster: ClusterState) -> dict[str, Failure]:
    """The stored failures. Deleting the Deployment clears them."""
    served, running = cluster.served(workload), cluster.running(workload)
    return served.failed if running and running.id.uid == served.workload_uid else {}


def has_open_runs(desired: DesiredPod, cluster: ClusterState) -> bool:
    name = desired.pod.workload
    settled = {*cluster.served(name).passed, *cluster.served(name).stalled, *failed_runs(name, cluster)}
    return any(one.id not in settled for one in desired.runs)


def _progress(
    run: CheckRun, name: str, file_servers: FileServers, cluster: ClusterState
) -> ReadyCondition | None:
    if failure := failed_runs(name, cluster).get(run.id):
        return condition_of(failure)
    workload, version, served = cluster.running(name), run.adapter, cluster.served(name)
    pods = [pod for pod in cluster.pods_of(workload) if pod.ready] if workload else []
    reports = [report for pod in pods if (report := cluster.served_reports.get(pod.id.uid))]
    if version:
        problems = cluster.problems_with(version, workload) if workload else []
        problem, source = next(iter(problems), served.stalled.get(run.id)), file_servers.get(version.id)
        # The Job's own problem is the cause of a copy that fails.
        cause = source if isinstance(source, ReadyCondition) and source != STARTING else None
        if problem and problem.reason is Reason.ADAPTER_UNAVAILABLE and cause:
            return ReadyCondition(problem.reason, f"{problem.message} {cause.message}")
        if problem or cause:
            return condition_of(problem) if problem else cause
        if (
            run.id not in served.passed
            and len({one.fingerprints.get(version.id) for one in reports} - {None}) > 1
        ):
            return ReadyCondition(Reason.ADAPTER_UNAVAILABLE, CHANGED.format(name=version.name))
    if run.id in served.passed and not (version and any(version.id not in one.adapters for one in reports)):
        return None
    doing = "The pods are loading it" if version else "The pods are running the checks"
    silent = f" {SILENT}" if len(reports) < len(pods) else ""
    return ReadyCondition(
        Reason.CHECKING, f"{doing}{' and running its checks' * bool(version and run.checks)}.{silent}"
    )


def unsettled(desired: DesiredPod, file_servers: FileServers, cluster: ClusterState) -> Unsettled:
    found = {}
    for run in desired.runs:
        if condition := _progress(run, desired.pod.workload, file_servers, cluster):
            found[run.adapter.name if run.adapter else None] = condition
    return {**found, **desired.unimported}


def worst(found: Unsettled, names: Iterable[str | None]) -> ReadyCondition | None:
    """The condition to report for these names. A failure comes before a wait."""
    if not (own := [name for name in names if name in found]):
        return None
    first = min(own, key=lambda name: found[name].reason.phase is not Phase.FAILED)
    condition, others = found[first], len(own) - 1
    whose = f"Adapter {first}: " if first and f"adapter {first} " not in condition.message else ""
    more = f" status.adapters has {others} more." * bool(others)
    return ReadyCondition(condition.reason, f"{whose}{condition.message}{more}")


def is_rejected(desired: DesiredPod, names: Collection[str | None], cluster: ClusterState) -> bool:
    """Whether the run of one of these names has failed, which more time does not change."""
    failed = failed_runs(desired.pod.workload, cluster)
    return any(one.id in failed and (one.adapter and one.adapter.name) in names for one in desired.runs)
