"""From each release to this code: under streaming load, and with a model of each task."""

import itertools
import json
import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
from huggingface_hub import constants

from hack.hub import fetch
from hack.processes import eventually
from hack.releases import COMMITS, build_images, build_own_app, check_out
from tests.support.each_task import EXAMPLES, IMAGE, OF_FIRST_RELEASE, Example
from tests.support.hub import hub_over
from tests.support.journeys import (
    BODY,
    apply,
    bearer,
    gateway_url,
    generates,
    model_pods,
    ready,
    service_url,
    status,
    steady_load,
)
from tests.support.machine import ROOT
from tests.support.project import resource
from tests.support.sandbox import NODE, in_its_network, inside, kubectl, request, url_of
from tests.support.server import MODELYARD

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(1800)]

helm = partial(inside, "helm", "--namespace", "modelyard")


def uids(kinds):
    return kubectl("get", kinds, "-o=jsonpath={.items[*].metadata.uid}").split()


def install(root, values, hub):
    flags = ["--install", "--wait", "--timeout=200s", "-f", "-"]
    values = values | {"huggingFace": {"endpoint": hub}}
    helm("upgrade", "modelyard", root / "helm/modelyard", *flags, stdin=json.dumps(values))


@pytest.fixture(params=COMMITS)
def release(sandbox, tmp_path, request):
    """That release, newly installed, with a hub that records its downloads."""
    source, current = (
        check_out(request.param, tmp_path),
        json.loads(helm("get", "values", "modelyard", "-o=json")),
    )
    values = build_images(source)
    values["serving"]["allowedImages"] = ["*"]
    helm("uninstall", "modelyard", "--wait")
    kubectl("delete", "-f", "crds")
    with in_its_network(), hub_over(Path(constants.HF_HUB_CACHE), host=NODE) as hub:
        try:
            install(source, values, hub.url)
            upgrade = partial(install, ROOT, current, hub.url)
            yield SimpleNamespace(is_first=request.param == "0.1.0", source=source, hub=hub, upgrade=upgrade)
        finally:
            install(ROOT, current, current["huggingFace"]["endpoint"])
            kubectl("delete", "modelyard", "--all")


def old_operator_is_gone():
    return "released" not in inside("kubectl", "get", "pods", "-n", "modelyard", "-o=json")


def test_an_upgrade_loses_no_request_and_downloads_nothing(release, publish, tiny_llama):
    apply({"huggingFace": {"repo": publish("tiny", partial(shutil.copytree, tiny_llama))}}, replicas=2)
    old, expected, downloads, files = ready(), generates(), list(release.hub.downloads), uids("pvc,jobs")
    assert ("model.safetensors", 0) in downloads
    with steady_load(("own", "gateway")) as outcomes, steady_load(("gateway", "own")) as more:
        release.upgrade()
        eventually(lambda: status("modeldeployments")["workload"] != old, 300)
        ready()
        model_pods(2)
        eventually(old_operator_is_gone, 120)
    assert (list(outcomes + more), release.hub.downloads, uids("pvc,jobs")) == (["whole"], downloads, files)
    assert (generates(), len(uids("pdb"))) == (expected, 1)
    assert "1 (current)" in inside(MODELYARD, "history", "chat", "-n", "strict")


