import json
import subprocess

import pytest
import yaml

from hack.control_plane import TOOLS
from hack.processes import eventually
from modelyard_common.waking import WAKE_PORTS
from modelyard_operator.settings import Settings
from tests.support.machine import ROOT

pytestmark = [pytest.mark.apiserver, pytest.mark.usefixtures("kubernetes_tools")]

CHART = ROOT / "helm/modelyard"
PEM = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"


def helm(*arguments):
    return subprocess.run([TOOLS / "helm", *arguments], capture_output=True, text=True)


def test_the_chart_passes_lint():
    done = helm("lint", "--strict", CHART)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "value", ["acelerator=gpu", "accelerator=tpu", "importer.memory=lots", "serving.image=x"]
)
def test_a_wrong_value_is_refused_by_name(value):
    done = helm("template", CHART, "--set", value)
    assert done.returncode != 0
    assert value.partition("=")[0].rpartition(".")[2] in done.stderr


def test_values_reach_the_operator(tmp_path):
    values = {
        "serving": {
            "image": {"repository": "example.com/serving", "tag": 20261225, "pullPolicy": "Always"},
            "requireApiKey": True,
        },
        "openShift": True,
        "imagePullSecrets": [{"name": "pull"}],
        "accelerator": "cpu",
        "gpuResource": "amd.com/gpu",
        "huggingFace": {"endpoint": "https://example.com/hub"},
        "importer": {"memory": "3Gi", "proxy": "http://proxy:3128", "noProxy": "s3", "caBundle": PEM},
    }
    (tmp_path / "values.yaml").write_text(json.dumps(values))
    rendered = helm(
        "template", CHART, "-f", tmp_path / "values.yaml", "--show-only", "templates/operator.yaml"
    )
    deployment = next(one for one in yaml.safe_load_all(rendered.stdout) if one["kind"] == "Deployment")
    variable = deployment["spec"]["template"]["spec"]["containers"][0]["env"][0]
    settings = Settings.model_validate_json(variable["value"])
    assert (settings.serving_image, settings.image_pull_policy) == ("example.com/serving:20261225", "Always")
    assert (settings.image_pull_secrets, settings.importer_memory) == (("pull",), "3Gi")
    assert (settings.accelerator, settings.gpu_resource) == ("cpu", "amd.com/gpu")
    assert (settings.require_api_key, settings.open_shift) == (True, True)
    assert settings.hub_endpoint == "https://example.com/hub"
    assert (settings.proxy, settings.no_proxy, settings.ca_bundle) == ("http://proxy:3128", "s3", PEM)
    assert (deployment["spec"]["replicas"], settings.allow_remote_code) == (2, False)


def test_the_optional_parts_are_valid_and_name_the_gateway(bare_cluster):
    options = (
        *(
            "gateway.ingress.enabled=true,gateway.ingress.host=models.example.com,gateway.ingress.tlsSecretName=tls",
        ),
        *("gateway.httpRoute.parentRefs[0].name=public", "networkPolicy.enabled=true"),
        *("networkPolicy.modelNamespaces={default}", "monitoring.podMonitor=true,monitoring.rules=true"),
        "monitoring.dashboard=true,crds.install=false",
    )
    rendered = helm("template", "yard", CHART, "--no-hooks", "--set", ",".join(options))
    documents = list(filter(None, yaml.safe_load_all(rendered.stdout)))
    by_kind = {one["kind"]: one for one in documents}
    assert by_kind["HTTPRoute"]["spec"]["rules"][0]["backendRefs"] == [{"name": "yard-gateway", "port": 8001}]
    assert {"name": "external", "port": 8001, "targetPort": "external"} in by_kind["Service"]["spec"]["ports"]
    [path] = by_kind["Ingress"]["spec"]["rules"][0]["http"]["paths"]
    assert path["backend"]["service"]["port"] == {"name": "external"}
    assert '"isolatedNamespaces":["default"]' in rendered.stdout.replace("\\", "")
    assert "{{ $labels.kind }}" in str(by_kind["PrometheusRule"]["spec"]["groups"])
    assert json.loads(by_kind["ConfigMap"]["data"]["modelyard.json"])["panels"]
    ranges = [
        port
        for one in documents
        if one["kind"] == "NetworkPolicy"
        for rule in one["spec"]["ingress"]
        for port in rule.get("ports", ())
        if "endPort" in port
    ]
    assert ranges == [{"port": WAKE_PORTS[0], "endPort": WAKE_PORTS[-1]}]
    built_in = [one for one in documents if one["kind"] not in ("HTTPRoute", "PodMonitor", "PrometheusRule")]
    applied = bare_cluster.run(
        "kubectl", "apply", "--dry-run=server", "-f", "-", stdin=yaml.safe_dump_all(built_in)
    )
    assert (applied.stdout.count("networkpolicy"), applied.stdout.count("ingress.")) == (4, 1)


def test_values_from_before_the_gateway_still_render():
    rendered = helm(
        "template", CHART, "--set", "gateway=null,networkPolicy=null,monitoring=null,operator.replicas=null"
    )
    assert (rendered.returncode, "modelyard_gateway" in rendered.stdout) == (0, False)


def test_the_chart_installs_upgrades_and_leaves_its_crds(bare_cluster):
    def kubectl(*arguments, **options):
        return bare_cluster.run("kubectl", "-n", "strict", *arguments, **options)

    kubectl("create", "namespace", "strict")
    kubectl("label", "namespace", "strict", "pod-security.kubernetes.io/enforce=restricted")
    # One was installed by hand, and one comes from the chart.
    kubectl("apply", "-f", ROOT / "crds/modelimports.yaml")
    for _ in range(2):
        notes = bare_cluster.run("helm", "upgrade", "--install", "yard", CHART, "-n", "strict").stdout
    assert "kubectl apply -f examples/chat.yaml" in notes
    eventually(lambda: kubectl("get", "pods", "-o", "name").stdout)

    def may(*action):
        return kubectl(
            "auth", "can-i", *action, "--as=system:serviceaccount:strict:yard-operator", check=False
        )

    assert may("create", "jobs").stdout == "yes\n"
    for action in [
        ("get", "secrets"),
        ("list", "secrets"),
        ("watch", "secrets"),
        ("create", "pods"),
        ("patch", "nodes"),
    ]:
        assert may(*action).stdout == "no\n"

    bare_cluster.run("helm", "uninstall", "--no-hooks", "yard", "-n", "strict")
    assert len(kubectl("get", "crds", "-o", "name").stdout.split()) == len(list(CHART.glob("definitions/*")))
    bare_cluster.run("helm", "install", "yard", CHART, "-n", "strict")


def test_the_gateway_and_the_models_get_the_variables_for_traces_and_the_playground():
    values = "--set=playground.enabled=false,tracing.endpoint=http://collector:4318,tracing.sampleRatio=0.5"
    documents = yaml.safe_load_all(helm("template", "x", CHART, values).stdout)
    variables = {
        one["metadata"]["name"]: one["spec"]["template"]["spec"]["containers"][0]["env"]
        for one in documents
        if one and one["kind"] == "Deployment"
    }
    shared = Settings.model_validate_json(variables["x-operator"][0]["value"]).serving_env
    assert (shared["MODELYARD_PLAYGROUND"], shared["OTEL_TRACES_SAMPLER_ARG"]) == ("off", "0.5")
    assert shared.items() <= {(one["name"], one.get("value")) for one in variables["x-gateway"]}
