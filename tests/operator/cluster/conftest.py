import itertools
import threading
from contextlib import ExitStack, contextmanager
from functools import partial

import httpx2
import pytest

from hack.components import Gateway, Operator, install_chart
from hack.control_plane import control_plane_process
from modelyard import Cluster
from tests.support import commands
from tests.support.project import Project
from tests.support.toy_pod import ADDRESSES, toy_pod

NUMBERS = itertools.count()
SERVING_VALUES = (
    "vllmImage.repository=modelyard-vllm",
    "allowedImages={example.com/ml/*}",
    "allowedEnv={OMP_*,GREETING,EMPTY}",
    "allowedAnnotations={example.com/*}",
    "allowedSystemPriorities={system-cluster-critical}",
)


@contextmanager
def node(cluster, name, gpus=0, labels=None, vram=None, memory="4Ti", taint=None, devices=None):
    """`vram` is in GiB."""
    capacity = {
        "cpu": "1000",
        "memory": memory,
        "pods": "1000",
        "ephemeral-storage": "1Ti",
        "nvidia.com/gpu": str(gpus),
        **(devices or {}),
    }
    labels = {"kubernetes.io/hostname": name, **(labels or {})}
    labels |= {"nvidia.com/gpu.memory": str(vram * 1024)} if vram else {}
    taints = [{"key": key, "effect": "NoSchedule"} for key in (gpus and "nvidia.com/gpu", taint) if key]
    document = {
        "metadata": {"name": name, "labels": labels},
        "spec": {"taints": taints},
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
        install_chart(cluster, "modelyard", *(f"--set=serving.{one}" for one in SERVING_VALUES))
        cluster.add_storage("standard", [None] * 150, default=True)
        stop = threading.Event()
        kubelet = threading.Thread(target=finish_deletions, args=(cluster, stop))
        kubelet.start()
        yield cluster
        stop.set()
        kubelet.join()


@pytest.fixture(scope="package")
def operator(cluster):
    operator = Operator(cluster, schedulingSeconds=8)
    operator.start()
    yield operator
    operator.kill()


@pytest.fixture
def project(cluster, operator):
    name = f"test-{next(NUMBERS)}"
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    cluster.request("POST", "namespaces", json={"metadata": {"name": name, "labels": labels}})
    read = len(operator.records())
    yield Project(cluster, name)
    records = operator.records()[read:]
    print(*records, sep="\n")
    cluster.request("DELETE", "namespaces", name=name)
    assert not [one for one in records if one["level"] == "ERROR"]


@pytest.fixture
def add_node(cluster):
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(node(cluster, *arguments, **options))


@pytest.fixture(scope="package")
def gateway(cluster):
    """A process behind one of the chart's pods.

    An EndpointSlice cannot hold a loopback address, so that pod is not ready, and one with no ports is.
    """
    gateway, home = (
        Gateway(cluster, "127.0.9.1", holdSeconds=8, ejectSeconds=3, maxHeld=60, lingerSeconds=0),
        Project(cluster, "modelyard"),
    )
    gateway.start()
    charted = home.new_pod("gateway")
    home.report(charted, "Running", {"running": {}}, podIP=gateway.host)
    labels = {key: value for key, value in charted["metadata"]["labels"].items() if "/" in key}
    spec = {"nodeName": "plain", "containers": [{"name": "modelyard", "image": "none"}]}
    portless = home.create("pods", {"metadata": {"name": "portless", "labels": labels}, "spec": spec})
    home.report(portless, "Running", {"running": {}}, ready=True, podIP="192.0.2.10")
    yield gateway
    gateway.kill()
    assert not [one for one in gateway.records() if one["level"] == "ERROR"]


@pytest.fixture
def start_toy(project):
    """Starts the next pod, with a server behind it."""
    with ExitStack() as stack:

        def start_toy():
            toy = stack.enter_context(toy_pod(address := next(ADDRESSES)))
            stack.callback(setattr, toy, "released", True)
            toy.pod = project.start_server(podIP=address)
            return toy

        yield start_toy


@pytest.fixture
def http(gateway, project):
    """At the namespace's address on the gateway."""
    limits = httpx2.Limits(max_connections=None)
    with httpx2.Client(
        base_url=f"{gateway.url}/{project.namespace}", trust_env=False, timeout=30, limits=limits
    ) as http:
        yield http


@pytest.fixture
def sdk(project):
    with Cluster(project.namespace, kubeconfig=project.cluster.kubeconfig()) as sdk:
        yield sdk


@pytest.fixture
def modelyard(project):
    return partial(commands.modelyard, "-n", project.namespace, KUBECONFIG=str(project.cluster.kubeconfig()))
