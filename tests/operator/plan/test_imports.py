import pytest

from modelyard_common.labels import FINALIZER
from modelyard_operator.observed.kinds import Kind
from tests.support.project import FACTS, ended, spec_of
from tests.support.scenario import HUB, RESTARTING, Scenario, container_of, failure, order_of

TOKEN = {"huggingFace": {"repo": "acme/chat", "tokenSecretRef": {"name": "hub", "key": "token"}}}
GEMINI = {
    "provider": "gemini",
    "model": "gemini-3.1-flash-image",
    "apiKeySecretRef": {"name": "keys", "key": "google"},
}


def steps(scenario):
    return sorted(name.split("-")[1] for name in scenario.names(Kind.JOB))


@pytest.mark.parametrize(
    ("spec", "facts", "reason", "words", "jobs", "claims"),
    [
        ({}, {}, "Imported", "in place", ["download", "inspect"], 1),
        ({"storage": {"perPod": True}}, {}, "Imported", "Each pod fetches", ["inspect"], 0),
        ({"source": {"hosted": GEMINI}}, {}, "Imported", "no files", [], 0),
        ({"source": {"volume": {"claimName": "mine"}}}, {}, "ClaimNotBound", "called mine", [], 0),
        ({"image": "example.com/other/app:1"}, {}, "ImageNotAllowed", "example.com/other/app:1", [], 0),
        (
            {},
            {"needsRemoteCode": True},
            "RemoteCodeNeeded",
            "trustRemoteCode, and the chart's",
            ["inspect"],
            0,
        ),
    ],
)
def test_an_import_runs_only_the_steps_that_it_needs(spec, facts, reason, words, jobs, claims):
    scenario = Scenario().imported(facts=facts, **spec)
    scenario.says(reason, words, "model")
    assert (steps(scenario), len(scenario.names(Kind.CLAIM))) == (jobs, claims)


@pytest.mark.parametrize(
    ("step", "reason", "phase", "repeated_as"),
    [
        ("inspect", "RepoNotFound", "Failed", "RepoNotFound"),
        ("inspect", "HubUnreachable", "Importing", "HubUnreachable"),
        ("download", "DiskFull", "Failed", "DiskFull"),
        ("download", None, "Importing", "WaitingForImport"),
    ],
)
def test_a_deployment_repeats_what_holds_up_its_import(step, reason, phase, repeated_as):
    scenario = Scenario().add_import().add_deployment()
    if step == "download":
        scenario.finish("inspect")
    if reason:
        scenario.fail(step, reason)
    own = scenario.status("model")
    assert own["phase"] == phase
    assert scenario.says(repeated_as)["message"] == f"ModelImport model: {own['message']}"


@pytest.mark.parametrize(
    ("out_of_retries", "edit", "is_retried"),
    [
        (False, {}, False),
        (True, {}, True),
        (False, {"storage": {"size": "5Gi"}}, True),
    ],
)
def test_a_failed_download_is_tried_again_only_if_that_can_help(out_of_retries, edit, is_retried):
    scenario = Scenario().add_import(storage={"size": "500Mi"})
    scenario.finish("inspect")
    scenario.fail("download", "DiskFull")
    if out_of_retries:
        [job] = [name for name in scenario.names(Kind.JOB) if "download" in name]
        end = {
            "type": "Failed",
            "status": "True",
            "reason": "BackoffLimitExceeded",
            "lastTransitionTime": "2030-01-01",
        }
        scenario.change(Kind.JOB, job, {"status": {"conditions": [end]}})
    scenario.edit_import(**edit)
    assert len(scenario.new_pods("download")) == is_retried


def test_a_job_that_is_deleted_midway_comes_back():
    scenario = Scenario().add_import()
    [before] = scenario.store.all(Kind.JOB)
    [after] = scenario.delete(Kind.JOB, before["metadata"]["name"]).store.all(Kind.JOB)
    assert after["metadata"]["uid"] != before["metadata"]["uid"]


def test_a_deleted_pvc_is_downloaded_again_at_the_same_commit():
    scenario = Scenario().imported()
    scenario.delete(Kind.CLAIM, *scenario.names(Kind.CLAIM)).says("Downloading", name="model")
    assert spec_of(scenario.finish("download"))["huggingFace"]["revision"] == FACTS["revision"]
    scenario.says("Imported", name="model")


def test_a_mistyped_source_loses_no_files():
    scenario = Scenario().imported()
    claims = scenario.store.all(Kind.CLAIM)
    scenario.edit_import(source={"huggingFace": {"repo": "acme/typo"}}).fail("inspect", "RepoNotFound")
    scenario.edit_import(source=HUB).says("Imported", name="model")
    assert scenario.store.all(Kind.CLAIM) == claims


def test_a_corrected_secret_is_noticed_by_a_pod_and_another_secret_changes_nothing():
    scenario = Scenario().add_import(source=TOKEN)
    scenario.fail("inspect", "AccessDenied", secretFingerprint="abc123")
    waiter = scenario.new_pod("secret")
    assert spec_of(waiter) == {"secretFolder": "/mnt/model-secret", "fingerprint": "abc123"}
    assert waiter["spec"]["volumes"][1]["secret"]["secretName"] == "hub"
    assert scenario.says("AccessDenied", name="model")["phase"] == "Failed"

    scenario.report(waiter, ended(0), phase="Succeeded")
    scenario.finish("inspect")
    scenario.finish("download")
    before = scenario.says("Imported", name="model")["inspection"]
    scenario.edit_import(source={"huggingFace": {"tokenSecretRef": {"name": "another"}}})
    assert (scenario.says("Imported", name="model")["inspection"], steps(scenario)) == (
        before,
        ["download", "inspect"],
    )


