import pytest

from hack.processes import eventually

pytestmark = pytest.mark.apiserver


def test_a_deployment_may_come_before_its_import(project):
    project.add_deployment()
    waiting = project.wait_for("modeldeployments", "chat", "ImportMissing")
    assert waiting["url"] == f"http://chat.{project.namespace}.svc"
    project.imported()
    pod = project.start_server()

    status = project.wait_for("modeldeployments", "chat", "Serving")
    assert (status["phase"], status["url"], status["readyReplicas"]) == ("Ready", waiting["url"], 1)
    assert status["config"]["maxTotalTokens"] == 16384
    assert project.routed_to() == pod["metadata"]["labels"]["modelyard.dev/workload"] == status["workload"]
    assert pod["spec"]["automountServiceAccountToken"] is pod["spec"]["enableServiceLinks"] is False


def test_two_deployments_share_a_workload_that_outlives_either(project):
    project.imported()
    workload = project.serving()["workload"]
    project.add_deployment("same", config={"dtype": "auto", "maxTotalTokens": 16384})
    assert project.wait_for("modeldeployments", "same", "Serving")["workload"] == workload
    uid = project.get("deployments", workload)["metadata"]["uid"]

    project.delete("modeldeployments", "chat")
    eventually(lambda: len(project.get("deployments", workload)["metadata"]["ownerReferences"]) == 1)
    assert project.get("deployments", workload)["metadata"]["uid"] == uid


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


def test_a_quota_on_cpu_limits_is_met_by_the_field_that_status_names(project):
    def says(reason, words):
        eventually(lambda: words in project.wait_for("modeldeployments", "chat", reason)["message"])

    project.add_quota({"limits.cpu": "3"})
    project.add_import()
    project.add_deployment()
    says("Rejected", "Set requirements.cpuLimit.")
    project.patch("modeldeployments", "chat", {"spec": {"requirements": {"cpuLimit": 1}}})
    pods = [project.finish("inspect"), project.finish("download"), project.start_server()]
    assert [one["spec"]["containers"][0]["resources"]["limits"]["cpu"] for one in pods] == ["1"] * 3
    project.wait_for("modeldeployments", "chat", "Serving")
    project.patch("modeldeployments", "chat", {"spec": {"requirements": {"cpuLimit": 4}}})
    says("QuotaExceeded", "lower replicas or requirements.cpuLimit.")
