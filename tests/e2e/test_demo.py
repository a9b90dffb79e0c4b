"""The demo's path on the sandbox cluster: real images, a real kubelet and a real model."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.support import tiny_models
from tests.support.machine import ROOT, SMOLLM, eventually, install
from tests.support.project import resource

pytestmark = [pytest.mark.e2e, pytest.mark.timeout(1200)]

SANDBOX = ROOT / "hack/sandbox"


def inside(*command, stdin=None):
    done = subprocess.run(
        [SANDBOX, "exec", "--", *command], input=stdin, capture_output=True, text=True, cwd=ROOT
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def kubectl(*arguments, stdin=None):
    return inside("kubectl", "--namespace", "strict", *arguments, stdin=stdin)


def ask(name):
    url = kubectl("get", "modeldeployment", name, "-o=jsonpath={.status.url}")
    # A Service's rules reach the node a moment after its pod is ready.
    eventually(lambda: subprocess.call([SANDBOX, "exec", "--", sys.executable, "-c", PROBE, url]) == 0)
    return inside(sys.executable, "examples/stream_chat.py", url, "What is the capital of France?")


FETCH = (
    "import sys, urllib.request as web;"
    "print(web.urlopen(sys.argv[1], sys.stdin.buffer.read() or None).read().decode())"
)
PROBE = "import sys, urllib.request; urllib.request.urlopen(sys.argv[1] + '/readyz', timeout=5)"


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


@pytest.fixture(scope="module")
def sandbox():
    install("node")
    was_running = subprocess.call([SANDBOX, "status"]) == 0
    try:
        subprocess.run([SANDBOX, "up"], check=True)
        kubectl("create", "namespace", "strict")
        kubectl("label", "namespace", "strict", "pod-security.kubernetes.io/enforce=restricted")
        yield
        # Pods first: a namespace that still has one is looked at again only after half its grace period.
        kubectl("delete", "modelyard", "--all")
        eventually(lambda: not kubectl("get", "pods", "-o", "name"), 120)
        kubectl("delete", "namespace", "strict", "--timeout=120s")
    finally:
        if not was_running:
            subprocess.run([SANDBOX, "down"], check=True)


def test_a_missing_repo_shows_in_kubectl_get(sandbox):
    typo = resource("ModelImport", "typo", {"source": {"huggingFace": {"repo": "acme/no-such-model"}}})
    kubectl("apply", "-f", "-", stdin=json.dumps(typo))
    eventually(lambda: "The hub has no public repo acme/no-such-model" in kubectl("get", "modelyard"), 120)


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
        kubectl("delete", "-f", "examples/chat.yaml")
        children = ("get", "all,pvc", "-l", "modelyard.dev/model=smollm", "-o", "name")
        eventually(lambda: not kubectl(*children), 120)
    finally:
        offer("0")


@pytest.fixture
def adapter_repo(smollm):
    """An adapter in the hub cache, where the sandbox's mirror finds it."""
    repo = smollm.parents[2] / "models--modelyard-tests--lora"
    tiny_models.save_adapter(tiny_models.reference(smollm), repo / "snapshots" / ("a" * 40))
    (repo / "refs").mkdir(exist_ok=True)
    (repo / "refs/main").write_text("a" * 40)
    yield "modelyard-tests/lora"
    shutil.rmtree(repo)


def post(url, **body):
    return json.loads(inside(sys.executable, "-c", FETCH, url, stdin=json.dumps(body)))


def test_compiling_adapters_and_guides_work_in_the_image_and_no_request_waits(sandbox, adapter_repo):
    def info():
        return json.loads(inside(sys.executable, "-c", FETCH, "http://fast.strict.svc/info", stdin=""))

    documents = [
        resource("ModelImport", "small", {"source": {"huggingFace": {"repo": SMOLLM}}}),
        resource("ModelImport", "lora", {"source": {"huggingFace": {"repo": adapter_repo}}}),
        resource(
            "ModelDeployment",
            "fast",
            {
                "modelRef": "small",
                "config": {"compile": True},
                "adapters": [{"name": "noisy", "modelRef": "lora"}],
            },
        ),
    ]
    kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, documents)))
    kubectl("wait", "--for=condition=Ready", "modeldeployment/fast", "--timeout=300s")
    assert "Paris" in ask("fast")
    assert (info()["compile"], info()["cpu_kernels"]) == ("compiling", True)
    eventually(lambda: time.sleep(5) or info()["compile"] != "compiling", 600)
    assert "Paris" in ask("fast")
    options = {"prompt": "The capital of France is", "guided_choice": [" Paris"], "return_token_ids": True}
    base, noisy = (
        post("http://fast.strict.svc/v1/completions", model=name, **options)["choices"][0]
        for name in ("small", "noisy")
    )
    assert base["text"] == noisy["text"] == " Paris"
    assert base["cumulative_logprob"] > noisy["cumulative_logprob"] + 1
    assert info()["compile"] == "ready"
