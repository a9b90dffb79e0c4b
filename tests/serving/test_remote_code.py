"""A model that only its own Python files can load."""

import json
import shutil
import subprocess

import pytest

from modelyard.errors import ModelError
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.server.process import load_failure
from modelyard_serving.store.folder import Folder
from tests.support import tiny_models
from tests.support.engines import load
from tests.support.server import MODELYARD, local_manifest, run

CODE = """
import pathlib
from transformers import LlamaConfig, LlamaForCausalLM
pathlib.Path({mark!r}).touch()
class NovelConfig(LlamaConfig):
    model_type = "novel"
class NovelForCausalLM(LlamaForCausalLM):
    config_class = NovelConfig
"""


@pytest.fixture
def novel(tiny_llama, tmp_path):
    folder = shutil.copytree(tiny_llama, tmp_path / "model")
    (folder / "novel.py").write_text(CODE.format(mark=str(tmp_path / "ran")))
    classes = {"AutoConfig": "novel.NovelConfig", "AutoModelForCausalLM": "novel.NovelForCausalLM"}
    config = json.loads((folder / "config.json").read_text()) | {"model_type": "novel", "auto_map": classes}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def test_the_code_is_fetched_and_not_run_unless_it_is_trusted(novel, tmp_path):
    facts, names = inspect(Folder(novel), None)
    assert (facts.needs_remote_code, "novel.py" in names) == (True, True)
    with pytest.raises(ValueError, match="custom code") as failure:
        load(novel)
    assert (load_failure(failure.value).reason, (tmp_path / "ran").exists()) == ("RemoteCodeNeeded", False)
    (novel / "novel.py").unlink()
    with pytest.raises(ModelError, match=r"novel\.py, is not among its files"):
        inspect(Folder(novel), None)


@pytest.mark.slow
def test_it_takes_both_switches(novel, tiny_llama, tmp_path):
    for trusted, flags, words in [
        (True, [], "--allow-remote-code"),
        (False, ["--allow-remote-code"], "trustRemoteCode"),
    ]:
        command = [
            MODELYARD,
            "run",
            "--port=0",
            "-f",
            local_manifest(novel, tmp_path, trustRemoteCode=trusted),
            *flags,
        ]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, words in done.stderr, (tmp_path / "ran").exists()) == (1, True, False)

    manifest = local_manifest(novel, tmp_path, trustRemoteCode=True, dtype="float32")
    with run(
        manifest, tmp_path, flags=["--allow-remote-code"], HF_MODULES_CACHE=str(tmp_path / "modules")
    ) as server:
        reply = server.post(
            "/v1/completions", prompt=[5, 6, 7], max_tokens=4, temperature=0, return_token_ids=True
        )
    assert [reply["choices"][0]["token_ids"]] == tiny_models.greedy(tiny_llama, [[5, 6, 7]], 4)
    assert (tmp_path / "ran").exists()
