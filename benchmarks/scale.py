"""The operator with many models in one namespace, on a real control plane."""

import argparse
import signal
import time
from itertools import product
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from benchmarks.cluster import NAMESPACE, SOURCE, apply, operated_cluster, watching
from benchmarks.servers import cpu_seconds, peak_mebibytes
from hack.components import Operator
from hack.control_plane import ROOT, Cluster
from hack.processes import eventually
from hack.releases import check_out
from modelyard.resources.schema import Json

DEPLOYMENTS_PER_IMPORT = 10


def deploy(cluster: Cluster, number: int, imports: int) -> None:
    """Each has a config of its own, and so a workload and a pod."""
    spec = {"modelRef": f"model-{number % imports}", "config": {"maxTotalTokens": 100 + number}}
    apply(cluster, "ModelDeployment", f"chat-{number}", spec)


def settle(operator: Operator, ready: int) -> None:
    """Until all are Ready, and nothing has been planned for a while."""

    def is_quiet() -> bool:
        before = operator.metric("reconcile_seconds_count")
        time.sleep(5)
        return (operator.metric("resources", phase="Ready"), operator.metric("reconcile_seconds_count")) == (
            ready,
            before,
        )

    eventually(is_quiet, 1800)


def _owner(workload: Json) -> str:
    return str(workload["metadata"]["ownerReferences"][0]["name"])


def _one_more(cluster: Cluster, first: int, imports: int, samples: int) -> list[float]:
    seconds = []
    with watching(cluster, "deployments") as changes:
        for number in range(first, first + samples):
            began = time.perf_counter()
            deploy(cluster, number, imports)
            next(
                one for one in changes if one["type"] == "ADDED" and _owner(one["object"]) == f"chat-{number}"
            )
            seconds.append(time.perf_counter() - began)
            time.sleep(0.3)
            cluster.request("DELETE", "modeldeployments", NAMESPACE, f"chat-{number}")
    return seconds


def _restart(operator: Operator, imports: int) -> float:
    """From the launch until every model has been planned."""
    operator.process.send_signal(signal.SIGTERM)
    operator.process.wait()
    began = time.perf_counter()
    operator.start()
    eventually(lambda: (operator.metric("reconcile_seconds_count") or 0) >= imports, 300)
    return time.perf_counter() - began


def _measure(
    cluster: Cluster, operator: Operator, count: int, samples: int, idle_seconds: int
) -> list[object]:
    imports = count // DEPLOYMENTS_PER_IMPORT
    for number in range(imports):
        apply(cluster, "ModelImport", f"model-{number}", SOURCE)
    for number in range(count):
        deploy(cluster, number, imports)
    settle(operator, count + imports)
    creating = cpu_seconds(operator.process.pid)
    latencies = _one_more(cluster, count, imports, samples)
    settle(operator, count + imports)
    first_peak = peak_mebibytes(operator.process.pid) or 0

    restart = _restart(operator, imports)
    settle(operator, count + imports)
    restarting, restart_writes = cpu_seconds(operator.process.pid), operator.metric("writes_total") or 0
    time.sleep(idle_seconds)
    idle = (cpu_seconds(operator.process.pid) - restarting) / idle_seconds
    return [
        f"{count} over {imports}",
        f"{creating:.1f}",
        f"{1000 * median(latencies):.0f}, {1000 * quantiles(latencies, n=100, method='inclusive')[98]:.0f}",
        f"{restart:.1f}, {restart_writes:.0f}",
        f"{100 * idle:.2f}, {(operator.metric('writes_total') or 0) - restart_writes:.0f}",
        max(first_peak, peak_mebibytes(operator.process.pid) or 0),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deployments", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--idle-seconds", type=int, default=300, help="the default spans one resync")
    parser.add_argument("--beside", metavar="RELEASE", help="also measures this release or commit, by turns")
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    titles = (
        "size | CPU to create, s | apply p50, p99, ms | restart s, writes | idle CPU %, writes | peak MiB"
    )
    print("operator", titles, sep=" | ")
    with TemporaryDirectory() as folder:
        earlier = {arguments.beside: check_out(arguments.beside, Path(folder))} if arguments.beside else {}
        roots = {"current": ROOT, **earlier}
        for count, _, name in product(arguments.deployments, range(arguments.rounds), roots):
            with operated_cluster(count // DEPLOYMENTS_PER_IMPORT, roots[name]) as (cluster, operator):
                row = _measure(cluster, operator, count, arguments.samples, arguments.idle_seconds)
                print(name, *row, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
