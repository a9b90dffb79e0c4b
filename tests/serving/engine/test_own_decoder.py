"""Our own decoder gives transformers' greedy tokens in float32, and leaves it what it cannot compute."""

import json
import random
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModelForCausalLM

from modelyard.errors import ModelError
from modelyard_serving.engines.builtin.models.decoder.model import Decoder
from tests.support import gpus, tiny_models
from tests.support.engines import asking, generate, load, outputs_of
from tests.support.machine import ROOT

PROMPTS = [random.Random(length).choices(range(200), k=length) for length in (1, 17, 70)]
SIZES = {
    "vocab_size": 203,
    "hidden_size": 48,
    "intermediate_size": 80,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 12,
    "max_position_embeddings": 1024,
    "initializer_range": 0.3,
}
SCALED = {"rope_theta": 1e4, "factor": 4.0, "original_max_position_embeddings": 256}
LONG_ROPE = {"rope_type": "longrope", "rope_theta": 1e4, "short_factor": [1.5] * 6, "long_factor": [3.0] * 6}
WINDOW = {"use_sliding_window": True, "sliding_window": 20, "max_window_layers": 1}
ODD = {
    "hidden_size": 35,
    "intermediate_size": 51,
    "num_attention_heads": 5,
    "num_key_value_heads": 1,
    "head_dim": 6,
}
OURS = {
    "linear RoPE": ("llama", {"rope_parameters": {"rope_type": "linear", "rope_theta": 1e4, "factor": 2.0}}),
    "dynamic RoPE": (
        "qwen2",
        {"rope_parameters": {"rope_type": "dynamic", "rope_theta": 1e4, "factor": 2.0}},
    ),
    "YaRN": ("qwen3", {"rope_parameters": SCALED | {"rope_type": "yarn"}}),
    "Llama 3's RoPE": (
        "llama",
        {
            "rope_parameters": SCALED
            | {"rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 4.0}
        },
    ),
    "LongRoPE": ("llama", {"rope_parameters": LONG_ROPE | {"original_max_position_embeddings": 256}}),
    "a window": ("mistral", {"sliding_window": 20}),
    "no window": ("mistral", {"sliding_window": None}),
    "a window in some layers": ("qwen2", WINDOW),
    "a window and biases": ("qwen3", WINDOW | {"attention_bias": True}),
    "every bias": ("llama", {"attention_bias": True, "mlp_bias": True}),
    "tied embeddings": ("qwen3", {"tie_word_embeddings": True}),
    "odd sizes": ("llama", ODD),
}
HYBRID = {
    "num_hidden_layers": 3,
    "head_dim": 16,
    "layer_types": ["linear_attention", "full_attention", "linear_attention"],
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 4,
    "linear_key_head_dim": 12,
}
GEMMA = {
    "num_hidden_layers": 4,
    "sliding_window": 20,
    "layer_types": ["sliding_attention", "full_attention"] * 2,
}
GEMMA4 = GEMMA | {"global_head_dim": 16, "vocab_size_per_layer_input": 203}
SCALED_GLOBALLY = {
    "sliding_attention": {"rope_type": "default", "rope_theta": 1e4},
    "full_attention": {"rope_type": "linear", "rope_theta": 1e6, "factor": 8.0},
}
ON_CPU = {
    "Qwen3.5": ("qwen3_5_text", HYBRID | {"linear_value_head_dim": 128}),
    "Qwen3.5 with odd sizes": (
        "qwen3_5_text",
        HYBRID | {"linear_value_head_dim": 21, "attention_bias": True},
    ),
    "Gemma 3": ("gemma3_text", GEMMA | {"rope_parameters": SCALED_GLOBALLY, "query_pre_attn_scalar": 9}),
    "Gemma 4 whose keys are its values": (
        "gemma4_text",
        GEMMA4
        | {"hidden_size_per_layer_input": 0, "attention_k_eq_v": True, "num_global_key_value_heads": 1},
    ),
    "Gemma 4 with layer inputs and shared caches": (
        "gemma4_text",
        GEMMA4
        | {"hidden_size_per_layer_input": 8, "num_kv_shared_layers": 2, "use_double_wide_mlp": True}
        | {"final_logit_softcapping": 5.0},
    ),
}
THEIRS = {
    "another activation": ("llama", {"hidden_act": "gelu"}),
    "RoPE that changes within the context": (
        "llama",
        {"rope_parameters": LONG_ROPE | {"original_max_position_embeddings": 32}},
    ),
}


def save(folder, family, changes, **options):
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(family, **SIZES | changes))
    # They start as zeros and ones, which would hide a mistake.
    scalars = (one for name, one in model.named_buffers() if name.endswith("layer_scalar"))
    for weight in (one for one in (*model.parameters(), *scalars) if one.dim() == 1):
        weight.data += 0.3 * torch.randn_like(weight)
    model.save_pretrained(folder, **options)
    return folder


