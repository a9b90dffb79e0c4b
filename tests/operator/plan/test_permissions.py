"""What someone who may only create the two resources cannot have."""

import json

import pytest

from modelyard import ModelImport
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.plan.permissions import forbidden_source
from modelyard_operator.settings import Settings
from tests.support.scenario import Scenario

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


@pytest.mark.parametrize(
    "source",
    [
        hosted("https://example.net/v1"),
        {"s3": {"uri": "s3://a/b", "endpoint": "https://example.net", "credentialsSecretRef": KEY}},
    ],
)
def test_no_secret_goes_to_an_unlisted_host(source):
    scenario = Scenario().add_import(source=source).add_deployment()
    for name in ("chat", "model"):
        scenario.says("NotAllowed", "serving.allowedEndpoints has no entry for https://example.net.", name)
    assert scenario.names(Kind.POD) == []


@pytest.mark.parametrize(
    ("pod", "words"),
    [
        (
            {"env": [{"name": "HTTPS_PROXY", "value": "http://example.net"}]},
            "allowedEnv has no entry for HTTPS_PROXY",
        ),
        ({"priorityClassName": "system-node-critical"}, "allowedSystemPriorities"),
        ({"annotations": {"vault.example.net/inject": "true"}}, "allowedAnnotations"),
    ],
)
def test_an_unlisted_pod_setting_is_refused_and_the_old_pod_serves_on(pod, words):
    scenario = Scenario(allowed_env=["OMP_*"], allowed_annotations=["example.com/*"])
    before = scenario.serving(pod={"env": [{"name": "OMP_NUM_THREADS", "value": "2"}]}).servers()
    scenario.edit(pod=pod).says("NotAllowed", words)
    assert scenario.servers() == before != []


def test_a_resources_text_reaches_no_shell_and_stays_in_its_volume():
    scenario = Scenario().add_claim("mine", "ReadWriteMany")
    scenario.add_import(source={"volume": {"claimName": "mine", "path": f"../../callers/{HOSTILE}"}})
    scenario.add_deployment(config={"chatTemplate": HOSTILE}, apiKeySecretRef=KEY)
    for pod in (scenario.finish("inspect"), scenario.start_pod()):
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


def test_a_registry_and_a_service_account_must_be_listed_and_only_the_importer_gets_the_account():
    scenario = Scenario().add_import(source={"oci": {"image": "example.net/ml/chat:1"}})
    scenario.says("NotAllowed", "allowedEndpoints has no entry for https://example.net.", "model")
    scenario = Scenario().add_import(source={"s3": {"uri": "s3://a/b", "serviceAccountName": "models"}})
    scenario.says("NotAllowed", "allowedServiceAccounts has no entry", "model")
    scenario.set_chart(allowed_service_accounts=("*/models",))
    assert scenario.new_pod()["spec"]["serviceAccountName"] == "models"
    scenario.finish("inspect")
    scenario.finish("download")
    scenario.add_deployment()
    assert "serviceAccountName" not in scenario.new_pod()["spec"]
