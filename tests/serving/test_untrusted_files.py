"""A model's files try to run code, or to read what else the pod has."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from modelyard.errors import ModelError
from modelyard_common.launch import VOLUMES_VARIABLE
from modelyard_serving.store.confinement import check_confined
from tests.support import tiny_tasks
from tests.support.engines import load
from tests.support.server import MODELYARD, in_process, local_manifest


class Payload:
    def __init__(self, mark):
        self.mark = mark

    def __reduce__(self):
        return Path.touch, (self.mark,)


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def as_pickle(folder, name="model.safetensors", to="pytorch_model.bin", **more):
    torch.save(load_file(folder / name) | more, folder / to)
    (folder / name).unlink()


@pytest.fixture
def mark(tmp_path):
    """A file that hostile code would make."""
    yield tmp_path / "ran"
    assert not (tmp_path / "ran").exists()


@pytest.fixture
def folder(tiny_llama, tmp_path):
    return shutil.copytree(tiny_llama, tmp_path / "volume/model")


@pytest.fixture
def embedder(folder, tmp_path):
    layers = [modules.Transformer(str(folder)), modules.Pooling(64)]
    layers[0].tokenizer.pad_token = layers[0].tokenizer.eos_token
    SentenceTransformer(modules=layers).save(str(tmp_path / "embedder"), create_model_card=False)
    return tmp_path / "embedder"


def test_pickled_weights_load_as_tensors_only(folder, tiny_llama, tmp_path, mark):
    as_pickle(plain := shutil.copytree(tiny_llama, tmp_path / "plain"))
    assert load(plain)
    as_pickle(folder, payload=Payload(mark))
    with pytest.raises(Exception, match=r"[Ww]eights.only"):
        load(folder)


def test_so_do_an_adapters_and_a_pipelines(tiny_llama, tiny_adapters, tmp_path, mark):
    adapter = shutil.copytree(tiny_adapters["law"], tmp_path / "adapter")
    as_pickle(adapter, "adapter_model.safetensors", "adapter_model.bin", payload=Payload(mark))
    with pytest.raises(Exception, match=r"[Ww]eights.only"):
        load(tiny_llama, adapters={"law": adapter})
    pipeline, stem = tiny_tasks.save_pipeline("unet", tmp_path / "pipeline"), "diffusion_pytorch_model"
    as_pickle(pipeline / "unet", f"{stem}.safetensors", f"{stem}.bin", payload=Payload(mark))
    with pytest.raises(OSError, match="Unable to load weights"), in_process(pipeline):
        pass


@pytest.mark.slow
def test_a_config_cannot_switch_that_off(embedder, tmp_path, mark):
    as_pickle(embedder, payload=Payload(mark))
    unsafe = {"weights_only": False, "trust_remote_code": True}
    edit(embedder / "sentence_bert_config.json", model_kwargs=unsafe, model_args=unsafe)
    command = [MODELYARD, "run", "-f", local_manifest(embedder, tmp_path), "--port=0"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=150)
    assert (done.returncode, "Weights only load failed" in done.stderr) == (1, True), done.stderr[-2000:]


def test_no_config_can_have_the_models_own_code_run(embedder, tmp_path, mark):
    code = f"import pathlib; pathlib.Path({str(mark)!r}).touch()"
    (embedder / "own.py").write_text(code)
    edit(embedder / "config.json", auto_map={"AutoModel": "own.Model", "AutoConfig": "own.Config"})
    edit(embedder / "tokenizer_config.json", auto_map={"AutoTokenizer": ["own.Tokenizer", "own.Tokenizer"]})
    trusting = {"trust_remote_code": True}
    edit(
        embedder / "sentence_bert_config.json",
        **dict.fromkeys(("model_kwargs", "config_kwargs", "processor_kwargs"), trusting),
    )
    with in_process(embedder) as server:
        assert server.status("/readyz") == 200
    (embedder / "modules.json").write_text(
        json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own.Layer"}])
    )
    with pytest.raises(ValueError, match="trust_remote_code"), in_process(embedder):
        pass

    pipeline = tiny_tasks.save_pipeline("unet", tmp_path / "pipeline")
    for name in ("None.py", "pipeline.py"):
        (pipeline / name).write_text(code)
    with pytest.raises(ValueError, match="trust_remote_code"), in_process(pipeline):
        pass
    edit(pipeline / "model_index.json", unet=["subprocess", "Popen"])
    with pytest.raises(ModelError, match="own code for unet"), in_process(pipeline):
        pass


@pytest.mark.slow
def test_running_in_a_models_folder_imports_none_of_its_files(folder, mark):
    (folder / "json.py").write_text(f"import pathlib; pathlib.Path({str(mark)!r}).touch()")
    edit(folder / "config.json", num_hidden_layers=3)
    done = subprocess.run(
        [MODELYARD, "run", ".", "--port=0"], cwd=folder, capture_output=True, text=True, timeout=150
    )
    assert "The checkpoint lacks" in done.stderr


@pytest.mark.parametrize(
    "template",
    [
        "{{ cycler.__init__.__globals__.os.system('touch MARK') }}",
        "{{ raise_exception.__globals__['__builtins__']['open']('MARK', 'w') }}",
        "{{ '{0.__globals__[__name__]}'.format(lipsum).nothing() }}",
        "{% include '/etc/passwd' %}",
        "{{ namespace(__html__=lipsum) | escape }}",
        "{% set space = namespace() %}{% set space.__html__ = lipsum %}{{ space | escape }}",
    ],
)
def test_a_chat_template_runs_in_a_sandbox(folder, mark, template):
    (folder / "chat_template.jinja").write_text(template.replace("MARK", str(mark)))
    with in_process(folder) as server:
        status, _, message = server.refusal("/tokenize", messages=[{"role": "user", "content": "Hi"}])
    assert (status, "unsafe" in message or "no loader" in message) == (400, True), message


def link(path, target):
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


ESCAPES = {
    "a file's link": lambda folder, secret: link(folder / "chat_template.jinja", secret),
    "a folder's link": lambda folder, secret: link(folder / "additional_chat_templates", "../../secrets"),
    "the folder itself": lambda folder, secret: (shutil.rmtree(folder), link(folder, secret.parent)),
    "a path in a config": lambda folder, secret: edit(
        folder / "tokenizer_config.json", a={"vocab_file": str(secret)}
    ),
    "a relative one": lambda folder, secret: edit(
        folder / "config.json", transformers_weights="../../secrets/key"
    ),
    "a hidden link that a config names": lambda folder, secret: (
        link(folder / ".layer/vocab.txt", secret),
        edit(folder / "config.json", path=".layer"),
    ),
}


@pytest.mark.parametrize("escape", ESCAPES)
def test_nothing_leads_out_of_the_volume(folder, tmp_path, monkeypatch, escape):
    monkeypatch.setenv(VOLUMES_VARIABLE, os.pathsep.join([str(tmp_path / "other"), str(folder.parent)]))
    (tmp_path / "secrets").mkdir()
    (secret := tmp_path / "secrets/key").write_text("sesame")
    # As in a hub cache, a training run's folder, and many a published config.
    link(folder / "tokenizer.json", (folder / "tokenizer.json").rename(folder.parent / "blob"))
    link(folder / ".venv/python", secret)
    link(folder / "loop", "loop")
    link(folder / "again", ".")
    edit(
        folder / "tokenizer_config.json",
        tokenizer_file="/home/someone/tokenizer.json",
        sep_token="/",
        b="\0/",
    )
    check_confined(folder)
    ESCAPES[escape](folder, secret)
    with pytest.raises(ModelError, match=r"leads out of its volume, to .*secrets"):
        check_confined(folder)
