"""From each release to this code: under streaming load, and with a model of each task."""

import json
import shutil
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import constants

from hack.hub import fetch
from hack.processes import eventually
from hack.releases import COMMITS, build_images, build_own_app, check_out
from tests.support.each_task import IMAGE, OF_FIRST_RELEASE, Example
from tests.support.hub import hub_over
from tests.support.journeys import apply, generates, model_pods, ready, status, steady_load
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
            yield SimpleNamespace(source=source, hub=hub, upgrade=partial(install, ROOT, current, hub.url))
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


def rounded(answer):
    return json.loads(json.dumps(answer), parse_float=lambda number: pytest.approx(float(number), abs=0.02))


@pytest.fixture
def examples(release, publish):
    """Deploys a model of each of the first release's tasks, and its example app on its own image."""
    chosen = OF_FIRST_RELEASE | {
        "own": Example(OF_FIRST_RELEASE["meshes"].model, "/mesh", {"image": IMAGE}, "faces")
    }
    own = {"app": "medallion:Medallion", "image": build_own_app(release.source)}
    for name, one in chosen.items():
        repo = fetch(one.model) and one.model if isinstance(one.model, str) else publish(name, one.model)
        # Twice seven pods must fit the node.
        memory = "2304Mi" if name == "text" else "1280Mi"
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
    release.upgrade()
    eventually(old_operator_is_gone, 120)
    eventually(lambda: "released-serving" not in images(), 900)
    # The app's next pod starts from the new operator's spec.
    kubectl("delete", "pods", "-l", "modelyard.dev/model=own,modelyard.dev/workload")
    kubectl("wait", "--for=condition=Ready", "pods", "-l", "modelyard.dev/workload", "--timeout=300s")
    after = answers()
    for found in (before, after):
        found["text"] = found["text"][0]["text"]
    assert (after, release.hub.downloads, uids("pvc")) == (rounded(before), downloads, claims)
    assert "released-app" in images()
