"""Changes, with and without a GPU to spare."""

import pytest

from hack.processes import eventually
from tests.support.project import ended

pytestmark = pytest.mark.apiserver

RESTARTING = {"waiting": {"reason": "CrashLoopBackOff"}}
FULL_GPU = ended(1, {"failure": {"reason": "GpuOutOfMemory", "message": "The GPU is full."}})


def change(project, name="chat", dtype="float16", **more):
    project.patch("modeldeployments", name, {"spec": {"config": {"dtype": dtype}, **more}})


def replicas(project, workload):
    return project.get("deployments", workload)["spec"]["replicas"]


@pytest.fixture
def on_one_gpu(project, add_node):
    add_node(project.namespace, gpus=1, vram=24)
    project.imported()
    return project.serving()["workload"]


def test_with_one_gpu_a_pod_that_fails_is_replaced_by_the_old_one_also_after_a_restart(
    project, on_one_gpu, operator
):
    change(project)
    failing = project.new_pod("")
    operator.kill()
    project.report(failing, "Running", RESTARTING, FULL_GPU)
    operator.start()
    assert project.start_server()["metadata"]["labels"]["modelyard.dev/workload"] == on_one_gpu
    eventually(lambda: "previous workload still serves" in project.kubectl("get", "modeldeployments").stdout)
    status = project.wait_for("modeldeployments", "chat", "GpuOutOfMemory")
    assert ("rolled back" in status["message"], project.routed_to()) == (True, on_one_gpu)
    assert len(project.list("pods", "modelyard.dev/workload")) == 1

    change(project, dtype="bfloat16")
    project.start_server()
    assert project.wait_for("modeldeployments", "chat", "Serving")["config"]["dtype"] == "bfloat16"


def test_the_old_pod_comes_back_if_its_gpu_was_not_all_that_was_missing(project, on_one_gpu):
    change(project, requirements={"cpu": 2000})
    eventually(lambda: replicas(project, on_one_gpu) == 0)
    assert "rolled back" in project.wait_for("modeldeployments", "chat", "Unschedulable")["message"]
    assert project.start_server()["metadata"]["labels"]["modelyard.dev/workload"] == on_one_gpu


def test_a_quota_of_one_gpu_does_not_deadlock_a_rollout(project, add_node):
    add_node("plenty", gpus=8)
    project.imported()
    old = project.serving()["workload"]
    project.add_quota({"requests.nvidia.com/gpu": "1"})
    change(project)
    project.start_server()
    assert project.wait_for("modeldeployments", "chat", "Serving")["workload"] != old
