"""A real control plane with the operator. A thread plays the kubelet."""

import itertools
import json
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hack.components import Operator, install_chart
from hack.control_plane import GROUPS, ROOT, Cluster, control_plane_process
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard_common.labels import OURS
from modelyard_common.launch import Report

NAMESPACE = "default"
SOURCE = {"source": {"huggingFace": {"repo": "acme/chat"}}}
FACTS = ModelFacts(revision="a" * 40, task=Task.TEXT2TEXT, weight_bytes=10**9, total_bytes=10**9)


def pod_address(number: int) -> str:
    """Of the server pods, in the order in which they start."""
    return f"127.0.{10 + number // 250}.{1 + number % 250}"


def apply(cluster: Cluster, kind: str, name: str, spec: Json) -> None:
    document = {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}
    cluster.request("POST", f"{kind.lower()}s", NAMESPACE, json=document)


def deploy(cluster: Cluster, name: str, spec: Json) -> None:
    """Of the import `model`. It returns once the deployment is Ready."""
    apply(cluster, "ModelDeployment", name, {"modelRef": "model", **spec})
    cluster.run("kubectl", "wait", "--for=condition=Ready", f"modeldeployment/{name}", "--timeout=60s")


@contextmanager
def watching(cluster: Cluster, plural: str) -> Iterator[Iterator[Json]]:
    """What happens to the operator's objects from now on."""
    now = cluster.request("GET", plural, NAMESPACE, params={"limit": 1})["metadata"]["resourceVersion"]
    path = f"{GROUPS.get(plural, '/api/v1')}/namespaces/{NAMESPACE}/{plural}"
    query = {"watch": "true", "labelSelector": OURS, "resourceVersion": now}
    with cluster.http.stream("GET", path, params=query, timeout=None) as response:
        yield map(json.loads, response.iter_lines())


def _run_pod(cluster: Cluster, pod: Json, addresses: Iterator[str]) -> None:
    name, is_job = pod["metadata"]["name"], pod["spec"]["restartPolicy"] == "Never"
    if pod["metadata"].get("deletionGracePeriodSeconds"):
        cluster.request("DELETE", "pods", NAMESPACE, name, json={"gracePeriodSeconds": 0})
    elif pod["spec"].get("nodeName") and "containerStatuses" not in pod["status"]:
        ended = {"exitCode": 0, "message": Report(facts=FACTS).model_dump_json()}
        state = {"terminated": ended} if is_job else {"running": {}}
        container = {"name": "modelyard", "image": "", "imageID": "", "restartCount": 0, "ready": not is_job}
        status = {
            "phase": "Succeeded" if is_job else "Running",
            "podIP": None if is_job else next(addresses),
            "conditions": [{"type": "Ready", "status": str(not is_job)}],
            "containerStatuses": [{**container, "state": state}],
        }
        cluster.patch("pods", NAMESPACE, f"{name}/status", {"status": status})


def _play_kubelet(cluster: Cluster, over: threading.Event) -> None:
    addresses = map(pod_address, itertools.count())
    try:
        with watching(cluster, "pods") as changes:
            for change in changes:
                _run_pod(cluster, change["object"], addresses)
    except Exception:
        if not over.is_set():
            raise


@contextmanager
def operated_cluster(volumes: int, root: Path = ROOT) -> Iterator[tuple[Cluster, Operator]]:
    """`root` has the source of the chart and the operator."""
    subprocess.run([ROOT / "hack/install", "control-plane"], check=True)
    with TemporaryDirectory() as folder, control_plane_process(Path(folder)) as cluster:
        install_chart(cluster, root=root)
        room = {"cpu": "10000", "memory": "100Ti", "pods": "10000"}
        metadata = {"name": "node", "labels": {"kubernetes.io/hostname": "node"}}
        cluster.request("POST", "nodes", json={"metadata": metadata, "status": {"allocatable": room}})
        cluster.add_storage("standard", [None] * volumes, default=True)
        operator, over = Operator(cluster), threading.Event()
        operator.variables["PYTHONPATH"] = f"{root}/operator:{root}/sdk"
        threading.Thread(target=_play_kubelet, args=(cluster, over), daemon=True).start()
        operator.start()
        try:
            yield cluster, operator
        finally:
            over.set()
            operator.kill()
