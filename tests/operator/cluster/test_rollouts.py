"""Changes, with and without a GPU to spare."""

import json

import pytest

from hack.processes import eventually
from tests.support.project import ended, spec_of

pytestmark = pytest.mark.apiserver

RESTARTING = {"waiting": {"reason": "CrashLoopBackOff"}}
FULL_CARD = ended(1, {"failure": {"reason": "GpuOutOfMemory", "message": "The card is full."}})


def change(project, name="chat", dtype="float16", **more):
    project.patch("modeldeployments", name, {"spec": {"config": {"dtype": dtype}, **more}})


def replicas(project, workload):
    return project.get("deployments", workload)["spec"]["replicas"]


@pytest.fixture
def on_one_gpu(project, add_node):
    add_node(project.namespace, gpus=1, card=24)
    project.imported()
    return project.serving()["workload"]


def test_with_one_gpu_the_rollout_completes(project, on_one_gpu):
    change(project)
    pod = project.new_pod("")
    assert (spec_of(pod)["config"]["dtype"], replicas(project, on_one_gpu)) == ("float16", 0)
    assert "no GPU to spare" in project.wait_for("modeldeployments", "chat", "Loading")["message"]
    project.start_server()
    new = project.wait_for("modeldeployments", "chat", "Serving")["workload"]
    eventually(lambda: project.names("deployments") == [new] != [on_one_gpu])
    assert "modelyard.dev/handover" not in project.get("deployments", new)["metadata"]["annotations"]


def test_with_one_gpu_a_pod_that_fails_is_replaced_by_the_old_one_also_after_a_restart(
    project, on_one_gpu, operator
):
    change(project)
    failing = project.new_pod("")
    operator.kill()
    project.report(failing, "Running", RESTARTING, FULL_CARD)
    operator.start()
    assert project.start_server()["metadata"]["labels"]["modelyard.dev/workload"] == on_one_gpu
    eventually(lambda: "previous workload still serves" in project.kubectl("get", "modeldeployments").stdout)
    status = project.wait_for("modeldeployments", "chat", "GpuOutOfMemory")
    assert ("rolled back" in status["message"], project.routed_to()) == (True, on_one_gpu)
    assert len(project.list("pods", "modelyard.dev/workload")) == 1

    change(project, dtype="bfloat16")
    project.start_server()
    assert project.wait_for("modeldeployments", "chat", "Serving")["config"]["dtype"] == "bfloat16"


def test_undoing_a_change_midway_brings_the_old_pod_back(project, on_one_gpu):
    change(project)
    project.new_pod("")
    project.patch("modeldeployments", "chat", {"spec": {"config": None}})
    eventually(lambda: project.names("deployments") == [on_one_gpu])
    project.report(project.new_pod(on_one_gpu), "Running", {"running": {}}, ready=True)
    assert project.wait_for("modeldeployments", "chat", "Serving")["workload"] == on_one_gpu


@pytest.mark.parametrize(
    ("more", "reason"),
    [({"requirements": {"gpus": 2}}, "NoGpuNode"), ({"requirements": {"vram": "40Gi"}}, "GpuTooSmall")],
)
def test_the_old_pod_stays_if_its_gpu_would_not_be_enough(project, on_one_gpu, more, reason):
    change(project, **more)
    assert project.wait_for("modeldeployments", "chat", reason)["readyReplicas"] == 1
    assert replicas(project, on_one_gpu) == 1


def test_the_old_pod_comes_back_if_its_gpu_was_not_all_that_was_missing(project, on_one_gpu):
    change(project, requirements={"cpu": 2000})
    eventually(lambda: replicas(project, on_one_gpu) == 0)
    assert "rolled back" in project.wait_for("modeldeployments", "chat", "Unschedulable")["message"]
    assert project.start_server()["metadata"]["labels"]["modelyard.dev/workload"] == on_one_gpu


def test_a_twin_never_loses_its_gpu(project, on_one_gpu):
    project.add_deployment("twin")
    before = project.wait_for("modeldeployments", "twin", "Serving")
    change(project)
    project.wait_for("modeldeployments", "chat", "Unschedulable")
    assert (replicas(project, on_one_gpu), project.wait_for("modeldeployments", "twin", "Serving")) == (
        1,
        before,
    )


def test_on_full_gpus_replicas_give_way_one_by_one_and_the_url_always_has_a_pod(project, add_node):
    add_node("four", gpus=4)
    project.imported()
    project.add_deployment(replicas=4)
    for _ in range(4):
        project.start_server()
    old = project.wait_for("modeldeployments", "chat", "Serving")["workload"]
    change(project)
    for left in (3, 2):
        project.new_pod("")
        assert (replicas(project, old), project.routed_to()) == (left, old)
        project.start_server()
    eventually(lambda: project.routed_to() != old)
    for _ in range(2):
        project.start_server()
    assert project.wait_for("modeldeployments", "chat", "Serving")["readyReplicas"] == 4


def test_a_quota_of_one_gpu_does_not_deadlock_a_rollout(project, add_node):
    add_node("plenty", gpus=8)
    project.imported()
    old = project.serving()["workload"]
    project.add_quota({"requests.nvidia.com/gpu": "1"})
    change(project)
    project.start_server()
    assert project.wait_for("modeldeployments", "chat", "Serving")["workload"] != old


def test_while_a_change_fails_the_old_workload_still_follows_kubectl_scale(project):
    project.imported()
    old = project.serving()["workload"]
    change(project)
    project.report(project.new_pod(""), "Running", RESTARTING, FULL_CARD)
    project.wait_for("modeldeployments", "chat", "GpuOutOfMemory")
    project.kubectl("scale", "modeldeployment/chat", "--replicas=3")
    eventually(lambda: replicas(project, old) == 3)


def test_twins_part_and_meet_again_without_touching_the_shared_pod(project):
    project.imported()
    shared = project.serving()
    spelt_out = {
        "config": {"cacheTokens": 16384, "imageHosts": [], "options": {}},
        "pod": {"labels": {}, "env": []},
    }
    project.add_deployment("twin", accelerator="cpu", requirements={"cpu": "0.25"}, adapters=[], **spelt_out)
    assert project.wait_for("modeldeployments", "twin", "Serving")["workload"] == shared["workload"]
    [pod] = project.list("pods", "modelyard.dev/workload")

    change(project, "twin")
    own = project.start_server()
    assert project.wait_for("modeldeployments", "twin", "Serving")["url"] != shared["url"]
    assert own["spec"]["volumes"] == pod["spec"]["volumes"]
    change(project, "twin", "auto")
    eventually(lambda: project.list("pods", "modelyard.dev/workload") == [pod])
    assert project.wait_for("modeldeployments", "chat", "Serving") == shared


def test_a_pod_that_never_gets_ready_gives_the_gpu_back(project, on_one_gpu):
    change(project)
    new = project.new_pod("")["metadata"]["labels"]["modelyard.dev/workload"]
    eventually(lambda: "cleared" in str(project.get("deployments", new)["metadata"]["annotations"]))
    long_ago = json.dumps({"keeps": 0, "ready": 0, "since": "2020-01-01T00:00:00Z"})
    project.patch("deployments", new, {"metadata": {"annotations": {"modelyard.dev/handover": long_ago}}})
    project.wait_for("modeldeployments", "chat", "RolloutTimedOut")
    eventually(lambda: (replicas(project, new), replicas(project, on_one_gpu)) == (0, 1))
