import queue
import threading
from collections.abc import Iterator

import click

from modelyard import ModelCaller, ModelDeployment, ModelImport, ModelRoute, ModelyardError
from modelyard.cli import options
from modelyard.cli.output import note
from modelyard.cluster import Cluster, ResourceStatus
from modelyard.cluster.api import Api
from modelyard.errors import ClusterError, WaitTimeoutError
from modelyard.resources.schema import Json
from modelyard.terminal import printable
from modelyard_common import labels

LINES_AHEAD = 1000


def _pods(api: Api, owner: ModelImport | ModelDeployment) -> list[Json]:
    """The resource's pods, oldest first. During a rollout, they include both workloads."""
    is_import = isinstance(owner, ModelImport)
    parents = {
        one["metadata"]["name"]
        for one in api.items(
            *(("batch/v1", "jobs") if is_import else ("apps/v1", "deployments")), labels.OURS
        )
        if any(each["uid"] == owner.metadata.uid for each in one["metadata"].get("ownerReferences", []))
    }
    label = "batch.kubernetes.io/job-name" if is_import else labels.WORKLOAD
    own = (
        pod for pod in api.items("v1", "pods", labels.OURS) if pod["metadata"]["labels"].get(label) in parents
    )
    return sorted(own, key=lambda pod: pod["metadata"]["creationTimestamp"])


def _relevant_pods(cluster: Cluster, status: ResourceStatus) -> list[Json]:
    """The resource's pods. A deployment whose import is not ready also gets the import's pods."""
    resource, api = status.resource, cluster.api
    if isinstance(resource, ModelRoute):
        targets = ", ".join(one.id for one in (*resource.spec.targets, *resource.spec.fallback_targets))
        raise ModelyardError(f"A ModelRoute has no pods. Ask for the logs of one of: {targets}.")
    if isinstance(resource, ModelCaller):
        raise ModelyardError(
            "A ModelCaller has no pods. The gateway's log has a line for each of its requests."
        )
    model = api.find(ModelImport, resource.spec.model_ref) if isinstance(resource, ModelDeployment) else None
    importing = _pods(api, model) if model and not ResourceStatus.of(model).ready else []
    return importing + _pods(api, resource)


def _container(pod: Json) -> str:
    """The init container while it is downloading, or else the main container."""
    fetchers = (
        one["name"]
        for one in pod["status"].get("initContainerStatuses", [])
        if one["name"].startswith(labels.MANAGER) and one["state"].get("terminated", {}).get("exitCode") != 0
    )
    return str(next(fetchers, labels.MANAGER))


def _merged(streams: list[Iterator[str]]) -> Iterator[str]:
    lines: queue.Queue[str | None] = queue.Queue(LINES_AHEAD)

    def pour(stream: Iterator[str]) -> None:
        try:
            for line in stream:
                lines.put(line)
        finally:
            lines.put(None)

    for stream in streams:
        threading.Thread(target=pour, args=(stream,), daemon=True).start()
    for _ in streams:
        yield from iter(lines.get, None)


@click.command()
@options.name_argument
@click.option("-f", "--follow", is_flag=True, help="Goes on until these pods end.")
@click.option("--tail", type=click.IntRange(0), help="Only this many lines of each pod.")
@click.option("-p", "--previous", is_flag=True, help="From before the last crash.")
@options.cluster_options
def logs(name: str, follow: bool, tail: int | None, previous: bool) -> None:
    """Prints the logs of a model's pods, or of its import's."""
    cluster = options.open_cluster()
    status, api = cluster.status(name), cluster.api
    if not (pods := _relevant_pods(cluster, status)):
        raise WaitTimeoutError(f"{status.kind} {status.name} has no pods. {status}")
    query = {"follow": follow, "previous": previous, **({} if tail is None else {"tailLines": tail})}
    failures: list[ClusterError] = []

    def read(pod: Json) -> Iterator[str]:
        own = pod["metadata"]["name"]
        try:
            for line in api.lines(
                f"{api.path('v1', 'pods', own)}/log", query | {"container": _container(pod)}
            ):
                yield f"[{own}] {line}" if len(pods) > 1 else line
        except ClusterError as error:
            failures.append(error)

    streams = [read(pod) for pod in pods]
    for line in _merged(streams) if follow else (line for stream in streams for line in stream):
        click.echo(printable(line))
    if len(failures) == len(pods):
        raise failures[0]
    for failure in failures:
        note(str(failure))
