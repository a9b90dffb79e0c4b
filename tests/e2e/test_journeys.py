"""Changes under load, imports that go wrong, and uninstalling: with real pods and a real kubelet."""

import json
import shutil
import subprocess
import time
from functools import partial
from pathlib import Path

import httpx2
import pytest
from huggingface_hub import constants

from hack.processes import eventually
from tests.support.hub import hub_over
from tests.support.journeys import (
    apply,
    change,
    generates,
    model_pods,
    reaches,
    ready,
    status,
    steady_load,
    upgrade,
)
from tests.support.machine import install
from tests.support.s3 import KEY, s3_server, upload
from tests.support.sandbox import NODE, SANDBOX, in_its_network, inside, kubectl, url_of

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(1200)]


@pytest.fixture
def tiny(sandbox, publish, tiny_llama):
    """A repo with the branches main, v2 and broken, the last with weights that its config does not fit."""

    def save_broken(folder):
        config = shutil.copytree(tiny_llama, folder) / "config.json"
        config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 3}))

    publish("tiny", save_broken, "broken")
    publish("tiny", partial(shutil.copytree, tiny_llama), "v2")
    yield publish("tiny", partial(shutil.copytree, tiny_llama))
    kubectl("delete", "modelyard,secrets", "--all")


def test_no_change_loses_a_request(tiny):
    apply({"huggingFace": {"repo": tiny}})
    workloads = [ready()]
    with steady_load() as outcomes:
        change("modeldeployment/chat", {"config": {"maxTotalTokens": 2000}})
        workloads.append(ready())
        change("modelimport/tiny", {"source": {"huggingFace": {"revision": "broken"}}})
        failed = reaches("modeldeployments", "LoadFailed")
        assert ("model.layers.2" in failed["message"], failed["workload"]) == (True, workloads[-1])
        change("modelimport/tiny", {"source": {"huggingFace": {"revision": "v2"}}})
        workloads.append(ready())
        for replicas in (2, 1):
            kubectl("scale", "modeldeployment/chat", f"--replicas={replicas}")
            ready()
            model_pods(replicas)
        upgrade("serving.image.pullPolicy=Never")
        eventually(lambda: status("modeldeployments")["workload"] != workloads[-1], 240)
        workloads.append(ready())
        model_pods(1)
    assert (list(outcomes), len(set(workloads))) == (["whole"], 4)
    assert len(kubectl("get", "pvc", "-o=name").split()) == 1


def test_on_a_single_gpu_a_change_completes_and_one_that_is_oom_killed_is_rolled_back(tiny):
    def offer(count):
        room = {"nvidia.com/gpu": count}
        kubectl(
            "patch",
            "node/sandbox",
            "--subresource=status",
            "-p",
            json.dumps({"status": {"capacity": room, "allocatable": room}}),
        )

    offer("1")
    try:
        apply({"huggingFace": {"repo": tiny}})
        first = ready()
        change("modeldeployment/chat", {"config": {"maxTotalTokens": 2000}})
        second = ready()
        change("modeldeployment/chat", {"requirements": {"memory": "150Mi"}})
        assert "limit of 150Mi" in reaches("modeldeployments", "OutOfMemory")["message"]
        kubectl("wait", "--for=condition=Available", "modeldeployment/chat", "--timeout=120s")
        assert status("modeldeployments")["workload"] == second != first
        assert generates()
    finally:
        offer("0")


def test_an_import_gets_past_a_missing_secret_a_bad_token_a_stall_and_a_kill(tiny, tiny_llama):
    def set_token(token):
        secret = {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": "hub"},
            "stringData": {"token": token},
        }
        eventually(lambda: "Running" in kubectl("get", "pods", "-o=jsonpath={..phase}"), 60)
        kubectl("apply", "-f", "-", stdin=json.dumps(secret))
        # A change to its pod makes the kubelet read the Secret now, and not within a minute.
        kubectl("annotate", "pods", "--all", "--overwrite", f"touched={time.time()}")

    with in_its_network(), hub_over(Path(constants.HF_HUB_CACHE), host=NODE) as hub:
        hub.gated, hub.tokens, hub.faults["model.safetensors"] = (
            True,
            {"member": True},
            ["stall", *[503] * 3, "stall"],
        )
        upgrade(f"huggingFace.endpoint={hub.url}")
        apply({"huggingFace": {"repo": tiny, "tokenSecretRef": {"name": "hub", "key": "token"}}})
        reaches("modelimports", "SecretMissing")
        set_token("expired")
        reaches("modeldeployments", "AccessDenied")
        set_token("member\n")
        assert 30 < int(reaches("modelimports", "HubUnreachable")["progress"].removesuffix("%")) < 99
        eventually(lambda: not hub.faults["model.safetensors"], 60)
        kubectl("delete", "pods", "--field-selector=status.phase=Running", "--now")
        ready()
        upgrade(f"huggingFace.endpoint=http://{NODE}:8080")
    starts = [start for name, start in hub.downloads if name == "model.safetensors"]
    assert (starts.count(0), hub.downloads.count(("tokenizer.json", 0))) == (1, 1)
    assert generates()
    assert "member" not in kubectl("get", "modelyard,events,jobs", "-o=yaml")


