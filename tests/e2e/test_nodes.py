"""Real nodes, with volumes that belong to one of them, under streaming load."""

import json
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from hack.processes import eventually
from tests.support import tiny_models
from tests.support.faults import IMPATIENT, SECOND, THIRD, join, run
from tests.support.journeys import apply, change, ready, status, steady_load, upgrade
from tests.support.machine import ROOT, install
from tests.support.sandbox import SANDBOX, inside, kubectl, request, url_of

pytestmark = [
    pytest.mark.e2e,
    pytest.mark.long,
    pytest.mark.timeout(1500),
    pytest.mark.usefixtures("three_nodes"),
]

POD = {"nodeSelector": {"pool": "models"}, "tolerations": IMPATIENT}
APART = {"labelSelector": {"matchLabels": {"alone": "yes"}}, "topologyKey": "kubernetes.io/hostname"}
ALONE = {
    "labels": {"alone": "yes"},
    "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [APART]}},
}
# The serving image with vLLM's CPU build, which takes torch from there.
VLLM_IMAGE = """
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
USER 0
RUN python3 -m venv --without-pip /opt/vllm \\
 && echo /opt/venv/lib/python3.11/site-packages >/opt/vllm/lib/python3.11/site-packages/serving.pth
COPY libnuma.so.1 /usr/lib
COPY packages /opt/vllm/lib/python3.11/site-packages
ENV MODELYARD_VLLM_PYTHON=/opt/vllm/bin/python VLLM_CPU_OMP_THREADS_BIND=nobind OMP_NUM_THREADS=1
USER 65532:65532
"""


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
    change("modeldeployment/chat", {"pod": ALONE})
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


def build_vllm_image():
    install("vllm")
    [packages] = ROOT.glob(".sandbox/vllm/lib/*/site-packages")
    with TemporaryDirectory(dir=ROOT / ".sandbox") as context:
        left_out = shutil.ignore_patterns("torch-*", "triton-*")
        shutil.copytree(packages, Path(context, "packages"), ignore=left_out, copy_function=os.link)
        for name in ("torch", "triton"):
            shutil.rmtree(Path(context, "packages", name))
        shutil.copy(next(Path("/usr/lib").glob("*/libnuma.so.1")), context)
        Path(context, "Dockerfile").write_text(VLLM_IMAGE)
        return subprocess.check_output([SANDBOX, "build", "vllm-cpu", context], text=True).split()[-1]


@pytest.mark.usefixtures("model")
def test_two_ranks_of_vllm_on_two_nodes_answer_as_transformers_does(tiny_llama):
    join(THIRD)
    repository, tag = build_vllm_image().split(":")
    upgrade(f"serving.vllmImage.repository={repository},serving.vllmImage.tag={tag}")
    try:
        spec = {"config": {"dtype": "float32"}, "requirements": {"nodesPerReplica": 2}, "pod": ALONE}
        change("modeldeployment/chat", spec)
        kubectl("wait", "--for=condition=Ready", "modeldeployment/chat", "--timeout=600s")
        nodes = kubectl("get", "pods", "-l", "alone=yes", "-o=jsonpath={..nodeName}").split()
        body = {"prompt": [5, 6, 7], "max_tokens": 8, "temperature": 0, "ignore_eos": True}
        [choice] = request(f"{url_of('chat')}/v1/completions", return_token_ids=True, **body)["choices"]
        assert (sorted(nodes), status("modeldeployments")["config"]["engine"]) == ([SECOND, THIRD], "vllm")
        assert [choice["token_ids"]] == tiny_models.greedy(tiny_llama, [body["prompt"]], 8)
        with steady_load(("own", "gateway")) as outcomes:
            eventually(lambda: outcomes.total() > 10, 120)
        assert set(outcomes) == {"whole"}
        change("modeldeployment/chat", {"replicas": 0})
    finally:
        upgrade("serving.vllmImage.repository=")