def change_tensors(folder, change):
    save_file(change(load_file(file := folder / "model.safetensors")), file, {"format": "pt"})


def check(folder, *, is_ours):
    core = load(folder, max_total_tokens=128)
    assert isinstance(core.runner.model, Decoder) == is_ours
    expected = tiny_models.greedy(folder, PROMPTS, 20)
    assert generate(core, PROMPTS, 20, steps_between=2) == expected
    return expected


@pytest.mark.parametrize("name", [*OURS, *(() if gpus.HAS_GPU else ON_CPU)])
def test_the_fused_decoder_and_torchs_operators_give_transformers_tokens(name, tmp_path):
    expected = check(save(tmp_path, *(OURS | ON_CPU)[name], max_shard_size="60KB"), is_ours=True)
    core = load(tmp_path, max_total_tokens=128)
    assert gpus.HAS_GPU or core.runner.model.fused_layers
    core.runner.model.fused_layers = None
    assert generate(core, PROMPTS, 20) == expected


@pytest.mark.skipif(gpus.HAS_GPU, reason="on a GPU, transformers runs these families")
@pytest.mark.parametrize("name", ON_CPU)
def test_the_cpus_families_give_transformers_logprobs_with_an_adapter_and_run_quantized(name, tmp_path):
    family, changes = ON_CPU[name]
    folder, prompt = save(tmp_path / "model", family, changes | {"hidden_size": 64}), PROMPTS[2]
    layers = [
        "embed_tokens",
        *{
            key.split(".")[-1]
            for key, one in tiny_models.reference(folder).named_modules()
            if isinstance(one, torch.nn.Linear) and key != "lm_head"
        },
    ]
    adapter = tiny_models.save_adapter(tiny_models.reference(folder), tmp_path / "law", target_modules=layers)
    core = load(folder, adapters={"law": adapter})
    for key, path in [(None, None), ("law", adapter)]:
        [[scored]] = outputs_of(core, [asking(prompt, 0, prompt_logprobs_from=1, adapter=key)])
        _, expected = tiny_models.logprobs(tiny_models.reference(folder, path), prompt)
        found = [one.logprob for one in scored.prompt_logprobs]
        assert found == pytest.approx(expected, abs=2e-3)
    assert list(map(len, generate(load(folder, quantization="int4", dtype="auto"), PROMPTS, 3))) == [3] * 3


@pytest.mark.cuda
@pytest.mark.parametrize("name", OURS)
def test_the_gpus_kernels_give_transformers_tokens(name, tmp_path):
    core = gpus.load(save(tmp_path, *OURS[name]))
    assert generate(core, PROMPTS[:2], 6) == tiny_models.greedy(tmp_path, PROMPTS[:2], 6)


@pytest.mark.parametrize("name", THEIRS)
def test_what_it_does_not_compute_runs_through_transformers(name, tmp_path):
    check(save(tmp_path, *THEIRS[name]), is_ours=False)


def test_an_output_layer_in_the_checkpoint_is_used_even_if_the_config_ties_it(tmp_path):
    file = save(tmp_path, "llama", {}) / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"tie_word_embeddings": True}))
    check(tmp_path, is_ours=True)


def test_a_file_of_weights_that_the_config_names_is_the_one_that_is_served(tmp_path):
    tensors = load_file(save(tmp_path, "llama", {}) / "model.safetensors")
    save_file({name: -one for name, one in tensors.items()}, tmp_path / "other.safetensors", {"format": "pt"})
    file = tmp_path / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"transformers_weights": "other.safetensors"}))
    check(tmp_path, is_ours=False)


def test_tensors_with_other_names_are_left_to_transformers_which_refuses_a_missing_one(tmp_path):
    save(tmp_path, "qwen3", {"tie_word_embeddings": True})
    change_tensors(
        tmp_path, lambda tensors: {name.removeprefix("model."): one for name, one in tensors.items()}
    )
    check(tmp_path, is_ours=False)
    change_tensors(
        save(tmp_path, "qwen3", {}),
        lambda tensors: {name: one for name, one in tensors.items() if "1.self_attn.k_norm" not in name},
    )
    with pytest.raises(ModelError, match=r"lacks a weight .* model\.layers\.1\.self_attn\.k_norm"):
        load(tmp_path)


PROGRAM = """
import sys
from prometheus_client import CollectorRegistry
from modelyard_common.launch import ServingSpec
from modelyard_serving.apps.text2text import Text2Text

spec = ServingSpec(model="m", task="text2text", folder=sys.argv[1], accelerator="cpu")
Text2Text(spec, CollectorRegistry()).load()
print([name for name in ("transformers.modeling_utils", "torch._dynamo", "scipy") if name in sys.modules])
"""


@pytest.mark.slow
def test_it_starts_without_transformers_modeling_code(tiny_llama):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, tiny_llama], cwd=ROOT, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "[]\n"), done.stderr