@pytest.mark.parametrize("release", ["0.2.0"], indirect=True)
def test_callers_and_a_route_work_throughout(release, publish, tiny_llama):
    kubectl(
        "create", "secret", "generic", "callers", "--from-literal=search=one", "--from-literal=agents=two"
    )
    apply(
        {"huggingFace": {"repo": publish("tiny", partial(shutil.copytree, tiny_llama))}},
        replicas=2,
        apiKeySecretRef={"name": "callers"},
        limits={"callers": {"agents": {"requestsPerMinute": 1}}},
    )
    route = {"aliases": ["gpt-4o"], "targets": [{"name": "chat"}]}
    kubectl("apply", "-f", "-", stdin=json.dumps(resource("ModelRoute", "assistant", route)))
    old, url = ready(), gateway_url()
    kubectl("wait", "--for=condition=Ready", "modelroute/assistant")

    def statuses(key):
        with in_its_network(), httpx2.Client(headers=bearer(key), timeout=60, trust_env=False) as http:
            body = BODY | {"model": "gpt-4o"}
            return {http.post(f"{url}/v1/completions", json=body).status_code for _ in range(4)}

    assert (statuses("one"), statuses("two"), statuses("three")) == ({200}, {200, 429}, {401})
    with steady_load(("gateway", "gateway"), "gpt-4o", "one") as outcomes:
        release.upgrade()
        eventually(lambda: status("modeldeployments")["workload"] != old, 300)
        ready()
        model_pods(2)
        eventually(old_operator_is_gone, 120)
    assert list(outcomes) == ["whole"]
    assert (statuses("one"), statuses("two"), statuses("three")) == ({200}, {200, 429}, {401})
    kubectl("delete", "secret", "callers")


def rounded(answer):
    return json.loads(json.dumps(answer), parse_float=lambda number: pytest.approx(float(number), abs=0.02))


@pytest.fixture
def examples(release, publish):
    """Deploys a model of each of the release's tasks, and its example app on its own image."""
    chosen = (OF_FIRST_RELEASE if release.is_first else EXAMPLES) | {
        "own": Example(OF_FIRST_RELEASE["meshes"].model, "/mesh", {"image": IMAGE}, "faces")
    }
    own = {"app": "medallion:Medallion", "image": build_own_app(release.source)}
    for name, one in chosen.items():
        repo = fetch(one.model) and one.model if isinstance(one.model, str) else publish(name, one.model)
        # Twice nine pods must fit the node.
        memory = "2304Mi" if name == "text" else "1Gi"
        fields = {"requirements": {"cpu": "20m", "memory": memory}, "config": {"maxTotalTokens": 256}}
        documents = [
            resource(
                "ModelImport",
                name,
                {"source": {"huggingFace": {"repo": repo}}, **(own if name == "own" else {})},
            ),
            resource("ModelDeployment", name, {"modelRef": name, **fields}),
        ]
        kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, documents)))
    return chosen


@contextmanager
def calling(examples):
    """Counts the statuses of a request to each model in turn."""
    urls, outcomes, stop = {name: service_url(name) for name in examples}, Counter(), threading.Event()

    def client():
        for name, one in itertools.takewhile(lambda _: not stop.wait(0.5), itertools.cycle(examples.items())):
            answer = httpx2.post(urls[name] + one.route, json=one.body, timeout=120, trust_env=False)
            outcomes[name, answer.status_code] += 1

    with ThreadPoolExecutor(1) as pool:
        with in_its_network():
            done = pool.submit(client)
        try:
            yield outcomes
        finally:
            stop.set()
    done.result()


def test_a_model_of_each_task_and_an_app_on_the_old_image_answer_as_before(release, examples):
    def answers():
        kubectl("wait", "--for=condition=Ready", "modeldeployments", "--all", "--timeout=900s")
        return {
            name: request(url_of(name) + one.route, **one.body)[one.answer] for name, one in examples.items()
        }

    def images():
        return kubectl(
            "get", "pods", "-l", "modelyard.dev/workload", "-o=jsonpath={..spec.containers[*].image}"
        )

    before, downloads, claims = answers(), list(release.hub.downloads), uids("pvc")
    with calling(examples) as outcomes:
        release.upgrade()
        eventually(old_operator_is_gone, 120)
        eventually(lambda: "released-serving" not in images(), 900)
    assert set(outcomes) == {(name, 200) for name in examples}
    # The app's next pod starts from the new operator's spec.
    kubectl("delete", "pods", "-l", "modelyard.dev/model=own,modelyard.dev/workload")
    kubectl("wait", "--for=condition=Ready", "pods", "-l", "modelyard.dev/workload", "--timeout=300s")
    after = answers()
    for found in (before, after):
        found["text"] = found["text"][0]["text"]
    assert (after, release.hub.downloads, uids("pvc")) == (rounded(before), downloads, claims)
    assert "released-app" in images()
