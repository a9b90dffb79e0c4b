import json
import shutil

import pytest
from transformers import AutoModelForCausalLM

from modelyard.errors import ModelError
from modelyard.tasks import Task
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.folder import Folder
from tests.support import tiny_models, tiny_vision


@pytest.fixture
def folder(tiny_llama, tmp_path):
    return shutil.copytree(tiny_llama, tmp_path / "model")


def change_config(folder, **changes):
    (folder / "config.json").write_text(
        json.dumps(json.loads((folder / "config.json").read_text()) | changes)
    )


def test_facts_agree_with_transformers_and_only_one_copy_of_the_weights_counts(tmp_path):
    folder = tiny_models.save("llama", tmp_path, shard_size="100KB")
    needed = sorted(path.name for path in folder.iterdir())
    for name in (
        "consolidated.safetensors",
        "pytorch_model.bin",
        "optimizer.pt",
        "README.md",
        "trainer_state.json",
    ):
        (folder / name).write_text("clutter")

    facts, names = inspect(Folder(folder), None)
    assert sorted(names) == needed
    assert facts.total_bytes == sum((folder / name).stat().st_size for name in needed)
    model = AutoModelForCausalLM.from_pretrained(folder)
    assert facts.parameters == model.num_parameters()
    assert facts.linear_parameters == sum(
        one.numel() for one in model.model.layers.parameters() if one.ndim == 2
    )
    assert (facts.task, facts.context_tokens, facts.cache_values_per_token) == (
        "text2text",
        2**17,
        2 * 2 * 2 * 32,
    )


def test_a_folder_of_links_works(tiny_llama, tmp_path):
    for file in tiny_llama.iterdir():
        (tmp_path / file.name).symlink_to(file)
    assert inspect(Folder(tmp_path), None) == inspect(Folder(tiny_llama), None)


def test_a_task_that_is_set_is_not_detected(folder):
    change_config(folder, architectures=None)
    with pytest.raises(ModelError, match="set task: text2text"):
        inspect(Folder(folder), None)
    assert inspect(Folder(folder), Task.TEXT2TEXT)[0].task == "text2text"


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda folder: shutil.rmtree(folder), "No such file"),
        (lambda folder: (folder / "model.safetensors").rename(folder / "q4.gguf"), "only GGUF"),
        (lambda folder: (folder / "model.safetensors").unlink(), "no model.safetensors"),
        (
            lambda folder: (folder / "model.safetensors").write_text("version https://git-lfs..."),
            "git lfs pull",
        ),
        (
            lambda folder: (folder / "model.safetensors").write_bytes(b"\xff" * 64),
            "damaged model.safetensors",
        ),
        (lambda folder: (folder / "config.json").write_text("{"), "not valid JSON"),
        (lambda folder: (folder / "config.json").unlink(), "no config.json"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "no tokenizer"),
        (lambda folder: (folder / "modules.json").write_text('[{"path": "../x"}]'), "leads outside"),
        (lambda folder: change_config(folder, model_type="novel", auto_map={}), "'novel'.*does not know"),
        (lambda folder: change_config(folder, architectures=["BertModel"]), "is a BertModel"),
    ],
)
def test_a_folder_that_cannot_be_served_is_refused_with_the_cause(folder, damage, words):
    damage(folder)
    with pytest.raises(ModelError, match=words):
        inspect(Folder(folder), None)


def test_a_missing_shard_is_named(tmp_path):
    shard = sorted(tiny_models.save("llama", tmp_path, shard_size="100KB").glob("model-*"))[1]
    shard.unlink()
    with pytest.raises(ModelError, match=f"lacks {shard.name}"):
        inspect(Folder(tmp_path), None)


def test_a_model_that_reads_images_brings_its_processor(tmp_path):
    tiny_vision.save("idefics3", tmp_path)
    facts, names = inspect(Folder(tmp_path), None)
    assert (facts.task, facts.context_tokens, set(names)) == (
        "text2text",
        4096,
        {file.name for file in tmp_path.iterdir()},
    )


def test_an_adapter_is_known_by_its_config_unless_it_was_merged(tiny_adapters, folder):
    facts, names = inspect(Folder(tiny_adapters["verse"]), None)
    assert (facts.task, names) == ("adapter", ["adapter_config.json", "adapter_model.safetensors"])
    assert facts.parameters == 2 * 8 * ((64 + 128) + (64 + 64))
    shutil.copy(tiny_adapters["verse"] / "adapter_config.json", folder)
    assert inspect(Folder(folder), None)[0].task == "text2text"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"peft_type": "IA3"}, "of the type IA3"),
        ({"use_dora": True}, "with use_dora.*merge"),
        ({"modules_to_save": ["lm_head"]}, "with modules_to_save"),
        ({"init_lora_weights": "pissa_niter_4"}, "pissa"),
        ({"bias": "all"}, "biases"),
        ({"lora_alpha": "big"}, "lora_alpha"),
        ({"alpha_pattern": {"(": 1}}, "alpha_pattern"),
    ],
)
def test_an_adapter_that_is_no_plain_lora_is_refused(tiny_adapters, tmp_path, changes, words):
    config = shutil.copytree(tiny_adapters["law"], tmp_path / "law") / "adapter_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))
    with pytest.raises(ModelError, match=words):
        inspect(Folder(config.parent), None)
