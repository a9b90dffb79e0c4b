import itertools
import sys
import threading
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.control_plane import control_plane_process
from tests.support.machine import ROOT, free_port, running
from tests.support.project import Project

NUMBERS = itertools.count()


class Operator:
    """The operator's process, with the chart's own settings and no more than the chart's permissions."""

    def __init__(self, cluster):
        self.log, self._stack = cluster.folder / "operator.log", ExitStack()
        kubectl = ("kubectl", "--namespace", "modelyard")
        token = cluster.run(*kubectl, "create", "token", "modelyard-operator").stdout.strip()
        settings = cluster.run(
            *kubectl, "get", "deployment/modelyard-operator", "-o=jsonpath={..env[0].value}"
        ).stdout
        self._variables = {
            "KUBECONFIG": str(cluster.kubeconfig("operator", token)),
            "MODELYARD_SETTINGS": settings,
        }

    def start(self):
        command = [sys.executable, "-m", "modelyard_operator", f"--health-address=127.0.0.1:{free_port()}"]
        self.process = self._stack.enter_context(running(command, self.log, **self._variables))

    def kill(self):
        self._stack.close()


@contextmanager
def node(cluster, name, gpus=0, labels=None):
    capacity = {"cpu": "1000", "memory": "4Ti", "pods": "1000", "nvidia.com/gpu": str(gpus)}
    document = {
        "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, **(labels or {})}},
        "spec": {"taints": [{"key": "nvidia.com/gpu", "effect": "NoSchedule"}] if gpus else []},
        "status": {"capacity": capacity, "allocatable": capacity},
    }
    cluster.request("POST", "nodes", json=document)
    yield
    cluster.request("DELETE", "nodes", name=name)


def finish_deletions(cluster, stop):
    while not stop.wait(0.2):
        for pod in cluster.request("GET", "pods")["items"]:
            if (metadata := pod["metadata"]).get("deletionGracePeriodSeconds"):
                options = {"gracePeriodSeconds": 0}
                cluster.request("DELETE", "pods", metadata["namespace"], metadata["name"], json=options)


@pytest.fixture(scope="package")
def cluster(kubernetes_tools, tmp_path_factory):
    with control_plane_process(tmp_path_factory.mktemp("control-plane")) as cluster, node(cluster, "plain"):
        cluster.run(
            "helm",
            "install",
            "modelyard",
            ROOT / "helm/modelyard",
            "-n",
            "modelyard",
            "--create-namespace",
            "--set",
            "serving.vllmImage.repository=modelyard-vllm,serving.allowedImages={example.com/ml/*}",
        )
        default = {"name": "standard", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}
        storage = {"provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer"}
        cluster.request("POST", "storageclasses", json={"metadata": default, **storage})
        for number in range(100):
            volume = {
                "storageClassName": "standard",
                "capacity": {"storage": "100Gi"},
                "accessModes": ["ReadWriteOnce", "ReadWriteMany"],
                "hostPath": {"path": f"/volumes/{number}"},
            }
            cluster.request(
                "POST", "persistentvolumes", json={"metadata": {"name": f"v{number}"}, "spec": volume}
            )
        stop = threading.Event()
        kubelet = threading.Thread(target=finish_deletions, args=(cluster, stop))
        kubelet.start()
        yield cluster
        stop.set()
        kubelet.join()


@pytest.fixture(scope="package")
def operator(cluster):
    operator = Operator(cluster)
    operator.start()
    yield operator
    operator.kill()


@pytest.fixture
def project(cluster, operator):
    name = f"test-{next(NUMBERS)}"
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    cluster.request("POST", "namespaces", json={"metadata": {"name": name, "labels": labels}})
    read = operator.log.stat().st_size
    yield Project(cluster, name)
    log = operator.log.read_text()[read:]
    print(log)
    assert "Traceback" not in log
    cluster.request("DELETE", "namespaces", name=name)


@pytest.fixture
def add_node(cluster):
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(node(cluster, *arguments, **options))
