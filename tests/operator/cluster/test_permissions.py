"""What someone who may only create the two resources cannot have."""

import json

import pytest

from modelyard import ModelImport
from modelyard_operator.plan.permissions import forbidden_source
from modelyard_operator.settings import Settings

KEY = {"name": "database", "key": "password"}
HOSTILE = "$(MODELYARD_REPORT);`id`'\"$HOME"


def hosted(url):
    return {"hosted": {"provider": "anthropic", "model": "claude", "apiKeySecretRef": KEY, "baseURL": url}}


@pytest.mark.parametrize(
    ("url", "is_allowed"),
    [
        ("https://proxy.example.com/claude", True),
        ("https://PROXY.example.com:443", True),
        ("https://a.b.example.org/", True),
        ("http://[::1]:9000", True),
        ("http://proxy.example.com", False),
        ("https://proxy.example.com:8443", False),
        ("https://proxy.example.com.example.net", False),
        ("https://example.net/.example.org", False),
        ("https://example.net\\.example.org", False),
        ("https://example.net%2f.example.org", False),
        ("https://example.net\uff0f.example.org", False),
        ("https://notexample.org", False),
    ],
)
def test_an_endpoint_is_matched_by_its_scheme_host_and_port(url, is_allowed):
    allowed = ("https://proxy.example.com/", "https://*.example.org", "http://[::1]:9000")
    model = ModelImport(metadata={"name": "a"}, spec={"source": hosted(url)})
    assert (
        forbidden_source(model, Settings(serving_image="a", allowed_endpoints=allowed)) is None
    ) == is_allowed


@pytest.mark.apiserver
def test_no_secret_goes_to_an_unlisted_host(project):
    store = {"uri": "s3://a/b", "endpoint": "https://example.net", "credentialsSecretRef": KEY}
    project.add_import(source=hosted("https://example.net/v1"))
    project.add_import("stored", source={"s3": store})
    project.add_deployment()
    for plural, name in [("modeldeployments", "chat"), ("modelimports", "stored")]:
        message = project.wait_for(plural, name, "NotAllowed")["message"]
        assert "serving.allowedEndpoints has no entry for https://example.net." in message
    assert project.names("jobs") + project.names("deployments") == []


@pytest.mark.apiserver
def test_an_unlisted_pod_setting_is_refused_and_the_old_pod_serves_on(project):
    project.imported()
    workload = project.serving(pod={"env": [{"name": "OMP_NUM_THREADS", "value": "2"}]})["workload"]
    for pod, words in [
        (
            {"env": [{"name": "HTTPS_PROXY", "value": "http://example.net"}]},
            "allowedEnv has no entry for HTTPS_PROXY",
        ),
        ({"env": None, "priorityClassName": "system-node-critical"}, "allowedSystemPriorities"),
        (
            {"priorityClassName": None, "annotations": {"vault.example.net/inject": "true"}},
            "allowedAnnotations",
        ),
    ]:
        project.patch("modeldeployments", "chat", {"spec": {"pod": pod}})
        assert words in project.wait_for("modeldeployments", "chat", "NotAllowed")["message"]
        assert (project.routed_to(), project.names("deployments")) == (workload, [workload])


@pytest.mark.apiserver
def test_a_resources_text_reaches_no_shell_and_stays_in_its_volume(project):
    project.add_claim("mine", "ReadWriteMany")
    project.add_import(source={"volume": {"claimName": "mine", "path": f"../../callers/{HOSTILE}"}})
    project.add_deployment(config={"chatTemplate": HOSTILE}, apiKeySecretRef=KEY)
    for pod in (project.finish("inspect"), project.start_server()):
        [container] = pod["spec"]["containers"]
        assert (container["command"][:2], len(container["command"]), "args" in container) == (
            ["python", "-m"],
            3,
            False,
        )
        variables = {one["name"]: one["value"] for one in container["env"]}
        # The kubelet makes one dollar sign of two, and expands only what a single one begins.
        assert "$" not in variables["MODELYARD_SPEC"].replace("$$", "")
        assert (
            json.loads(variables["MODELYARD_SPEC"].replace("$$", "$"))["folder"]
            == f"/mnt/model/callers/{HOSTILE}"
        )
        assert (variables["MODELYARD_VOLUMES"], pod["spec"]["automountServiceAccountToken"]) == (
            "/mnt/model",
            False,
        )
