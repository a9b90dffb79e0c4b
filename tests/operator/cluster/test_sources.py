"""Hosted models, and apps in images of one's own."""

import pytest

from tests.support.project import spec_of

pytestmark = pytest.mark.apiserver

GEMINI = {
    "provider": "gemini",
    "model": "gemini-2.5-flash-image",
    "apiKeySecretRef": {"name": "keys", "key": "google"},
}


def test_a_hosted_model_gets_a_small_cpu_pod_with_its_key_and_no_job(project, add_node):
    add_node("with-a-gpu", gpus=1)
    project.add_import(source={"hosted": GEMINI})
    assert project.wait_for("modelimports", "model", "Imported")["task"] == "text2image"
    project.add_deployment()
    pod = project.start_server()
    assert project.wait_for("modeldeployments", "chat", "Serving")["requirements"] == {
        "gpus": 0,
        "memory": "1Gi",
        "cpu": "100m",
    }
    [secret] = [volume["secret"] for volume in pod["spec"]["volumes"] if "secret" in volume]
    assert (secret["secretName"], secret["items"]) == ("keys", [{"key": "google", "path": "key"}])
    assert project.names("jobs") == project.names("persistentvolumeclaims") == []

    project.patch("modeldeployments", "chat", {"spec": {"config": {"quantization": "int8"}}})
    assert (
        "this one is hosted" in project.wait_for("modeldeployments", "chat", "UnsupportedConfig")["message"]
    )


def test_an_image_runs_only_if_the_chart_allows_it(project):
    project.add_import(app="mine:App", image="example.com/other/app:1")
    assert (
        "example.com/other/app:1" in project.wait_for("modelimports", "model", "ImageNotAllowed")["message"]
    )
    assert project.names("jobs") == []

    project.patch("modelimports", "model", {"spec": {"image": "example.com/ml/app:1"}})
    pods = [
        project.finish(step, task="image2mesh", minimumVramBytes=12 * 2**30)
        for step in ("inspect", "download")
    ]
    assert project.wait_for("modelimports", "model", "Imported")["requirements"]["vram"] == "12Gi"
    project.add_deployment(config={"options": {"rings": 3}})
    pods.append(project.start_server())
    assert {(pod["spec"]["containers"][0]["image"], spec_of(pod)["app"]) for pod in pods} == {
        ("example.com/ml/app:1", "mine:App")
    }
    assert project.wait_for("modeldeployments", "chat", "Serving")["config"]["options"] == {"rings": 3}
