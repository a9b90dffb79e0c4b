"""What a platform team does in its first hour, with real pods: keys, drains, rollbacks and deleting."""

import json
import shutil
import subprocess
import time
from functools import partial

import httpx2
import pytest

from hack.processes import eventually
from tests.support.journeys import (
    apply,
    change,
    gateway_url,
    generates,
    model_pods,
    reaches,
    ready,
    service_url,
    steady_load,
    upgrade,
)
from tests.support.openshift import FIRST_UID, restricted_profile
from tests.support.sandbox import SANDBOX, in_its_network, inside, kubectl, url_of
from tests.support.server import MODELYARD

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(1200)]

KEY = ("--set=apiKeySecretRef.name=door", "--set=apiKeySecretRef.key=keys")
modelyard = partial(inside, MODELYARD, "-n", "strict")


@pytest.fixture
def tiny(sandbox, publish, tiny_llama):
    yield publish("tiny", partial(shutil.copytree, tiny_llama))
    kubectl("delete", "modelyard", "--all")
    model_pods(0)


def answers(key=None):
    """The statuses at the model's own URL and at the gateway. None is no connection."""
    body, headers = {"model": "chat", "prompt": "Hi", "max_tokens": 1}, {"X-Api-Key": key} if key else {}

    def ask(url):
        try:
            with in_its_network():
                return httpx2.post(
                    f"{url}/v1/completions", json=body, headers=headers, trust_env=False, timeout=90
                ).status_code
        except httpx2.TransportError:
            return None

    return ask(service_url("chat")), ask(gateway_url())


def test_a_key_fails_closed_and_outlasts_a_redeploy(tiny):
    deploy = partial(modelyard, "deploy", tiny, "--name=chat")
    deploy()
    eventually(lambda: answers() == (200, 200))
    deploy(*KEY, "--no-wait")
    assert reaches("modeldeployments", "Loading")["message"].startswith(
        "The model still answers without a key."
    )
    assert "no longer leads" in reaches("modeldeployments", "SecretMissing")["message"]
    eventually(lambda: answers("made-up") == (None, 503))
    model_pods(1)

    kubectl("create", "secret", "generic", "door", "--from-literal=keys=sesame")
    reaches("modeldeployments", "Serving")
    deploy()
    eventually(lambda: answers("sesame") == (200, 200))
    assert (answers(), answers("made-up")) == ((401, 401), (401, 401))
    upgrade("serving.requireApiKey=true")
    try:
        deploy("--unset=apiKeySecretRef", "--no-wait")
        assert "requireApiKey" in reaches("modeldeployments", "NotAllowed")["message"]
        assert answers() == (401, 401)
    finally:
        upgrade("serving.requireApiKey=false")
    reaches("modeldeployments", "Serving")
    eventually(lambda: answers() == (200, 200))


def test_a_drain_keeps_one_of_two_replicas_and_status_names_the_cordon(tiny):
    apply({"huggingFace": {"repo": tiny}}, replicas=2)
    ready()
    drain = ("kubectl", "drain", "sandbox", "--pod-selector=modelyard.dev/workload", "--delete-emptydir-data")
    try:
        with steady_load(("own", "gateway")) as outcomes:
            done = subprocess.run([SANDBOX, "exec", *drain, "--timeout=30s"], capture_output=True, text=True)
        assert (list(outcomes), "disruption budget" in done.stderr) == (["whole"], True)
        assert "kubectl uncordon sandbox" in reaches("modeldeployments", "NodeCordoned")["message"]
        doctor = subprocess.run([SANDBOX, "exec", MODELYARD, "doctor"], capture_output=True, text=True)
        assert (doctor.returncode, "kubectl uncordon sandbox" in doctor.stdout) == (1, True)
        kubectl("scale", "modeldeployment/chat", "--replicas=1")
        inside(*drain, "--timeout=60s")
    finally:
        kubectl("uncordon", "sandbox")
    ready()


def test_a_rollback_loses_no_request_and_a_paused_model_resumes_for_the_next_one(tiny):
    apply({"huggingFace": {"repo": tiny}})
    first = ready()
    with steady_load(("own", "gateway")) as outcomes:
        change("modeldeployment/chat", {"config": {"maxTotalTokens": 200}})
        ready()
        change("modeldeployment/chat", {"requirements": {"memory": "150Mi"}})
        reaches("modeldeployments", "OutOfMemory")
        assert "config.maxTotalTokens: unset -> 200" in modelyard("history", "chat")
        for options in ([], ["--to=1"]):
            assert modelyard("rollback", "chat", *options) == "http://chat.strict.svc\n"
    assert (list(outcomes), ready()) == (["whole"], first)
    assert 'requirements.memory: unset -> "150Mi"' in kubectl("describe", "modeldeployment/chat")

    kubectl("scale", "modeldeployment/chat", "--replicas=0")
    model_pods(0)
    assert answers() == (None, 503)
    kubectl("scale", "modeldeployment/chat", "--replicas=1")
    assert answers()[1] == 200


def test_a_namespace_with_a_running_model_goes_without_waiting_out_the_grace_period(tiny):
    apply({"huggingFace": {"repo": tiny}})
    ready()
    url_of("chat")
    began = time.monotonic()
    try:
        # Kubernetes would look again after 151 s.
        kubectl("delete", "namespace", "strict", "--timeout=120s")
        print(f"Deleted in {time.monotonic() - began:.0f} s")
        assert "strict" not in kubectl("get", "namespaces")
    finally:
        kubectl("wait", "--for=delete", "namespace/strict", "--timeout=400s")
        kubectl("create", "namespace", "strict")
        kubectl("label", "namespace", "strict", "pod-security.kubernetes.io/enforce=restricted")


def test_under_openshifts_rules_a_model_imports_serves_sleeps_and_wakes(tiny, tmp_path):
    def restart_the_chart():
        inside("kubectl", "-n", "modelyard", "rollout", "restart", "deployments")
        inside("kubectl", "-n", "modelyard", "rollout", "status", "deployments", "--timeout=120s")

    with restricted_profile(tmp_path):
        apply({"huggingFace": {"repo": tiny}}, autoscaling={"minReplicas": 0, "idleSeconds": 20})
        assert "runAsUser" in reaches("modelimports", "Rejected")["message"]
        upgrade("openShift=true")
        try:
            restart_the_chart()
            workload = ready()
            for place in (
                ("-n", "strict", f"deployment/{workload}"),
                ("-n", "modelyard", "deployment/modelyard-operator"),
            ):
                assert inside("kubectl", "exec", *place, "--", "id", "-u") == f"{FIRST_UID}\n"
            reaches("modeldeployments", "Sleeping")
            model_pods(0)
            assert generates()
        finally:
            upgrade("openShift=false")
        # The rule that waking got past does hold without the chart's value.
        account = "--as=system:serviceaccount:modelyard:modelyard-operator"
        empty = {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "IPv4"}
        with pytest.raises(AssertionError, match="it needs endpointslices/restricted"):
            kubectl("create", account, "-f", "-", stdin=json.dumps(empty | {"metadata": {"name": "trial"}}))