def test_each_pod_fetches_from_s3_and_wants_a_key(tiny, tiny_llama, tmp_path):
    kubectl(
        "create",
        "secret",
        "generic",
        "aws",
        *(f"--from-literal={name}={value}" for name, value in KEY.items()),
    )
    kubectl("create", "secret", "generic", "callers", "--from-literal=keys=sesame")
    # No route leads out of the sandbox's network.
    install("s3")
    with in_its_network(), s3_server(tmp_path, NODE) as store:
        upload(store, tiny_llama, "models", "tiny/")
        s3 = {
            "uri": "s3://models/tiny",
            "endpoint": store.meta.endpoint_url,
            "credentialsSecretRef": {"name": "aws"},
        }
        apply({"s3": s3}, {"perPod": True}, replicas=2, apiKeySecretRef={"name": "callers", "key": "keys"})
        ready()
        url_of("chat")
        address = kubectl("get", "service/chat", "-o=jsonpath={.spec.clusterIP}")
        ask = partial(
            httpx2.post,
            f"http://{address}/v1/completions",
            json={"prompt": "Hi", "temperature": 0},
            trust_env=False,
        )
        assert [ask(headers={"Authorization": f"Bearer {key}"}).status_code for key in ("x", "sesame")] == [
            401,
            200,
        ]
    assert kubectl("get", "pvc", "-o=name") == ""


def test_the_image_runs_as_any_user_and_a_model_outlives_the_chart(tiny):
    kubectl("create", "service", "clusterip", "modelyard", "--tcp=80")
    apply({"huggingFace": {"repo": tiny}})
    workload = ready()
    assert "MODELYARD_PORT" not in kubectl("exec", f"deployment/{workload}", "--", "env")
    kubectl("delete", "modelimport/tiny", "--wait=false")
    assert "chat" in reaches("modelimports", "InUse")["message"]
    try:
        inside("helm", "uninstall", "modelyard", "-n", "modelyard")
        assert kubectl("get", "modelimports", "-o=name") == ""
        stranger = {"template": {"spec": {"securityContext": {"runAsUser": 1000730000, "runAsGroup": 0}}}}
        change(f"deployment/{workload}", stranger)
        kubectl("rollout", "status", f"deployment/{workload}", "--timeout=200s")
        assert generates()
    finally:
        subprocess.run([SANDBOX, "up"], check=True)


def test_a_limit_reaches_a_running_pod_and_holds_for_its_caller_alone(sandbox, publish, tiny_llama):
    def answer(caller):
        body, key = {"prompt": "Hi", "max_tokens": 1}, {"X-Api-Key": f"key-of-{caller}"}
        with in_its_network():
            return httpx2.post(f"http://{address}/v1/completions", json=body, headers=key, trust_env=False)

    def pods():
        return kubectl("get", "pods", "-l", "modelyard.dev/workload", "-o=jsonpath={..containerID}")

    kubectl(
        "create",
        "secret",
        "generic",
        "callers",
        "--from-literal=ana=key-of-ana",
        "--from-literal=bo=key-of-bo",
    )
    source = {"huggingFace": {"repo": publish("tiny", partial(shutil.copytree, tiny_llama))}}
    apply(source, apiKeySecretRef={"name": "callers"}, limits={"callers": {"ana": {"requestsPerMinute": 1}}})
    try:
        ready()
        url_of("chat")
        address, before = kubectl("get", "service/chat", "-o=jsonpath={.spec.clusterIP}"), pods()
        assert [answer(one).status_code for one in ("ana", "ana", "bo", "bo", "cy")] == [
            200,
            429,
            200,
            200,
            401,
        ]
        change("modeldeployment/chat", {"limits": {"callers": {"ana": {"requestsPerMinute": 500}}}})
        eventually(lambda: answer("ana").headers["x-ratelimit-limit-requests"] == "500", 150)
        assert pods() == before
    finally:
        kubectl("delete", "modelyard,secrets", "--all")
