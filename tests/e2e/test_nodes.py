"""Real nodes, with volumes that belong to one of them, under streaming load."""

import json
import shutil
import subprocess
from functools import partial

import pytest

from hack.processes import eventually
from tests.support.journeys import apply, change, ready, status, steady_load
from tests.support.sandbox import SANDBOX, inside, kubectl

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(1500)]

SECOND, THIRD = "sandbox-2", "sandbox-3"
# A lost node's pods are otherwise evicted after five minutes.
IMPATIENT = [
    {"key": f"node.kubernetes.io/{key}", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 0}
    for key in ("unreachable", "not-ready")
]
POD = {"nodeSelector": {"pool": "models"}, "tolerations": IMPATIENT}


def run(*arguments):
    subprocess.run([SANDBOX, *arguments], check=True)


def join(name, *, in_pool=True):
    run("join", name[-1])
    eventually(lambda: not inside("kubectl", "get", "node", name, "-o=jsonpath={.spec.taints}"), 60)
    inside("kubectl", "label", "--overwrite", "node", name, "pool=models" if in_pool else "pool-")


def places():
    """The node of each ready pod, and whether that pod has copied the files."""
    pods = json.loads(kubectl("get", "pods", "-l", "modelyard.dev/workload", "-o=json"))["items"]
    return sorted(
        (pod["spec"]["nodeName"], "initContainers" in pod["spec"])
        for pod in pods
        if "deletionTimestamp" not in pod["metadata"]
        and any(
            (one["type"], one["status"]) == ("Ready", "True") for one in pod["status"].get("conditions", ())
        )
    )


def jobs():
    return [name.split("-")[1] for name in kubectl("get", "jobs", "-o=jsonpath={..metadata.name}").split()]


@pytest.fixture
def model(sandbox, publish, tiny_llama):
    """Its volume and its one pod are on the second node."""
    join(SECOND)
    join(THIRD, in_pool=False)
    apply({"huggingFace": {"repo": publish("tiny", partial(shutil.copytree, tiny_llama))}}, pod=POD)
    ready()
    assert places() == [(SECOND, False)]
    claims = kubectl("get", "pvc", "-o=jsonpath={..uid}")
    try:
        yield
        eventually(lambda: sorted(jobs()) == ["download", "inspect"], 60)
        assert kubectl("get", "pvc", "-o=jsonpath={..uid}") == claims
    finally:
        print(kubectl("get", "modelyard,deployments,pvc,jobs,pods", "-o=wide"))
        run("join", "3")
        run("link", "3", "up")
        inside("kubectl", "uncordon", SECOND)
        inside("kubectl", "label", "node", "sandbox", "pool-")
        kubectl("delete", "modelyard", "--all", "--cascade=foreground")


@pytest.fixture(scope="module", autouse=True)
def _three_nodes(sandbox):
    """The operator and the gateways stay on the first."""
    drain = partial(inside, "kubectl", "drain", SECOND, THIRD, "--delete-emptydir-data", "--timeout=120s")
    join(SECOND), join(THIRD)
    drain()
    inside("kubectl", "uncordon", SECOND, THIRD)
    yield
    drain()
    for name in (SECOND, THIRD):
        run("kill", name[-1])
        inside("kubectl", "delete", "node", name)


def spread():
    join(THIRD)
    change("modeldeployment/chat", {"replicas": 2})
    eventually(lambda: places() == [(SECOND, False), (THIRD, True)], 180)


@pytest.mark.usefixtures("model")
def test_replicas_spread_and_the_volumes_own_node_drains():
    with steady_load(("own", "gateway")) as outcomes:
        spread()
        inside("kubectl", "drain", SECOND, "--delete-emptydir-data", "--timeout=200s")
        eventually(lambda: places() == [(THIRD, True)] * 2, 180)
        ready()
    assert set(outcomes) == {"whole"}


@pytest.mark.usefixtures("model")
def test_a_node_that_joins_gets_the_waiting_pod():
    term = {"labelSelector": {"matchLabels": {"alone": "yes"}}, "topologyKey": "kubernetes.io/hostname"}
    alone = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    change("modeldeployment/chat", {"pod": {"labels": {"alone": "yes"}, "affinity": alone}})
    ready()
    run("kill", "3")
    inside("kubectl", "delete", "node", THIRD)
    with steady_load(("own", "gateway")) as outcomes:
        change("modeldeployment/chat", {"replicas": 2})
        eventually(lambda: status("modeldeployments")["reason"] == "Unschedulable", 60)
        spread()
    assert set(outcomes) == {"whole"}


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize("fault", [("link", "3", "down"), ("kill", "3")], ids=["cut off", "killed"])
def test_a_lost_nodes_replica_comes_back_elsewhere(fault):
    spread()
    inside("kubectl", "label", "node", "sandbox", "pool=models")
    with steady_load(("gateway", "gateway")) as outcomes:
        run(*fault)
        eventually(lambda: places() == [("sandbox", True), (SECOND, False)], 300)
        ready()
    # Each client may have had one stream on that node.
    assert outcomes.total() - outcomes["whole"] <= 2
    assert not any(one.startswith("short") for one in outcomes)
