"""From each release to this code, under streaming load."""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest
from huggingface_hub import constants

from hack.processes import eventually
from hack.releases import COMMITS, build_images, check_out
from tests.support.hub import hub_over
from tests.support.journeys import apply, generates, model_pods, ready, status, steady_load
from tests.support.machine import ROOT
from tests.support.sandbox import NODE, in_its_network, inside, kubectl
from tests.support.server import MODELYARD

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(1800)]

helm = partial(inside, "helm", "--namespace", "modelyard")


def uids(kinds):
    return kubectl("get", kinds, "-o=jsonpath={.items[*].metadata.uid}").split()


@pytest.mark.parametrize("release", COMMITS)
def test_an_upgrade_loses_no_request_and_downloads_nothing(sandbox, publish, tiny_llama, tmp_path, release):
    source, current = check_out(release, tmp_path), json.loads(helm("get", "values", "modelyard", "-o=json"))
    images = build_images(source)

    def install(root, values, hub):
        chart, values = root / "helm/modelyard", values | {"huggingFace": {"endpoint": hub}}
        helm(
            "upgrade",
            "--install",
            "modelyard",
            chart,
            "--wait",
            "--timeout=200s",
            "-f",
            "-",
            stdin=json.dumps(values),
        )

    helm("uninstall", "modelyard", "--wait")
    kubectl("delete", "-f", "crds")
    with in_its_network(), hub_over(Path(constants.HF_HUB_CACHE), host=NODE) as hub:
        try:
            install(source, images, hub.url)
            apply(
                {"huggingFace": {"repo": publish("tiny", partial(shutil.copytree, tiny_llama))}}, replicas=2
            )
            old, expected, downloads, files = ready(), generates(), list(hub.downloads), uids("pvc,jobs")
            assert (uids("controllerrevisions,pdb"), ("model.safetensors", 0) in downloads) == ([], True)
            with steady_load(("own", "gateway")) as outcomes, steady_load(("gateway", "own")) as more:
                install(ROOT, current, hub.url)
                eventually(lambda: status("modeldeployments")["workload"] != old, 300)
                ready()
                model_pods(2)
                eventually(
                    lambda: "released" not in inside("kubectl", "get", "pods", "-n", "modelyard", "-o=json"),
                    120,
                )
            assert (list(outcomes + more), hub.downloads, uids("pvc,jobs")) == (["whole"], downloads, files)
            assert (generates(), len(uids("pdb"))) == (expected, 1)
            assert "1 (current)" in inside(MODELYARD, "history", "chat", "-n", "strict")
        finally:
            install(ROOT, current, current["huggingFace"]["endpoint"])
            kubectl("delete", "modelyard", "--all")
