"""The `top` command."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus

import click

from modelyard import ModelDeployment
from modelyard.cli import options
from modelyard.cli.output import for_program, note, table
from modelyard.cluster.api import Api
from modelyard.cluster.installation import GpuSettings, all_nodes, gpu_settings
from modelyard.errors import ClusterError
from modelyard.resources.schema import Json
from modelyard_common import labels
from modelyard_common.apiserver import path_of
from modelyard_common.launch import LAST_REQUEST_METRIC
from modelyard_common.objects import find_condition, named_ports

GAUGES = {
    "modelyard_requests_running": "running",
    "modelyard_requests_waiting": "waiting",
    "vllm:kv_cache_usage_perc": "kv_cache",
    LAST_REQUEST_METRIC: "last_used",
}
PODS_AT_ONCE, ANSWER_SECONDS = 16, 3
FREE = "(free)"


def _gauges(api: Api, pod: Json) -> dict[str, float]:
    """Read through the API server's proxy. Empty if the pod does not answer, or the user may not ask."""
    metadata, port = pod["metadata"], named_ports(*pod["spec"]["containers"]).get("http")
    if port and find_condition(pod, "Ready"):
        path = f"{path_of('v1', 'pods', metadata['namespace'], metadata['name'])}:{port}/proxy/metrics"
        with suppress(ClusterError, ValueError):
            samples = (line.partition(" ") for line in api.lines(path, {}, ANSWER_SECONDS))
            return {GAUGES[name]: float(value) for name, _, value in samples if name in GAUGES}
    return {}


def _gpus(pod: Json) -> int:
    limits = (one.get("resources", {}).get("limits", {}) for one in pod["spec"]["containers"])
    claimed = (one["name"].rpartition("-")[2] for one in pod["spec"].get("resourceClaims", []))
    extended = sum(int(count) for own in limits for name, count in own.items() if "/" in name)
    return extended + sum(int(count) for count in claimed if count.isdecimal())


def _reason(deployment: ModelDeployment) -> str:
    return (deployment.status.pods_reason if deployment.status else "") or "Pending"


def _state(pod: Json, gauges: dict[str, float], users: list[ModelDeployment]) -> str:
    if "deletionTimestamp" in pod["metadata"]:
        return "Stopping"
    if labels.WORKER_OF in pod["metadata"]["labels"]:
        return "Worker"
    if not find_condition(pod, "Ready"):
        return _reason(users[0]) if users and _reason(users[0]) != "Serving" else "Loading"
    if users and _reason(users[0]) == "Standby":
        return "Standby"
    return "Serving" if not gauges else "Busy" if gauges.get("running") or gauges.get("waiting") else "Idle"


def _model_rows(api: Api, *, everywhere: bool) -> list[Json]:
    deployments = api.all(ModelDeployment, everywhere=everywhere)
    pods = [
        pod
        for pod in api.items("v1", "pods", labels.OURS, everywhere=everywhere)
        if pod["metadata"]["labels"].keys() & {labels.WORKLOAD, labels.WORKER_OF}
        and pod["status"].get("phase") not in ("Succeeded", "Failed")
    ]
    with ThreadPoolExecutor(PODS_AT_ONCE) as pool:
        measured = list(pool.map(lambda pod: _gauges(api, pod), pods))
    rows, with_pods = [], set()
    for pod, gauges in zip(pods, measured, strict=True):
        own, namespace = pod["metadata"]["labels"], pod["metadata"]["namespace"]
        workload = own.get(labels.WORKLOAD) or own[labels.WORKER_OF]
        users = [
            one
            for one in deployments
            if one.status
            and one.metadata.namespace == namespace
            and workload in (one.status.workload, one.status.rollout and one.status.rollout.workload)
        ]
        with_pods |= {one.metadata.uid for one in users}
        name = ",".join(one.metadata.name for one in users) or workload
        place = {"node": pod["spec"].get("nodeName"), "gpus": _gpus(pod), "namespace": namespace}
        rows.append(place | {"model": name, "state": _state(pod, gauges, users)} | gauges)
    for one in (one for one in deployments if one.metadata.uid not in with_pods):
        used = one.status and one.status.last_used
        place = {"node": None, "gpus": 0, "namespace": one.metadata.namespace}
        rows.append(
            place
            | {"model": one.metadata.name, "state": _reason(one), "last_used": used and used.timestamp()}
        )
    return rows


def _free_rows(api: Api) -> list[Json]:
    """The GPUs that no pod has, whoever's it is. Empty if the user may not see that."""
    resource, taken = (gpu_settings(api) or GpuSettings()).resource, Counter[str]()
    with suppress(ClusterError):
        if nodes := [one for one in all_nodes(api) if one.devices.get(resource)]:
            for pod in api.items("v1", "pods", everywhere=True):
                if pod["status"].get("phase") not in ("Succeeded", "Failed"):
                    taken[pod["spec"].get("nodeName")] += _gpus(pod)
        free = {one.name: one.devices[resource] - taken[one.name] for one in nodes}
        return [{"node": name, "gpus": count, "model": FREE} for name, count in free.items() if count > 0]
    return []


def _ago(at: float | None) -> str | None:
    if not at:
        return "never" if at == 0 else None
    seconds = max(0, time.time() - at)
    unit, size = next(
        (pair for pair in (("d", 86400), ("h", 3600), ("m", 60)) if seconds >= 2 * pair[1]), ("s", 1)
    )
    return f"{int(seconds / size)}{unit} ago"


def _cells(row: Json) -> list[object]:
    load = (None if row.get(one) is None else f"{row[one]:.0f}" for one in ("running", "waiting"))
    cache = None if row.get("kv_cache") is None else f"{row['kv_cache']:.0%}"
    return [
        *map(row.get, ("node", "gpus", "namespace", "model", "state")),
        *load,
        cache,
        _ago(row.get("last_used")),
    ]


@click.command()
@options.cluster_options
@options.output_option
def top() -> None:
    """Shows what is on each node and GPU, and what is idle.

    It covers every namespace, unless -n names one.
    """
    api = options.open_cluster().api
    try:
        rows = _model_rows(api, everywhere=not options.given("namespace"))
    except ClusterError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        rows = _model_rows(api, everywhere=False)
    rows = sorted(
        rows + _free_rows(api),
        key=lambda row: (not row["node"], row["node"] or "", row["model"] == FREE, row["model"]),
    )
    if for_program({"pods": rows}):
        return
    if not rows:
        note("There is no model and no GPU. Start with: modelyard deploy REPO")
        return
    table(
        [
            ("NODE", "GPUS", "NAMESPACE", "MODEL", "STATE", "RUNNING", "WAITING", "KV CACHE", "LAST USED"),
            *map(_cells, rows),
        ]
    )
