"""The chart's Ingress and HTTPRoute behind a real Traefik, and `modelyard ui` behind the API server."""

import json
import subprocess

import httpx2
import pytest
from playwright.sync_api import expect

from hack.processes import eventually, running
from tests.e2e.test_sleeping import is_asleep
from tests.support.browser import browser, visit
from tests.support.machine import ROOT, SMOLLM, install
from tests.support.project import resource
from tests.support.sandbox import in_its_network, inside, kubectl
from tests.support.server import MODELYARD

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(900)]

GROUP, PORT = "gateway.networking.k8s.io", 8095


def shaped(**properties):
    return {"type": "object", "x-kubernetes-preserve-unknown-fields": True, "properties": properties}


def listed(**properties):
    return {"type": "array", "items": shaped(**properties)}


def text(default):
    return {"type": "string", "default": default}


# Of the Gateway API's own definitions, only the defaults that Traefik relies on.
EVERY_PATH = [{"path": {"type": "PathPrefix", "value": "/"}}]
ROUTE = shaped(
    parentRefs=listed(group=text(GROUP), kind=text("Gateway")),
    rules=listed(
        matches=listed() | {"default": EVERY_PATH},
        backendRefs=listed(group=text(""), kind=text("Service"), weight={"type": "integer", "default": 1}),
    ),
)
KINDS = {
    "GatewayClass": "gatewayclasses",
    "Gateway": "gateways",
    "HTTPRoute": "httproutes",
    "GRPCRoute": "grpcroutes",
    "TLSRoute": "tlsroutes",
    "ReferenceGrant": "referencegrants",
    "BackendTLSPolicy": "backendtlspolicies",
}


def definition(kind, plural):
    schema = {"openAPIV3Schema": shaped(spec=ROUTE if kind == "HTTPRoute" else shaped())}
    versions = [
        {
            "name": name,
            "served": True,
            "storage": name == "v1",
            "schema": schema,
            "subresources": {"status": {}},
        }
        for name in ("v1", "v1beta1")
    ]
    scope = "Cluster" if kind == "GatewayClass" else "Namespaced"
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{plural}.{GROUP}",
            "annotations": {"api-approved.kubernetes.io": "unapproved"},
        },
        "spec": {
            "group": GROUP,
            "scope": scope,
            "names": {"kind": kind, "plural": plural},
            "versions": versions,
        },
    }


@pytest.fixture(scope="module")
def chat(sandbox, smollm):
    documents = [
        resource("ModelImport", "small", {"source": {"huggingFace": {"repo": SMOLLM}}}),
        resource(
            "ModelDeployment",
            "chat",
            {"modelRef": "small", "public": True, "autoscaling": {"minReplicas": 0, "idleSeconds": 5}},
        ),
        resource("ModelRoute", "inside", {"targets": [{"name": "chat"}]}),
    ]
    kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, documents)))
    yield
    kubectl("delete", "modelyard", "--all")


@pytest.fixture(scope="module")
def kubeconfig(sandbox, tmp_path_factory):
    (path := tmp_path_factory.mktemp("access") / "config").write_text(kubectl("config", "view", "--flatten"))
    return str(path)


@pytest.fixture(scope="module")
def traefik(kubeconfig, tmp_path_factory):
    install("traefik")
    definitions = "".join(json.dumps(definition(*one)) for one in KINDS.items())
    kubectl("apply", "-f", "-", stdin=definitions)
    kubectl("wait", "--for=condition=Established", "crds", "--all")
    values = {
        "ingress": {"enabled": True, "host": "ingress.example.com"},
        "httpRoute": {"parentRefs": [{"name": "front"}], "hostnames": ["route.example.com"]},
    }
    template = [
        "helm",
        "template",
        "modelyard",
        "helm/modelyard",
        "-n",
        "modelyard",
        "-s",
        "templates/front.yaml",
    ]
    charted = inside(*template, "-f", "-", stdin=json.dumps({"gateway": values}))
    listener = {
        "name": "web",
        "port": PORT,
        "protocol": "HTTP",
        "allowedRoutes": {"namespaces": {"from": "Same"}},
    }
    for kind, spec in [
        ("GatewayClass", {"controllerName": "traefik.io/gateway-controller"}),
        ("Gateway", {"gatewayClassName": "front", "listeners": [listener]}),
    ]:
        charted += (
            "---\n"
            + json.dumps(
                {"apiVersion": f"{GROUP}/v1", "kind": kind, "metadata": {"name": "front"}, "spec": spec}
            )
            + "\n"
        )
    inside("kubectl", "-n", "modelyard", "apply", "-f", "-", stdin=charted)
    flags = [f"--entrypoints.web.address=127.0.0.1:{PORT}", "--global.checknewversion=false"]
    flags += ["--providers.kubernetesingress", "--providers.kubernetesgateway"]
    with (
        in_its_network(),
        running(
            [ROOT / ".sandbox/traefik/bin/traefik", *flags],
            tmp_path_factory.mktemp("traefik") / "log",
            KUBECONFIG=kubeconfig,
        ),
    ):
        yield
    inside("kubectl", "-n", "modelyard", "delete", "-f", "-", stdin=charted)
    kubectl("delete", "-f", "-", stdin=definitions)


@pytest.mark.parametrize("host", ["ingress.example.com", "route.example.com"])
def test_only_a_public_model_answers_and_it_wakes_and_streams(chat, traefik, host):
    eventually(is_asleep, 300)
    body = {"model": "chat", "prompt": "The capital of France is", "max_tokens": 60, "stream": True}
    with httpx2.Client(
        base_url=f"http://127.0.0.1:{PORT}/strict/v1", headers={"Host": host}, timeout=120, trust_env=False
    ) as http:
        eventually(lambda: http.get("/models").is_success)
        assert [one["id"] for one in http.get("/models").json()["data"]] == ["chat"]
        assert http.post("/completions", json=body | {"model": "inside"}).status_code == 401
        with http.stream(
            "POST", "/completions", json=body | {"temperature": 0, "ignore_eos": True}
        ) as answer:
            parts = list(answer.iter_text())
    assert (answer.status_code, "Paris" in "".join(parts), len(parts) > 10) == (200, True, True)


def test_the_cli_opens_the_playground_and_lends_its_credentials_to_no_other_page(chat, kubeconfig):
    # No route leads out of the sandbox's network.
    install("browser")
    eventually(is_asleep, 300)
    command = [MODELYARD, "-n", "strict", "ui", "--no-open"]
    with (
        in_its_network(),
        subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env={"KUBECONFIG": kubeconfig}
        ) as process,
    ):
        try:
            url = process.stdout.readline().strip()
            for foreign in ({"Origin": "http://example.net"}, {"Host": "example.net"}):
                assert httpx2.get(url, headers=foreign, trust_env=False).status_code == 403
            with browser() as chromium, visit(chromium, url) as page:
                page.get_by_text("Settings").click()
                page.get_by_label("Temperature").fill("0")
                page.get_by_label("Message", exact=True).press_sequentially(
                    "What is the capital of France?\n"
                )
                expect(page.get_by_role("status")).to_have_text("Waking")
                expect(page.locator(".assistant")).to_contain_text("Paris", timeout=120_000)
        finally:
            process.terminate()
