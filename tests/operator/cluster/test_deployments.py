import pytest

from hack.processes import eventually
from tests.support.project import ended, spec_of

pytestmark = pytest.mark.apiserver

RESTARTING = {"waiting": {"reason": "CrashLoopBackOff"}}


def test_a_deployment_may_come_before_its_import(project):
    project.add_deployment()
    waiting = project.wait_for("modeldeployments", "chat", "ImportMissing")
    assert waiting["url"] == f"http://chat.{project.namespace}.svc"
    project.imported()
    pod = project.start_server()

    status = project.wait_for("modeldeployments", "chat", "Serving")
    assert (status["phase"], status["url"], status["readyReplicas"]) == ("Ready", waiting["url"], 1)
    assert status["config"]["maxTotalTokens"] == 4096
    assert project.routed_to() == pod["metadata"]["labels"]["modelyard.dev/workload"] == status["workload"]
    assert pod["spec"]["automountServiceAccountToken"] is pod["spec"]["enableServiceLinks"] is False


def test_kubectl_scale_changes_the_pods_and_not_the_workload(project):
    project.imported()
    workload = project.serving()["workload"]
    project.kubectl("scale", "modeldeployment/chat", "--replicas=2")
    project.start_server()
    assert project.wait_for("modeldeployments", "chat", "Serving")["readyReplicas"] == 2
    project.kubectl("scale", "modeldeployment/chat", "--replicas=0")
    project.wait_for("modeldeployments", "chat", "ScaledToZero")
    assert project.get("deployments", workload)["spec"]["replicas"] == 0


def test_twins_share_a_workload_that_outlives_either(project):
    project.imported()
    workload = project.serving()["workload"]
    project.add_deployment("twin", config={"dtype": "auto", "maxTotalTokens": 4096})
    assert project.wait_for("modeldeployments", "twin", "Serving")["workload"] == workload
    uid = project.get("deployments", workload)["metadata"]["uid"]

    project.delete("modeldeployments", "chat")
    eventually(lambda: len(project.get("deployments", workload)["metadata"]["ownerReferences"]) == 1)
    assert project.get("deployments", workload)["metadata"]["uid"] == uid


@pytest.mark.parametrize(
    ("state", "last_state", "reason", "words"),
    [
        (RESTARTING, ended(1, {"failure": {"reason": "LoadFailed", "message": "No."}}), "LoadFailed", "No."),
        (RESTARTING, ended(137, reason="OOMKilled"), "OutOfMemory", "requirements.memory"),
        (RESTARTING, ended(139), "Crashed", "139"),
        ({"waiting": {"reason": "ImagePullBackOff", "message": "denied"}}, None, "ImageNotPulled", "denied"),
    ],
)
def test_a_change_that_cannot_start_leaves_the_old_workload_serving(
    project, state, last_state, reason, words
):
    project.imported()
    old = project.serving()["workload"]
    project.patch("modeldeployments", "chat", {"spec": {"config": {"dtype": "float16"}}})
    project.report(project.new_pod(""), "Pending", state, last_state)

    status = project.wait_for("modeldeployments", "chat", reason)
    assert words in status["message"]
    assert {one["type"]: one["status"] for one in status["conditions"]} == {
        "Ready": "False",
        "Available": "True",
        "Stalled": "True",
    }
    assert (project.routed_to(), status["config"]["dtype"]) == (old, "auto")

    project.patch("modeldeployments", "chat", {"spec": {"config": None}})
    project.wait_for("modeldeployments", "chat", "Serving")
    eventually(lambda: project.names("deployments") == [old])


@pytest.mark.parametrize("name", ["7b.chat", ".".join(["x" * 63] * 4)[:253]])
def test_any_valid_name_gets_a_url(project, name):
    project.imported(name)
    status = project.serving(name, modelRef=name)
    assert status["url"] == f"http://{project.names('services')[0]}.{project.namespace}.svc"


def test_someone_elses_service_is_left_alone(project):
    theirs = project.create("services", {"metadata": {"name": "chat"}, "spec": {"ports": [{"port": 5432}]}})
    project.add_deployment()
    assert "url" not in project.wait_for("modeldeployments", "chat", "NameTaken")
    assert project.get("services", "chat") == theirs
    project.delete("services", "chat")
    project.wait_for("modeldeployments", "chat", "ImportMissing")


def test_a_quota_is_quoted(project):
    project.imported()
    project.add_quota({"limits.memory": "1Gi"})
    project.add_deployment()
    assert "exceeded quota: tight" in project.wait_for("modeldeployments", "chat", "QuotaExceeded")["message"]


def test_with_no_gpu_the_model_runs_on_the_cpu_and_stays_there(project, add_node):
    project.imported()
    project.add_deployment()
    pod = project.start_server()
    assert "nvidia.com/gpu" not in pod["spec"]["containers"][0]["resources"]["limits"]
    assert spec_of(pod)["accelerator"] == "cpu"

    add_node("late", gpus=1)
    project.kubectl("scale", "modeldeployment/chat", "--replicas=2")
    project.start_server()
    assert project.wait_for("modeldeployments", "chat", "Serving")["message"] == "Serving from 2 CPU pods."


def test_vllm_gets_its_own_image_and_alone_compiles_for_several_gpus(project, add_node):
    add_node("pair", gpus=2)
    project.imported(requirements={"gpus": 2})
    project.add_deployment(config={"compile": True})
    assert "engine to vllm" in project.wait_for("modeldeployments", "chat", "UnsupportedConfig")["message"]

    project.patch("modeldeployments", "chat", {"spec": {"config": {"engine": "vllm"}}})
    pod = project.start_server()
    [container] = pod["spec"]["containers"]
    assert (container["image"], container["resources"]["limits"]["nvidia.com/gpu"]) == (
        "modelyard-vllm:0.1.0",
        "2",
    )
    assert "/dev/shm" in [mount["mountPath"] for mount in container["volumeMounts"]]
    assert spec_of(pod)["gpus"] == 2
    project.wait_for("modeldeployments", "chat", "Serving")

    project.patch("modelimports", "model", {"spec": {"config": {"quantization": "int8"}}})
    status = project.wait_for("modeldeployments", "chat", "UnsupportedConfig")
    assert ("does not quantize" in status["message"], status["readyReplicas"]) == (True, 1)
