"""The SDK and the CLI from outside the cluster, and the SDK from a pod."""

import json
import sys

import pytest

from hack.processes import eventually
from tests.support.machine import SMOLLM
from tests.support.manual import blocks
from tests.support.sandbox import inside
from tests.support.server import MODELYARD

pytestmark = [pytest.mark.e2e, pytest.mark.timeout(1200)]

QUESTION = "What is the capital of France?"
FROM_A_POD = f"""
import modelyard
client = modelyard.Cluster().deploy({SMOLLM!r}).wait().client()
print(client.url, client.reply({QUESTION!r}, temperature=0))
"""


@pytest.fixture(scope="module")
def kubectl(sandbox):
    """In the namespace that the manual's programs get."""
    yield lambda *arguments, **options: inside("kubectl", *arguments, **options)
    inside("kubectl", "delete", "modelyard,pods,secrets,rolebindings", "--all", "--now")


def test_the_manuals_programs_for_a_cluster_run(kubectl):
    # The tutorial's program needs its earlier steps, so test_guides.py runs it.
    programs = [text for page, text in blocks("python") if "Cluster(" in text and page != "tutorial.md"]
    printed = [inside(sys.executable, "-c", text) for text in programs]
    assert "Paris" in "".join(printed)


def test_a_pod_needs_no_kubeconfig_and_goes_straight_to_the_service(kubectl):
    image = kubectl("get", "deployment", "modelyard-operator", "-n", "modelyard", "-o=jsonpath={..image}")
    kubectl("create", "rolebinding", "notebook", "--clusterrole=edit", "--serviceaccount=default:default")
    kubectl("run", "notebook", f"--image={image}", "--command", "--", "sleep", "600")
    kubectl("wait", "--for=condition=Ready", "pod/notebook")
    printed = kubectl("exec", "--stdin", "notebook", "--", "python", "-", stdin=FROM_A_POD)
    assert (".default.svc " in printed, "Paris" in printed) == (True, True)


def test_the_cli_chats_and_reads_the_logs(kubectl):
    name = json.loads(inside(MODELYARD, "deploy", SMOLLM, "-o=json"))["metadata"]["name"]
    assert "Paris" in inside(MODELYARD, "chat", name, QUESTION, "--temperature=0")
    assert '"route":"/complete","status":200' in inside(MODELYARD, "logs", name, "--tail=1")


@pytest.mark.long
def test_the_cli_wakes_a_model_that_wants_a_key(kubectl):
    kubectl("create", "secret", "generic", "callers", "--from-literal=keys=sesame")
    settings = (
        "autoscaling.minReplicas=0",
        "autoscaling.idleSeconds=5",
        "apiKeySecretRef.name=callers",
        "apiKeySecretRef.key=keys",
    )
    assert (
        inside(MODELYARD, "deploy", SMOLLM, "--name=chat", *(f"--set={one}" for one in settings))
        == "http://chat.default.svc\n"
    )
    eventually(lambda: "Sleeping" in inside(MODELYARD, "status", "chat"), 60)
    assert "Paris" in inside(MODELYARD, "chat", "chat", QUESTION, "--temperature=0", "--api-key=sesame")
    assert '"route":"/complete","status":200' in inside(MODELYARD, "logs", "chat", "--follow")
    checks = json.loads(inside(MODELYARD, "doctor", "-o=json"))["checks"]
    assert [one["check"] for one in checks if one["state"] != "ok"] == ["GPU nodes"]
