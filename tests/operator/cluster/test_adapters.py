import pytest

from modelyard.quantities import parse_size
from tests.support.project import ended, spec_of

pytestmark = pytest.mark.apiserver


def import_adapter(project, name):
    project.add_import(name)
    for step in ("inspect", "download"):
        project.finish(step, task="adapter", parameters=200_000_000)
    return project.wait_for("modelimports", name, "Imported")


def use(project, **adapters):
    listed = [{"name": name, "modelRef": model} for name, model in adapters.items()]
    project.patch("modeldeployments", "chat", {"spec": {"adapters": listed}})


def test_adapters_are_mounted_beside_the_model_and_one_that_does_not_fit_shows_in_status(project):
    project.imported()
    before = project.serving()
    use(project, law="legal", again="legal")
    status = project.wait_for("modeldeployments", "chat", "ImportMissing")
    assert ("called legal" in status["message"], status["workload"]) == (True, before["workload"])

    assert "requirements" not in import_adapter(project, "legal")
    pod = project.new_pod("model-")
    [claim] = [name for name in project.names("persistentvolumeclaims") if name.startswith("legal")]
    [volume] = [
        one
        for one in pod["spec"]["volumes"]
        if one.get("persistentVolumeClaim") == {"claimName": claim, "readOnly": True}
    ]
    [mount] = [
        one["mountPath"]
        for one in pod["spec"]["containers"][0]["volumeMounts"]
        if one["name"] == volume["name"]
    ]
    assert spec_of(pod)["adapters"] == [
        {"name": name, "folder": f"{mount}/model"} for name in ("again", "law")
    ]

    failure = {"reason": "AdapterMismatch", "message": "The adapter law does not fit the model."}
    project.report(
        pod, "Running", {"waiting": {"reason": "CrashLoopBackOff"}}, ended(1, {"failure": failure})
    )
    status = project.wait_for("modeldeployments", "chat", "AdapterMismatch")
    assert status["message"] == f"{failure['message']} The previous workload still serves."
    assert parse_size(status["requirements"]["memory"]) > parse_size(before["requirements"]["memory"])


def test_a_model_and_an_adapter_cannot_take_each_others_place(project):
    project.imported()
    import_adapter(project, "legal")
    project.add_deployment(modelRef="legal")
    assert (
        "List it under adapters"
        in project.wait_for("modeldeployments", "chat", "UnsupportedModel")["message"]
    )
    project.patch("modeldeployments", "chat", {"spec": {"modelRef": "model"}})
    use(project, law="model")
    assert "is a whole model" in project.wait_for("modeldeployments", "chat", "AdapterMismatch")["message"]
