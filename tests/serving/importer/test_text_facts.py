"""What the importer says of a text model is what the engine then does."""

import json

import pytest
import torch

from modelyard.errors import ModelError
from modelyard.resources.settings import Config
from modelyard.tasks import Task
from modelyard_common.sizing import Sizes
from modelyard_serving.device import checkpoint_dtype
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.model_config import cache_layout
from tests.support import config_check, templates, tiny_models
from tests.support.engines import load

LAYOUTS = ["llama", "gemma4_text", "gpt_oss", "deepseek_v3", *tiny_models.checked("hybrid")]


def changed(folder, **changes):
    config = json.loads((folder / "config.json").read_text()) | changes
    (folder / "config.json").write_text(
        json.dumps({key: one for key, one in config.items() if one is not None})
    )
    return Folder(folder)


@pytest.mark.parametrize("family", LAYOUTS)
def test_the_estimated_cache_is_what_the_engine_allocates(family, tmp_path):
    facts, _ = inspect(Folder(tiny_models.save(family, tmp_path)), None)
    estimate = Sizes(facts, Config(max_total_tokens=1024), "cpu").cache
    assert estimate == pytest.approx(load(tmp_path).describe()["cache"]["bytes"], rel=0.05)
    assert facts.features.why_serial is None


@pytest.mark.parametrize(
    ("family", "method"), [("qwen3_5_text", "fp8"), ("gpt_oss", "mxfp4"), ("deepseek_v3", None)]
)
def test_the_check_of_a_folder_of_configs_agrees(family, method, tmp_path):
    raw = json.loads((tiny_models.save(family, tmp_path) / "config.json").read_text()) | {"dtype": "bfloat16"}
    raw |= {"quantization_config": {"quant_method": method}} if method else {}
    assert config_check.ratios(raw) == pytest.approx([1, 1, 1], abs=0.05)


@pytest.mark.parametrize("config", [{"dtype": None}, {"dtype": None, "text_config": {"dtype": "bfloat16"}}])
def test_a_dtype_that_the_config_does_not_state_comes_from_the_weights(tiny_llama, tmp_path, config):
    tiny_models.reference(tiny_llama).bfloat16().save_pretrained(tmp_path)
    tiny_models.tokenizer().save_pretrained(tmp_path)
    facts, _ = inspect(changed(tmp_path, **config), None)
    assert (facts.dtype, checkpoint_dtype(str(tmp_path))) == ("bfloat16", torch.bfloat16)


def test_the_formats_and_the_limits_of_batching_are_known_before_the_download(tmp_path):
    folder = tiny_models.save("llama", tmp_path, templates.FAMILIES["objects in tags"])
    rope = {"rope_type": "longrope", "original_max_position_embeddings": 4096}
    facts, _ = inspect(changed(folder, layer_types=["chunked_attention"], rope_parameters=rope), None)
    assert facts.features.to_json() == {
        "chat": True,
        "toolFormat": '<use> {"tool": "NAME", "input": {"KEY": "VALUE"}} </use>',
        "reasoningFormat": "<muse>...</muse>",
        "images": False,
        "whySerial": "it has chunked_attention layers",
        "batchedTokens": 4096,
    }


WHISPER = {
    "model_type": "whisper",
    "architectures": ["WhisperForConditionalGeneration"],
    "is_encoder_decoder": True,
}
SENTIMENT = {"model_type": "distilbert", "architectures": ["DistilBertForSequenceClassification"]}
T5 = {"model_type": "t5", "architectures": ["T5ForConditionalGeneration"], "is_encoder_decoder": True}


@pytest.mark.parametrize(
    ("config", "task", "words"),
    [
        *((WHISPER, task, "audio") for task in (Task.TEXT2TEXT, Task.TEXT_REWRITER, Task.EMBEDDING)),
        (
            SENTIMENT | {"id2label": {0: "NEGATIVE", 1: "POSITIVE"}},
            Task.RERANK,
            "NEGATIVE, POSITIVE, are no relevance",
        ),
        (SENTIMENT | {"id2label": dict(enumerate("abc"))}, Task.RERANK, "no relevance"),
        (SENTIMENT, Task.TEXT2TEXT, "no decoder-only"),
        (T5, Task.TEXT2TEXT, "no decoder-only"),
        ({}, Task.TEXT_REWRITER, "no encoder-decoder"),
        ({}, Task.IMAGE2MESH, "no depth"),
        ({"quantization_config": {"quant_method": "exl2"}}, None, "exl2, which no engine serves"),
        ({"quantization_config": {"bits": 4, "group_size": 64}}, None, "mlx, which no engine serves"),
        ({"quantization_config": {"quant_method": "awq"}}, Task.EMBEDDING, "only for text2text"),
    ],
)
def test_what_cannot_be_served_is_refused_at_the_inspection(tmp_path, config, task, words):
    with pytest.raises(ModelError, match=words):
        inspect(changed(tiny_models.save("llama", tmp_path), **config), task)


@pytest.mark.parametrize(
    ("more", "heads"),
    [
        ({}, 16),
        ({"kv_lora_rank": 512}, 1),
        ({"global_head_dim": 512, "attention_k_eq_v": True, "num_global_key_value_heads": 4}, 4),
    ],
)
def test_the_layer_with_the_fewest_kv_heads_counts(more, heads):
    config = {
        "num_attention_heads": 32,
        "num_key_value_heads": 16,
        "hidden_size": 4096,
        "sliding_window": 1024,
    }
    assert (
        cache_layout(config | {"layer_types": ["sliding_attention", "full_attention"]} | more).kv_heads
        == heads
    )
