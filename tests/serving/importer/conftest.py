import shutil

import pytest
from huggingface_hub import constants

from modelyard_common.launch import ImporterSpec
from modelyard_serving.importer.progress import ProgressMeter
from modelyard_serving.importer.run import run_import
from modelyard_serving.importer.sources import transfer
from tests.support.hub import hub_over


@pytest.fixture
def snapshot(tiny_llama, tmp_path):
    """The files of the repo acme/chat."""
    repo, commit = tmp_path / "hub/models--acme--chat", "c" * 40
    snapshot = shutil.copytree(tiny_llama, repo / "snapshots" / commit)
    for name in ("onnx/model.onnx", "runs/events.out", "original/model.safetensors", "metal/model.bin"):
        (snapshot / name).parent.mkdir(exist_ok=True)
        (snapshot / name).write_text("clutter")
    (snapshot / "pytorch_model.bin").write_text("clutter")
    (repo / "refs").mkdir()
    (repo / "refs/main").write_text(commit)
    return snapshot


@pytest.fixture
def hub(snapshot, tmp_path, monkeypatch):
    with hub_over(tmp_path / "hub") as hub:
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        yield hub


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    """Imports into `volume` in this process, with short waits."""
    monkeypatch.setattr(transfer, "STALL_SECONDS", 2)
    monkeypatch.setattr(transfer, "FIRST_PAUSE_SECONDS", 0.01)

    def fetch(secret=None, **order):
        shutil.rmtree(folder := tmp_path / "secret", ignore_errors=True)
        folder.mkdir()
        for key, value in (secret or {}).items():
            (folder / key).write_bytes(value if isinstance(value, bytes) else value.encode())
        order = {"destination": str(tmp_path / "volume"), "secret_folder": str(folder), **order}
        return run_import(ImporterSpec(**order), ProgressMeter())

    return fetch