def test_s3_is_pinned_to_what_was_inspected_and_gets_only_its_keys():
    scenario = Scenario().add_import(
        source={"s3": {"uri": "s3://models/chat", "credentialsSecretRef": {"name": "aws"}}}
    )
    scenario.finish("inspect")
    pod = scenario.finish("download")
    assert (spec_of(pod)["s3"]["uri"], spec_of(pod)["revision"]) == ("s3://models/chat", FACTS["revision"])
    assert [item["key"][:4] for item in pod["spec"]["volumes"][2]["secret"]["items"]] == ["AWS_"] * 3


def test_a_volume_is_served_in_place_and_read_only():
    scenario = Scenario().add_claim("mine", "ReadWriteMany")
    [pod] = (
        scenario.imported(source={"volume": {"claimName": "mine", "path": "../$(HOME)/a b"}})
        .serving()
        .servers()
    )
    # The kubelet turns $$ back into $.
    assert spec_of(pod)["folder"] == "/mnt/model/$$(HOME)/a b"
    assert pod["spec"]["volumes"][1]["persistentVolumeClaim"] == {"claimName": "mine", "readOnly": True}
    assert ("fsGroup" in pod["spec"]["securityContext"], scenario.names(Kind.CLAIM)) == (False, ["mine"])


def test_with_per_pod_each_pod_fetches_the_pinned_commit():
    scenario = Scenario().imported(storage={"perPod": True}).add_deployment()
    pod = scenario.new_pod()
    [fetcher], server = pod["spec"]["initContainers"], container_of(pod)
    order = order_of(fetcher)
    assert (order["huggingFace"]["revision"], order["destination"]) == (FACTS["revision"], "/mnt/model")
    assert {"name": "model", "mountPath": "/mnt/model", "readOnly": True} in server["volumeMounts"]
    assert server["resources"]["requests"]["ephemeral-storage"] == "1049Mi"
    assert "podAffinity" not in pod["spec"]["affinity"]
    scenario.report(pod, RESTARTING, failure("DiskFull", "No room.", 3), container=fetcher["name"])
    assert scenario.says("DiskFull")["message"] == "No room."


def test_a_hosted_model_gets_a_small_cpu_pod_with_its_key():
    scenario = Scenario(gpus=1).imported(source={"hosted": GEMINI}).serving()
    assert scenario.status("model")["task"] == "text2image"
    assert scenario.says("Serving")["requirements"] == {"gpus": 0, "memory": "1Gi", "cpu": "100m"}
    [secret] = [one["secret"] for one in scenario.servers()[0]["spec"]["volumes"] if "secret" in one]
    assert (secret["secretName"], secret["items"]) == ("keys", [{"key": "google", "path": "key"}])
    scenario.edit(config={"quantization": "int8"}).says("UnsupportedConfig", "this one is hosted")


def test_an_allowed_image_runs_every_step():
    scenario = Scenario(allowed_images=["example.com/ml/*"]).add_import(
        app="mine:App", image="example.com/ml/app:1"
    )
    pods = [
        scenario.finish(step, task="image2mesh", minimumVramBytes=12 * 2**30)
        for step in ("inspect", "download")
    ]
    pods += scenario.serving(config={"options": {"rings": 3}}).servers()
    assert {(container_of(pod)["image"], spec_of(pod)["app"]) for pod in pods} == {
        ("example.com/ml/app:1", "mine:App")
    }
    assert scenario.status("model")["requirements"]["vram"] == "12Gi"
    assert scenario.status()["config"]["options"] == {"rings": 3}


@pytest.mark.parametrize(("config", "stays"), [({}, True), ({"trustRemoteCode": True}, False)])
def test_a_deleted_import_stays_only_while_a_workload_runs_it(config, stays):
    scenario = Scenario().serving(config=config).delete(Kind.IMPORT, "model")
    assert [one["metadata"]["finalizers"] for one in scenario.store.all(Kind.IMPORT)] == [[FINALIZER]] * stays
    scenario.says("Serving" if stays else "ImportMissing")
    assert len(scenario.names(Kind.CLAIM)) == stays


def test_in_a_namespace_that_is_being_deleted_the_pods_stop_at_once_and_nothing_is_made():
    scenario = Scenario().serving().add_import("other")
    scenario.store.objects[Kind.NAMESPACE, "test", "test"]["metadata"]["finalizers"] = ["kubernetes"]
    scenario.delete(Kind.NAMESPACE, "test").delete(Kind.SERVICE, "chat")
    assert [scenario.names(kind) for kind in (Kind.POD, Kind.WORKLOAD, Kind.JOB, Kind.SERVICE)] == [[]] * 4
    assert scenario.store.find(Kind.IMPORT, "model")["metadata"]["finalizers"] == []
