"""The operator with many models in one namespace, on a real control plane. A thread plays the kubelet."""

import argparse
import json
import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from benchmarks.servers import peak_mebibytes
from hack.components import Operator, install_chart
from hack.control_plane import GROUPS, ROOT, Cluster, control_plane_process
from hack.processes import eventually
from modelyard.launch import Report
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard_operator.observed.kinds import OURS

NAMESPACE = "default"
DEPLOYMENTS_PER_IMPORT = 10
FACTS = ModelFacts(revision="a" * 40, task=Task.TEXT2TEXT, weight_bytes=10**9, total_bytes=10**9)


@contextmanager
def _watching(cluster: Cluster, plural: str) -> Iterator[Iterator[Json]]:
    """What happens to the operator's objects from now on."""
    now = cluster.request("GET", plural, NAMESPACE, params={"limit": 1})["metadata"]["resourceVersion"]
    path = f"{GROUPS.get(plural, '/api/v1')}/namespaces/{NAMESPACE}/{plural}"
    query = {"watch": "true", "labelSelector": OURS, "resourceVersion": now}
    with cluster.http.stream("GET", path, params=query, timeout=None) as response:
        yield map(json.loads, response.iter_lines())


def _run_pod(cluster: Cluster, pod: Json) -> None:
    name, is_job = pod["metadata"]["name"], pod["spec"]["restartPolicy"] == "Never"
    if pod["metadata"].get("deletionGracePeriodSeconds"):
        cluster.request("DELETE", "pods", NAMESPACE, name, json={"gracePeriodSeconds": 0})
    elif pod["spec"].get("nodeName") and "containerStatuses" not in pod["status"]:
        ended = {"exitCode": 0, "message": Report(facts=FACTS).model_dump_json()}
        state = {"terminated": ended} if is_job else {"running": {}}
        container = {"name": "modelyard", "image": "", "imageID": "", "restartCount": 0, "ready": not is_job}
        status = {
            "phase": "Succeeded" if is_job else "Running",
            "conditions": [{"type": "Ready", "status": str(not is_job)}],
            "containerStatuses": [{**container, "state": state}],
        }
        cluster.patch("pods", NAMESPACE, f"{name}/status", {"status": status})


def _play_kubelet(cluster: Cluster, over: threading.Event) -> None:
    try:
        with _watching(cluster, "pods") as changes:
            for change in changes:
                _run_pod(cluster, change["object"])
    except Exception:
        if not over.is_set():
            raise


def _apply(cluster: Cluster, kind: str, name: str, spec: Json) -> None:
    document = {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}
    cluster.request("POST", f"{kind.lower()}s", NAMESPACE, json=document)


def _deploy(cluster: Cluster, number: int, imports: int) -> None:
    """Each has a config of its own, and so a workload and a pod."""
    spec = {"modelRef": f"model-{number % imports}", "config": {"maxTotalTokens": 100 + number}}
    _apply(cluster, "ModelDeployment", f"chat-{number}", spec)


def _cpu_seconds(operator: Operator) -> float:
    fields = Path(f"/proc/{operator.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def _settle(operator: Operator, ready: int) -> None:
    """Until all are Ready, and nothing has been planned for a while."""

    def is_quiet() -> bool:
        before = operator.metric("reconcile_seconds_count")
        time.sleep(5)
        return (operator.metric("resources", phase="Ready"), operator.metric("reconcile_seconds_count")) == (
            ready,
            before,
        )

    eventually(is_quiet, 1800)


def _one_more(cluster: Cluster, first: int, imports: int, samples: int) -> list[float]:
    seconds = []
    with _watching(cluster, "deployments") as changes:
        for number in range(first, first + samples):
            began = time.perf_counter()
            _deploy(cluster, number, imports)
            next(change for change in changes if change["type"] == "ADDED")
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
        _apply(cluster, "ModelImport", f"model-{number}", {"source": {"huggingFace": {"repo": "acme/chat"}}})
    for number in range(count):
        _deploy(cluster, number, imports)
    _settle(operator, count + imports)
    creating = _cpu_seconds(operator)
    latencies = _one_more(cluster, count, imports, samples)
    _settle(operator, count + imports)
    first_peak = peak_mebibytes(operator.process.pid) or 0

    restart = _restart(operator, imports)
    _settle(operator, count + imports)
    restarting, restart_writes = _cpu_seconds(operator), operator.metric("writes_total") or 0
    time.sleep(idle_seconds)
    idle = (_cpu_seconds(operator) - restarting) / idle_seconds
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
    arguments = parser.parse_args()
    subprocess.run([ROOT / "hack/install", "control-plane"], check=True)
    print("size | CPU to create, s | apply p50, p99, ms | restart s, writes | idle CPU %, writes | peak MiB")
    for count in arguments.deployments:
        with TemporaryDirectory() as folder, control_plane_process(Path(folder)) as cluster:
            install_chart(cluster)
            room = {"cpu": "10000", "memory": "100Ti", "pods": "10000"}
            metadata = {"name": "node", "labels": {"kubernetes.io/hostname": "node"}}
            cluster.request("POST", "nodes", json={"metadata": metadata, "status": {"allocatable": room}})
            cluster.add_storage("standard", [None] * (count // DEPLOYMENTS_PER_IMPORT), default=True)
            operator, over = Operator(cluster), threading.Event()
            threading.Thread(target=_play_kubelet, args=(cluster, over), daemon=True).start()
            operator.start()
            try:
                print(
                    *_measure(cluster, operator, count, arguments.samples, arguments.idle_seconds),
                    sep=" | ",
                    flush=True,
                )
            finally:
                over.set()
                operator.kill()


if __name__ == "__main__":
    main()
