"""The import `tiny` and the deployment `chat` in the sandbox, and clients that keep them busy."""

import json
import threading
from collections import Counter
from contextlib import contextmanager

import httpx2

from hack.processes import eventually
from tests.support.faults import home
from tests.support.machine import ROOT
from tests.support.project import resource
from tests.support.sandbox import in_its_network, inside, kubectl, request, url_of

TOKENS = 100
BODY = {
    "model": "chat",
    "prompt": "Hi",
    "max_tokens": TOKENS,
    "temperature": 0,
    "ignore_eos": True,
    "stream": True,
    "stream_options": {"include_usage": True},
}


def apply(source, storage=None, **spec):
    documents = [
        resource("ModelImport", "tiny", {"source": source, "storage": storage}),
        resource("ModelDeployment", "chat", {"modelRef": "tiny", "requirements": {"cpu": "50m"}, **spec}),
    ]
    kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, documents)))


def status(kind):
    found = json.loads(kubectl("get", kind, "-o=json"))["items"][0]["status"]
    return found | next((one for one in found.get("conditions", []) if one["type"] == "Ready"), {})


def reaches(kind, reason):
    return eventually(lambda: (found := status(kind)).get("reason") == reason and found, 240)


def ready():
    for name in ("modelimport/tiny", "modeldeployment/chat"):
        kubectl("wait", "--for=condition=Ready", name, "--timeout=300s")
    return status("modeldeployments")["workload"]


def change(name, spec):
    kubectl("patch", name, "--type=merge", "-p", json.dumps({"spec": spec}))


def upgrade(values):
    chart = ROOT / "helm/modelyard"
    inside(
        "helm", "upgrade", "modelyard", chart, "-n", "modelyard", "--reuse-values", "--wait", "--set", values
    )


def generates():
    return request(f"{url_of('chat')}/v1/completions", prompt="Hi", max_tokens=2, temperature=0)["choices"]


def model_pods(count):
    eventually(
        lambda: len(kubectl("get", "pods", "-l", "modelyard.dev/workload", "-o=name").split()) == count, 120
    )


def service_url(name, run=kubectl):
    return run("get", f"service/{name}", "-o=jsonpath=http://{.spec.clusterIP}")


def gateway_url():
    return service_url("modelyard-gateway", home) + "/strict"


def bearer(key):
    return {"Authorization": f"Bearer {key}"} if key else {}


def _outcome(http, model):
    try:
        answer = http.post("/v1/completions", json=BODY | {"model": model})
    except httpx2.HTTPError as error:
        return f"error: {type(error).__name__}"
    if answer.is_error or 'data: {"error"' in answer.text:
        return f"error: {answer.status_code}"
    is_whole = f'"completion_tokens":{TOKENS}' in answer.text and answer.text.endswith("[DONE]\n\n")
    return "whole" if is_whole else f"short: {answer.text[-200:]}"


@contextmanager
def steady_load(ways=("own", "own"), model="chat", key=None):
    """Counts outcomes. The first client keeps its connection, and the second opens a new one each time."""
    outcomes, stop, urls = (
        Counter(),
        threading.Event(),
        {"own": service_url("chat"), "gateway": gateway_url()},
    )

    def client(way, headers):
        with httpx2.Client(
            base_url=urls[way], headers=headers | bearer(key), timeout=120, trust_env=False
        ) as http:
            while not stop.wait(0.05):
                outcomes[_outcome(http, model)] += 1

    clients = [
        threading.Thread(target=client, args=pair)
        for pair in zip(ways, ({}, {"Connection": "close"}), strict=True)
    ]
    url_of("chat")
    with in_its_network():
        for one in clients:
            one.start()
    try:
        eventually(lambda: outcomes["whole"], 60)
        yield outcomes
    finally:
        stop.set()
        for one in clients:
            one.join()
        print(dict(outcomes))
