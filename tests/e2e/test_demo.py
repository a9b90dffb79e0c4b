"""The demo's path on the sandbox cluster: real images, a real kubelet and a real model."""

import json
import os
import subprocess

import pytest

from hack.processes import eventually
from tests.support.machine import ROOT, install
from tests.support.project import resource
from tests.support.sandbox import SANDBOX, ask, kubectl

pytestmark = [pytest.mark.e2e, pytest.mark.timeout(1200)]


def test_the_demo_streams_an_answer_and_leaves_the_machine_as_it_was():
    install("node")
    was_running = subprocess.call([SANDBOX, "status"]) == 0
    done = subprocess.run(
        ["make", "demo"], cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == 0, done.stdout
    listing, answer = done.stdout.split("==> kubectl get modelyard")[1].split("==> A pod asks")
    assert listing.count(" Ready ") == 2
    assert "Paris" in answer
    assert "finish_reason" in answer
    assert (subprocess.call([SANDBOX, "status"]) == 0) == was_running


def test_with_no_conda_the_demo_says_so_and_serves_locally(tmp_path):
    for folder in reversed(os.get_exec_path()):
        for program in (ROOT / folder).glob("*"):
            if program.name not in ("micromamba", "mamba", "conda"):
                (tmp_path / program.name).unlink(missing_ok=True)
                (tmp_path / program.name).symlink_to(program)
    variables = os.environ | {"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / ".cache")}
    done = subprocess.run([ROOT / "hack/demo"], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "cannot start here: it needs" in done.stdout
    assert "Paris" in done.stdout


def test_a_missing_repo_shows_in_kubectl_get(sandbox):
    typo = resource("ModelImport", "typo", {"source": {"huggingFace": {"repo": "acme/no-such-model"}}})
    kubectl("apply", "-f", "-", stdin=json.dumps(typo))
    eventually(lambda: "The hub has no public repo acme/no-such-model" in kubectl("get", "modelyard"), 120)
    kubectl("delete", "modelimport/typo", "--cascade=foreground")


def test_on_a_node_that_offers_a_gpu_the_pod_takes_it_and_deletion_cleans_up(sandbox):
    def offer(count):
        capacity = {
            "status": {"capacity": {"nvidia.com/gpu": count}, "allocatable": {"nvidia.com/gpu": count}}
        }
        kubectl("patch", "node", "sandbox", "--subresource=status", "-p", json.dumps(capacity))

    offer("1")
    try:
        kubectl("apply", "-f", "examples/chat.yaml")
        kubectl("wait", "--for=condition=Ready", "modeldeployment/chat", "--timeout=300s")
        assert '"nvidia.com/gpu":"1"' in kubectl("get", "deployments", "-o=jsonpath={..resources.limits}")
        assert "Paris" in ask("chat")
        # The GPU is made up.
        said = kubectl("get", "modeldeployment/chat")
        assert ("Serving from 1 CPU pod." in said, "needs NVIDIA driver 580" in said) == (True, True)
        kubectl("delete", "-f", "examples/chat.yaml")
        children = ("get", "all,pvc", "-l", "modelyard.dev/model=smollm", "-o", "name")
        eventually(lambda: not kubectl(*children), 120)
    finally:
        offer("0")
