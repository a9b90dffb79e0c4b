import pytest

from hack.processes import eventually
from modelyard_serving.importer import progress
from modelyard_serving.importer.progress import Meter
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


def test_an_unreachable_hub_is_tried_again(project):
    project.add_import()
    fail(project, "inspect", 1, "HubUnreachable", "Cannot read acme/chat.")
    assert project.wait_for("modelimports", "model", "HubUnreachable")["phase"] == "Importing"
    project.finish("inspect")
    project.wait_for("modelimports", "model", "Downloading")


def test_a_job_that_is_deleted_midway_comes_back(project):
    project.add_import()
    [before] = eventually(lambda: project.list("jobs"))
    project.delete("jobs", before["metadata"]["name"])
    eventually(
        lambda: [job for job in project.list("jobs") if job["metadata"]["uid"] != before["metadata"]["uid"]]
    )


def test_a_deleted_claim_is_downloaded_again_at_the_same_commit(project):
    project.imported()
    project.delete("persistentvolumeclaims", project.names("persistentvolumeclaims")[0])
    project.wait_for("modelimports", "model", "Downloading")
    assert spec_of(project.finish("download"))["huggingFace"]["revision"] == FACTS["revision"]
    project.wait_for("modelimports", "model", "Imported")


def test_a_mistyped_source_loses_no_files(project):
    project.imported()
    claims = project.names("persistentvolumeclaims")
    project.patch("modelimports", "model", {"spec": {"source": {"huggingFace": {"repo": "acme/typo"}}}})
    fail(project, "inspect", 3, "RepoNotFound", "No such repo.")
    project.wait_for("modelimports", "model", "RepoNotFound")
    project.patch("modelimports", "model", {"spec": {"source": {"huggingFace": {"repo": "acme/chat"}}}})
    project.wait_for("modelimports", "model", "Imported")
    assert project.names("persistentvolumeclaims") == claims


def test_a_new_revision_is_imported_beside_the_old_files_which_go_last(project):
    project.imported()
    old = project.serving()["workload"]
    [old_claim] = project.names("persistentvolumeclaims")
    project.patch("modelimports", "model", {"spec": {"source": {"huggingFace": {"revision": "v2"}}}})
    project.finish("inspect", revision="b" * 40)
    project.finish("download", revision="b" * 40)
    project.wait_for("modeldeployments", "chat", "Loading")
    assert project.routed_to() == old
    assert old_claim in project.names("persistentvolumeclaims")

    assert spec_of(project.start_server())["revision"] == "b" * 40
    eventually(lambda: old_claim not in project.names("persistentvolumeclaims"))
    assert project.names("deployments") == [project.routed_to()] != [old]


def test_a_storage_class_that_does_not_exist_is_diagnosed(project):
    project.add_import(storage={"storageClassName": "absent"})
    project.finish("inspect")
    assert "storageClassName" in project.wait_for("modelimports", "model", "ClaimNotBound")["message"]


def test_a_volume_is_served_in_place_and_read_only(project):
    project.add_claim("mine", "ReadWriteMany")
    project.add_import(source={"volume": {"claimName": "mine", "path": "../$(HOME)/a b"}})
    project.finish("inspect", revision=None)
    project.add_deployment()
    pod = project.start_server()

    # The kubelet turns $$ back into $.
    assert spec_of(pod)["folder"] == "/mnt/model/$$(HOME)/a b"
    assert pod["spec"]["volumes"][1]["persistentVolumeClaim"] == {"claimName": "mine", "readOnly": True}
    assert "fsGroup" not in pod["spec"]["securityContext"]
    assert project.names("persistentvolumeclaims") == ["mine"]


def test_a_corrected_secret_is_noticed_by_a_pod_and_the_import_goes_on(project):
    token = {"name": "hub", "key": "token"}
    project.add_import(source={"huggingFace": {"repo": "acme/chat", "tokenSecretRef": token}})
    refused = {
        "failure": {"reason": "AccessDenied", "message": "Wrong token."},
        "secretFingerprint": "abc123",
    }
    project.report(project.new_pod("inspect"), "Failed", ended(3, refused))
    waiter = project.new_pod("secret")
    assert spec_of(waiter) == {"secretFolder": "/mnt/model-secret", "fingerprint": "abc123"}
    assert waiter["spec"]["volumes"][1]["secret"]["secretName"] == "hub"
    assert project.wait_for("modelimports", "model", "AccessDenied")["phase"] == "Failed"

    project.report(waiter, "Succeeded", ended(0))
    project.finish("inspect")
    project.finish("download")
    before = project.wait_for("modelimports", "model", "Imported")
    assert not [name for name in project.names("jobs") if "secret" in name]

    other = {"huggingFace": {"tokenSecretRef": {"name": "another"}}}
    project.patch("modelimports", "model", {"spec": {"source": other}})
    assert project.wait_for("modelimports", "model", "Imported")["inspection"] == before["inspection"]


def test_progress_and_a_stall_show_in_kubectl_get(project):
    project.add_import()
    project.finish("inspect")
    pod, meter = project.new_pod("download"), Meter()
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


def test_a_full_disk_is_not_retried_and_a_larger_size_recovers(project):
    project.add_import(storage={"size": "500Mi"})
    project.finish("inspect")
    fail(project, "download", 3, "DiskFull", "Raise storage.size.")
    project.wait_for("modelimports", "model", "DiskFull")
    project.patch("modelimports", "model", {"spec": {"storage": {"size": "5Gi"}}})
    project.finish("download")
    project.wait_for("modelimports", "model", "Imported")
    eventually(lambda: len(project.list("persistentvolumeclaims")) == 1)


@pytest.mark.parametrize("limit", [{"limits.memory": "1Gi"}, {"requests.storage": "1Gi"}])
def test_a_quota_that_stops_the_job_or_the_claim_is_quoted(project, limit):
    project.add_quota(limit)
    project.add_import()
    if "requests.storage" in limit:
        project.finish("inspect")
    assert next(iter(limit)) in project.wait_for("modelimports", "model", "QuotaExceeded")["message"]


def test_a_model_that_needs_its_own_code_is_refused_before_the_download(project):
    project.add_import()
    project.finish("inspect", needsRemoteCode=True)
    message = project.wait_for("modelimports", "model", "RemoteCodeNeeded")["message"]
    assert ("config.trustRemoteCode" in message, "serving.allowRemoteCode" in message) == (True, True)
    assert project.names("persistentvolumeclaims") == []


def test_s3_is_pinned_to_what_was_inspected_and_gets_only_its_keys(project):
    project.add_import(source={"s3": {"uri": "s3://models/chat", "credentialsSecretRef": {"name": "aws"}}})
    project.finish("inspect")
    pod = project.finish("download")
    assert (spec_of(pod)["s3"]["uri"], spec_of(pod)["revision"]) == ("s3://models/chat", FACTS["revision"])
    assert [item["key"][:4] for item in pod["spec"]["volumes"][2]["secret"]["items"]] == ["AWS_"] * 3
