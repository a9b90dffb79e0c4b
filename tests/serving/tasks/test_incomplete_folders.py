"""A folder with a file too few, too many or empty is served as before, or refused with that file's name."""

import json
import shutil
import subprocess

import pytest
import transformers as hf
from sentence_transformers import CrossEncoder

from modelyard.errors import ModelError
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.damage import check_for_damage
from modelyard_serving.store.folder import Folder
from tests.support import tiny_tasks
from tests.support.server import MODELYARD, in_process


def save_llm_reranker(folder):
    CrossEncoder(str(tiny_tasks.save_llm(folder / "plain"))).save(
        str(folder / "model"), create_model_card=False
    )
    return folder / "model"


def save_with_merges(folder):
    tiny_tasks.save_rewriter(folder)
    hf.AutoTokenizer.from_pretrained(folder).backend_tokenizer.model.save(str(folder))
    (folder / "tokenizer.json").unlink()
    return folder


@pytest.mark.parametrize(
    ("save", "names"),
    [
        (tiny_tasks.save_embedder, ["1_Pooling/config.json", "modules.json", "model.safetensors"]),
        (save_llm_reranker, ["1_LogitScore/config.json", "sentence_bert_config.json", "modules.json"]),
        (save_with_merges, ["merges.txt"]),
        (lambda folder: tiny_tasks.save_marian(folder, ["Hello"]), ["source.spm", "target.spm"]),
        (tiny_tasks.save_depth, ["preprocessor_config.json"]),
        (
            lambda folder: tiny_tasks.save_pipeline("unet", folder),
            ["model_index.json", "text_encoder/config.json", "tokenizer/tokenizer.json"],
        ),
    ],
    ids=["embedder", "reranker", "merges", "marian", "depth", "pipeline"],
)
def test_the_import_names_a_file_that_is_missing(save, names, tmp_path):
    folder = save(tmp_path)
    inspect(Folder(folder), None)
    for name in names:
        content = (folder / name).read_bytes()
        (folder / name).unlink()
        with pytest.raises(ModelError, match=name):
            inspect(Folder(folder), None)
        (folder / name).write_bytes(content)


def test_an_empty_file_is_named(tmp_path):
    folder = tiny_tasks.save_embedder(tmp_path)
    check_for_damage(folder)
    for file in sorted(folder.rglob("*.*")):
        content = file.read_bytes()
        file.write_bytes(b"")
        with pytest.raises(ModelError, match=f"empty {file.relative_to(folder)}"):
            check_for_damage(folder)
        file.write_bytes(content)


@pytest.mark.parametrize(
    ("content", "words"), [('{"num_beams": 4', "not valid JSON"), ('\ufeff{"num_beams": 4}', "BOM")]
)
def test_damaged_generation_settings_are_not_passed_over(tmp_path, content, words):
    (tiny_tasks.save_rewriter(tmp_path) / "generation_config.json").write_text(content)
    with pytest.raises(ModelError, match=f"generation_config.json .*{words}"):
        inspect(Folder(tmp_path), None)


def test_files_that_no_library_opens_may_hold_anything(tmp_path):
    folder = tiny_tasks.save_embedder(tmp_path)
    tiny_tasks.edit_json(folder / "config.json", dtype=None)
    for name in ("._model.safetensors", "old.safetensors", "pytorch_model.bin", "results.json"):
        (folder / name).write_text("clutter")
    with in_process(folder) as server:
        assert len(server.post("/v1/embeddings", input="a")["data"][0]["embedding"]) == 32


def test_a_tokenizer_of_bytes_needs_no_vocabulary(tmp_path):
    tiny_tasks.save_rewriter(tmp_path)
    (tmp_path / "tokenizer.json").unlink()
    hf.ByT5Tokenizer(extra_ids=0).save_pretrained(tmp_path)
    with in_process(tmp_path) as server:
        server.post("/rewrite", text="Hello" * 100, truncate_prompt_tokens=9, max_new_tokens=1)
        assert server.metric("prompt_tokens_total") == 9


@pytest.mark.long
@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "has an empty 1_Pooling/config.json"),
        (json.dumps({}), "embedding_dimension"),
        (None, "1_Pooling/"),
    ],
)
def test_modelyard_run_gives_the_cause_and_no_traceback(tmp_path, content, words):
    pooling = tiny_tasks.save_embedder(tmp_path) / "1_Pooling"
    shutil.rmtree(pooling) if content is None else (pooling / "config.json").write_text(content)
    done = subprocess.run(
        [MODELYARD, "run", tmp_path, "--port=0"], capture_output=True, text=True, timeout=150
    )
    assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (1, True, False), (
        done.stderr
    )
