import pytest

from hack.processes import eventually
from modelyard_serving.importer import progress
from modelyard_serving.importer.progress import ProgressMeter
from tests.support.project import FACTS, ended, spec_of

pytestmark = pytest.mark.apiserver


def fail(project, step, code, reason, message):
    project.report(
        project.new_pod(step), "Failed", ended(code, {"failure": {"reason": reason, "message": message}})
    )


def test_an_import_is_inspected_and_then_downloaded_at_that_commit(project):
    project.add_import()
    project.wait_for("modelimports", "model", "Inspecting")
    assert project.list("persistentvolumeclaims") == []
    project.finish("inspect")
    download = project.finish("download")

    status = project.wait_for("modelimports", "model", "Imported")
    assert spec_of(download)["huggingFace"] == {"repo": "acme/chat", "revision": FACTS["revision"]}
    assert download["spec"]["containers"][0]["resources"]["limits"] == {"memory": "2Gi"}
    assert (status["phase"], status["task"], status["size"]) == ("Ready", "text2text", "954Mi")
    assert (status["revision"], status["parameters"]) == (FACTS["revision"], FACTS["parameters"])
    assert status["requirements"]["gpus"] == 1
    [claim] = project.list("persistentvolumeclaims")
    assert claim["spec"]["resources"]["requests"]["storage"] == "2Gi"

    def reasons():
        return {
            one["reason"] for one in project.list("events") if one["involvedObject"]["kind"] == "ModelImport"
        }

    eventually(lambda: reasons() == {"Inspecting", "Downloading", "Imported"})


def test_a_missing_repo_shows_in_words_is_not_retried_and_can_be_corrected(project):
    project.add_import()
    project.add_deployment()
    fail(project, "inspect", 3, "RepoNotFound", "The hub has no public repo acme/chat.")

    assert project.wait_for("modelimports", "model", "RepoNotFound")["phase"] == "Failed"
    project.wait_for("modeldeployments", "chat", "RepoNotFound")
    assert project.kubectl("get", "modelyard").stdout.count("The hub has no public repo acme/chat.") == 2
    eventually(lambda: "PodFailurePolicy" in str(project.list("jobs")[0]["status"]))
    assert len(project.list("pods")) == 1

    project.patch("modelimports", "model", {"spec": {"source": {"huggingFace": {"repo": "acme/right"}}}})
    assert spec_of(project.finish("inspect"))["huggingFace"]["repo"] == "acme/right"
    project.finish("download")
    project.wait_for("modelimports", "model", "Imported")


def test_progress_and_a_stall_show_in_kubectl_get(project):
    project.add_import()
    project.finish("inspect")
    pod, meter = project.new_pod("download"), ProgressMeter()
    progress.serve(meter, pod["spec"]["containers"][0]["ports"][0]["containerPort"])
    meter.advance("weights", FACTS["totalBytes"] * 425 // 1000)
    project.report(pod, "Running", {"running": {}}, podIP="127.0.0.1")
    eventually(lambda: " 42% " in project.kubectl("get", "modelimports").stdout)

    meter.pause("weights", "It sent nothing.", 0)
    assert (
        project.wait_for("modelimports", "model", "HubUnreachable")["message"]
        == "It sent nothing. Trying again."
    )
    meter.advance("weights", FACTS["totalBytes"])
    assert project.wait_for("modelimports", "model", "Downloading")["progress"] == "99%"
    project.report(pod, "Succeeded", ended(0, {"facts": FACTS}))
    assert project.wait_for("modelimports", "model", "Imported")["progress"] == "100%"


@pytest.mark.parametrize("limit", [{"limits.memory": "1Gi"}, {"requests.storage": "1Gi"}])
def test_a_quota_that_stops_the_job_or_the_pvc_is_quoted(project, limit):
    project.add_quota(limit)
    project.add_import()
    if "requests.storage" in limit:
        project.finish("inspect")
    assert next(iter(limit)) in project.wait_for("modelimports", "model", "QuotaExceeded")["message"]
