"""The importer's process, with the real hub client."""

import filecmp
import json
import os
import shutil
import subprocess
import sys

import pytest

from modelyard import launch
from tests.support.hub import hub_over
from tests.support.machine import SMOLLM, free_port

pytestmark = pytest.mark.slow

COMMIT = "c" * 40


@pytest.fixture
def hub(tiny_llama, tmp_path):
    repo = tmp_path / "hub/models--acme--chat"
    snapshot = shutil.copytree(tiny_llama, repo / "snapshots" / COMMIT)
    for name in ("onnx/model.onnx", "runs/events.out", "original/model.safetensors", "pytorch_model.bin"):
        (snapshot / name).parent.mkdir(exist_ok=True)
        (snapshot / name).write_text("clutter")
    (repo / "refs").mkdir()
    (repo / "refs/main").write_text(COMMIT)
    with hub_over(tmp_path / "hub") as hub:
        yield hub


@pytest.fixture
def importer(tmp_path):
    def run(endpoint, destination=None, **source):
        order = {
            "huggingFace": {"repo": "acme/chat", **source},
            "destination": destination and str(destination),
        }
        variables = {
            launch.SPEC_VARIABLE: json.dumps(order),
            launch.REPORT_VARIABLE: str(tmp_path / "report"),
            **({"HF_ENDPOINT": endpoint} if endpoint else {}),
        }
        code = subprocess.call([sys.executable, "-m", launch.IMPORTER_MODULE], env=os.environ | variables)
        return code, json.loads((tmp_path / "report").read_text())

    return run


def test_inspecting_pins_the_commit_and_downloads_no_weights(hub, importer):
    code, report = importer(hub.url)
    assert (code, report["facts"]["revision"], report["facts"]["task"]) == (0, COMMIT, "text2text")
    assert hub.downloads == ["config.json"]


def test_a_broken_download_is_never_visible_and_the_next_try_finishes_it(hub, importer, tiny_llama, tmp_path):
    volume = tmp_path / "volume"
    hub.forbidden.add("model.safetensors")
    code, report = importer(hub.url, volume)
    assert (code, report["failure"]["reason"]) == (1, "HubUnreachable")
    assert not (volume / "model").exists()

    hub.forbidden.clear()
    code, report = importer(hub.url, volume)
    assert (code, hub.downloads.count("tokenizer.json")) == (0, 1)
    compared = filecmp.dircmp(tiny_llama, volume / "model")
    assert (compared.left_only, compared.diff_files, compared.right_only) == ([], [], ["modelyard.json"])

    assert importer(f"http://127.0.0.1:{free_port()}", volume) == (0, report)


@pytest.mark.parametrize(
    ("source", "reason", "words"),
    [
        ({"repo": "acme/typo"}, "RepoNotFound", "misspelt, or the repo is private"),
        ({"revision": "v9"}, "RevisionNotFound", "called v9"),
    ],
)
def test_a_wrong_source_is_a_permanent_failure(hub, importer, source, reason, words):
    code, report = importer(hub.url, **source)
    assert (code, report["failure"]["reason"]) == (launch.EXIT_PERMANENT, reason)
    assert words in report["failure"]["message"]


def test_a_hub_that_is_down_is_worth_another_try(importer):
    endpoint = f"http://127.0.0.1:{free_port()}"
    code, report = importer(endpoint)
    assert (code, report["failure"]["reason"]) == (1, "HubUnreachable")
    assert endpoint in report["failure"]["message"]


@pytest.mark.model
def test_a_real_repo_on_the_real_hub(importer, smollm):
    _, report = importer(None, repo=SMOLLM)
    assert report["facts"]["parameters"] == 134_515_008
    assert report["facts"]["weightBytes"] == (smollm / "model.safetensors").stat().st_size
