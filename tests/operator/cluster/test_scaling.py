"""Sleeping, waking and growing, with the operator's and the gateway's processes."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import pytest

from hack.processes import eventually
from tests.support.project import ended
from tests.support.toy_pod import ADDRESSES, toy_pod

pytestmark = pytest.mark.apiserver

CHAT = "/v1/chat/completions"
DOZY = {"minReplicas": 0, "idleSeconds": 1}


def pods(project):
    [workload] = project.list("deployments")
    return workload["spec"]["replicas"]


def wake_slices(project):
    return project.list("endpointslices", "endpointslice.kubernetes.io/managed-by=modelyard.dev")


@pytest.fixture
def asleep(project, gateway, start_toy):
    """Gives the address to which the model's own Service leads."""
    project.imported()
    project.add_deployment(autoscaling=DOZY)
    start_toy()
    status = project.wait_for("modeldeployments", "chat", "Sleeping")
    assert ({one["status"] for one in status["conditions"]}, pods(project)) == ({"True"}, 0)
    [found] = wake_slices(project)
    assert (
        found["metadata"]["labels"]["kubernetes.io/service-name"],
        found["endpoints"][0]["addresses"],
    ) == ("chat", ["192.0.2.10"])
    eventually(lambda: not project.list("pods", "modelyard.dev/workload"))
    return f"http://{gateway.host}:{found['ports'][0]['port']}"


@pytest.fixture
def callers():
    with ThreadPoolExecutor(70) as pool:
        yield pool


def test_every_wake_works_by_either_way_in_and_the_spec_is_never_written(
    project, asleep, http, start_toy, callers, gateway
):
    assert [http.get(f"{asleep}{path}").status_code for path in ("/healthz", "/readyz", "/metrics")] == [
        200
    ] * 3
    for url in (CHAT, f"{asleep}{CHAT}"):
        answers = [callers.submit(http.post, url, json={"model": "chat"}) for _ in range(20)]
        assert project.wait_for("modeldeployments", "chat", "Waking")["phase"] == "Ready"
        toy = start_toy()
        assert {one.result().json()["pod"] for one in answers} == {toy.spec.model}
        eventually(lambda: not wake_slices(project))
        project.wait_for("modeldeployments", "chat", "Sleeping")
        eventually(lambda: not project.list("pods", "modelyard.dev/workload"))
    assert project.get("modeldeployments", "chat")["metadata"]["generation"] == 1
    assert gateway.metric("cold_start_seconds_count", model_namespace=project.namespace) == 2


def test_a_held_request_does_not_wait_for_the_kubelets_probe(project, asleep, http, callers):
    answer = callers.submit(http.post, CHAT, json={"model": "chat"})
    project.report(project.new_pod(""), "Running", {"running": {}}, podIP=(address := next(ADDRESSES)))
    with toy_pod(address):
        assert answer.result().json()["pod"] == address


def test_an_idle_model_with_a_bad_change_keeps_the_workload_that_works(project, gateway, start_toy):
    project.imported()
    project.add_deployment()
    start_toy()
    old = project.wait_for("modeldeployments", "chat", "Serving")["workload"]
    project.patch("modeldeployments", "chat", {"spec": {"autoscaling": DOZY, "config": {"dtype": "float16"}}})
    project.report(project.new_pod(""), "Running", {"waiting": {}}, ended(139))
    # A deployment with the old config goes to sleep only after the autoscaler has found both idle.
    project.add_deployment("witness", autoscaling=DOZY | {"idleSeconds": 3})
    project.wait_for("modeldeployments", "witness", "Sleeping")
    status = project.wait_for("modeldeployments", "chat", "Crashed")
    assert (status["workload"], status["readyReplicas"]) == (old, 1)


def test_raising_min_replicas_applies_at_once_also_with_no_autoscaler_running(project, asleep, operator):
    operator.kill()
    project.patch("modeldeployments", "chat", {"spec": {"autoscaling": {"minReplicas": 3}}})
    operator.start()
    assert project.wait_for("modeldeployments", "chat", "Loading")["desiredReplicas"] == pods(project) == 3
    eventually(lambda: not wake_slices(project))


def test_traffic_straight_to_a_pod_scales_up_and_after_a_restart_no_traffic_scales_down(
    project, gateway, start_toy, operator
):
    project.imported()
    project.add_deployment(
        autoscaling={"minReplicas": 0, "maxReplicas": 3, "targetConcurrency": 2, "idleSeconds": 3}
    )
    toy = start_toy()
    with (
        ExitStack() as streams,
        httpx2.Client(base_url=f"http://{toy.spec.model}:8000", trust_env=False) as direct,
    ):
        for _ in range(8):
            streams.enter_context(direct.stream("POST", CHAT, json={"stream": True}))
        eventually(lambda: pods(project) == 3)
        assert project.wait_for("modeldeployments", "chat", "Serving")["readyReplicas"] == 1
        operator.kill()
    operator.start()
    project.wait_for("modeldeployments", "chat", "Sleeping")
