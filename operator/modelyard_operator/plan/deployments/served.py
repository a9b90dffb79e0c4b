"""Tells each workload's pods their adapters and checks, and stores what has passed."""

from collections import defaultdict
from collections.abc import Sequence

from modelyard_common.launch import Failure, Trust
from modelyard_common.served import CheckRun, Served, ServedReport
from modelyard_operator.manifests.pod_settings import served_config_map
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.checks import failed_runs
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.imports.file_servers import FileServers, volumes_to_copy
from modelyard_operator.plan.result import Plan
from modelyard_operator.settings import Settings


def _overwritten(stored: Served, reports: Sequence[ServedReport | None]) -> set[str]:
    """The versions of which no pod has the files that passed. Those are checked as new ones."""
    return {
        id_
        for id_, fingerprint in stored.fingerprints.items()
        if reports and all(one and one.fingerprints.get(id_, fingerprint) != fingerprint for one in reports)
    }


def _has_passed(run: CheckRun, reports: Sequence[ServedReport | None]) -> bool:
    copies = {run.adapter and one.fingerprints.get(run.adapter.id) for one in reports if one}
    return len(copies) == 1 and all(one and run.id in one.passed for one in reports)


def _stalled(run: CheckRun, stored: Served, reports: Sequence[ServedReport]) -> Failure | None:
    if not (run.adapter and reports):
        return stored.stalled.get(run.id)
    return next(filter(None, (one.problems.get(run.adapter.id) for one in reports)), None)


def _next(name: str, runs: dict[str, CheckRun], listed: set[str], cluster: ClusterState) -> Served:
    """A run fails if one pod says so, and passes once all ready pods do."""
    stored, workload = cluster.served(name), cluster.running(name)
    pods = cluster.pods_of(workload) if workload else []
    stale = _overwritten(stored, [cluster.served_reports.get(pod.id.uid) for pod in pods])
    reports = [cluster.served_reports.get(pod.id.uid) for pod in pods if pod.ready]
    given = list(filter(None, reports))
    failures = {id_: one for report in given for id_, one in report.failed.items()}
    failures |= failed_runs(name, cluster)
    passed = {
        id_
        for id_, run in runs.items()
        if (id_ in stored.passed or (id_ not in failures and _has_passed(run, reports)))
        and not (run.adapter and run.adapter.id in stale)
    }
    adapters = {one.name: one for one in stored.adapters if one.name in listed and one.id not in stale}
    adapters |= {one.adapter.name: one.adapter for id_, one in runs.items() if one.adapter and id_ in passed}
    failed = {id_: failures[id_] for id_ in runs if id_ in failures and id_ not in passed}
    open_runs = tuple(one for id_, one in runs.items() if id_ not in passed and id_ not in failed)
    hashes = (given[0].fingerprints if given else {}) | stored.fingerprints
    return Served(
        adapters=tuple(one for _, one in sorted(adapters.items())),
        runs=open_runs,
        passed=tuple(sorted(passed)),
        failed=failed,
        workload_uid=workload.id.uid if workload and failed else "",
        stalled={run.id: found for run in open_runs if (found := _stalled(run, stored, given))},
        fingerprints={one.id: hashes[one.id] for _, one in sorted(adapters.items()) if one.id in hashes},
    )


def _operator(
    name: str, wanting: Sequence[DesiredPod], cluster: ClusterState, settings: Settings
) -> Trust | None:
    stored = cluster.served(name).operator
    if cluster.signing_keys is None or not (stored or any(one.request.standby for one in wanting)):
        return stored
    user = f"system:serviceaccount:{settings.account.namespace}:{settings.account.name}"
    return Trust(namespace=cluster.namespace, sender=user, keys=cluster.signing_keys)


def plan_served(
    rollouts: Sequence[Rollout], file_servers: FileServers, cluster: ClusterState, settings: Settings
) -> Plan:
    users, objects = defaultdict(list), []
    for rollout in rollouts:
        for name in filter(None, {rollout.wanted, rollout.serving}):
            users[name].append(rollout)
    for name, own in users.items():
        # A previous workload gets no new adapter, which may have been trained for the next model.
        wanting = [one.desired for one in own if one.wanted == name and isinstance(one.desired, DesiredPod)]
        runs = {run.id: run for one in wanting for run in one.runs}
        volumes = [one.id for one in volumes_to_copy(cluster.running(name), cluster)]
        operator = _operator(name, wanting, cluster, settings)
        if not (runs or volumes or operator or name in cluster.pod_settings):
            continue
        listed = {adapter for one in own for adapter in one.deployment.spec.adapter_names}
        served = _next(name, runs, listed, cluster)
        urls = {
            id_: url for id_ in (*volumes, *served.versions) if isinstance(url := file_servers.get(id_), str)
        }
        # What has passed holds again if the change is undone.
        earlier = {} if wanting else {"passed": cluster.served(name).passed}
        served = served.model_copy(update={"urls": urls, "operator": operator, **earlier})
        objects.append(served_config_map(name, [one.deployment for one in own], served))
    return Plan(objects=objects)
