"""Common models on each GPU: vLLM's own checks of its config and cache, on the options that we would pass."""

import json
import subprocess
from types import SimpleNamespace

import pytest
import torch
from transformers import AutoConfig

from modelyard.quantities import GIB, MIB
from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.vllm.options import ServedModel, options
from modelyard_serving.engines.vllm.process import vllm_python
from modelyard_serving.store.model_config import cache_layout
from tests.support.clouds import GPUS, cloud, deployed, pool, raw_node
from tests.support.project import spec_of

pytestmark = [pytest.mark.vllm, pytest.mark.timeout(1200)]


def shape(kind, architecture, layers, hidden, heads, kv_heads, context, **more):
    sizes = {"num_hidden_layers": layers, "hidden_size": hidden, "max_position_embeddings": context}
    sizes |= {"num_attention_heads": heads, "num_key_value_heads": kv_heads}
    return AutoConfig.for_model(kind, architectures=[architecture], dtype="bfloat16", **sizes, **more)


STATES = {"linear_num_key_heads": 16, "linear_num_value_heads": 48, "mamba_ssm_dtype": "float32"}
LATENT = {"kv_lora_rank": 512, "qk_rope_head_dim": 64}
# Each one's config, its parameters and its checkpoint's size in billions, and its quantization.
MODELS = {
    "Qwen3-8B": (shape("qwen3", "Qwen3ForCausalLM", 36, 4096, 32, 8, 40_960, head_dim=128), 8.2, 16.4, None),
    "Qwen3-32B": (
        shape("qwen3", "Qwen3ForCausalLM", 64, 5120, 64, 8, 40_960, head_dim=128),
        32.8,
        65.5,
        None,
    ),
    "Llama-3.1-70B-FP8": (shape("llama", "LlamaForCausalLM", 80, 8192, 64, 8, 131_072), 70.6, 72.7, "fp8"),
    # As Qwen3-Next, which has the same cache, since vLLM imports Qwen3.5 only with torchvision.
    "Qwen3.5-27B-FP8": (
        shape("qwen3_next", "Qwen3NextForCausalLM", 64, 5120, 24, 4, 262_144, head_dim=256, **STATES),
        27.8,
        30.9,
        "fp8",
    ),
    "GLM-4.7-Flash": (
        shape("glm4_moe_lite", "Glm4MoeLiteForCausalLM", 47, 2048, 20, 20, 202_752, **LATENT),
        31.2,
        62.4,
        None,
    ),
    "gpt-oss-20b": (
        shape("gpt_oss", "GptOssForCausalLM", 24, 2880, 64, 8, 131_072, head_dim=64),
        20.9,
        13.8,
        "mxfp4",
    ),
}
NAMES = [name for name in GPUS if name != "T4"]
# Several GPUs each keep all of these models' cache, or much of it.
OF_FEW_HEADS, LONG = ("GLM-4.7-Flash", "Qwen3.5-27B-FP8"), 200_000
# What vLLM's profiling is taken to find for activations, CUDA graphs and NCCL.
OVERHEAD_BYTES = 2 * GIB

# With no GPU there are no layers to ask, so their specs are built from vLLM's reading of the config.
ASK = """
import json, math, sys
import torch
from vllm.engine.arg_utils import AsyncEngineArgs
from vllm.entrypoints.launchers.cli_args import make_arg_parser
from vllm.model_executor.models import ModelRegistry
from vllm.utils.argparse_utils import FlexibleArgumentParser
from vllm.v1 import kv_cache_interface as specs
from vllm.v1.core.kv_cache_utils import get_kv_cache_configs

def layers(config):
    model, text = config.model_config, config.model_config.hf_text_config
    kinds = getattr(text, "layer_types", None) or ["full_attention"] * text.num_hidden_layers
    heads = model.get_num_kv_heads(config.parallel_config)
    common = {"num_kv_heads": heads, "head_size": model.get_head_size(), "dtype": model.dtype}
    full, block, by_kind = specs.MLAAttentionSpec if model.use_mla else specs.FullAttentionSpec, 16, {}
    if model.is_hybrid:
        kind, _ = ModelRegistry.resolve_model_cls(model.architecture, model_config=model)
        state = {
            "shapes": kind.get_mamba_state_shape_from_config(config),
            "dtypes": kind.get_mamba_state_dtype_from_config(config),
            "mamba_cache_mode": config.cache_config.mamba_cache_mode,
        }
        size = specs.MambaSpec(block_size=1, **state).page_size_bytes
        block *= math.ceil(size / full(block_size=block, **common).page_size_bytes)
        page = full(block_size=block, **common).page_size_bytes
        by_kind["linear_attention"] = specs.MambaSpec(block_size=block, page_size_padded=page, **state)
    if "sliding_attention" in kinds:
        window = text.sliding_window
        by_kind["sliding_attention"] = specs.SlidingWindowSpec(block_size=16, sliding_window=window, **common)
    by_kind["full_attention"], config.cache_config.block_size = full(block_size=block, **common), block
    return {f"model.layers.{number}.attn": by_kind[kind] for number, kind in enumerate(kinds)}

parser, answers = make_arg_parser(FlexibleArgumentParser()), {}
for name, (arguments, vram, taken) in json.load(sys.stdin).items():
    parsed = parser.parse_args([*arguments, "--distributed-executor-backend=mp"])
    parsed.model = parsed.model_tag
    try:
        config = AsyncEngineArgs.from_cli_args(parsed).create_engine_config()
        # Only the CPU build turns it off for latent attention.
        assert config.cache_config.enable_prefix_caching or config.model_config.use_mla, name
        config.cache_config.kv_cache_layout = "LBHNC"
        free, ranks = int(vram * parsed.gpu_memory_utilization - taken), parsed.tensor_parallel_size
        every, count = list(layers(config).items()), parsed.pipeline_parallel_size
        size = -(-len(every) // count)
        stages = [dict(every[size * one : size * (one + 1)]) for one in range(count)]
        cache = get_kv_cache_configs(config, stages * ranks, [free] * ranks * count)[0]
        has_states = not cache.has_mamba_layers or parsed.max_num_seqs <= cache.num_blocks
        answers[name] = config.model_config.max_model_len if has_states else "too few Mamba blocks"
    except ValueError as error:
        answers[name] = str(error)
print("ANSWER", json.dumps(answers))
"""


def facts_of(config, billions, gigabytes, quantization):
    layout = cache_layout(config.to_dict())
    facts = {
        "parameters": round(billions * 1e9),
        "weightBytes": round(gigabytes * 1e9),
        "quantization": quantization,
        "contextTokens": config.max_position_embeddings,
        "cacheValuesPerToken": layout.full_values,
        "windowValuesPerToken": layout.window_values,
        "windowTokens": layout.window_tokens,
        "stateBytes": layout.state_bytes,
        "kvHeads": layout.kv_heads,
    }
    return {name: value for name, value in facts.items() if value}


def case(model, gpu, folder, **fields):
    """vLLM's arguments, a GPU's memory, and what is taken of that. Every cloud and a pool must agree."""
    (config, *sizes), (mebibytes, *clouds) = MODELS[model], GPUS[gpu]
    ways = [*(cloud(raw_node(one)) for one in clouds), cloud(pools=[pool(vram=f"{mebibytes}Mi", gpus=8)])]
    cases = []
    for scenario in ways:
        spec = ServingSpec(
            **spec_of(deployed(scenario, facts_of(config, *sizes), **fields)[1]) | {"folder": str(folder)}
        )
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                torch.cuda, "get_device_properties", lambda _: SimpleNamespace(total_memory=mebibytes * MIB)
            )
            arguments = options(ServedModel(spec, config, torch.device("cuda"), torch.bfloat16))
        cases.append([arguments, mebibytes * MIB, spec.weight_bytes_per_gpu + OVERHEAD_BYTES])
    assert cases == cases[:1] * len(ways)
    return cases[0]


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    cases = {}
    for model, (config, *_) in MODELS.items():
        config.save_pretrained(folder := tmp_path_factory.mktemp("model"))
        cases |= {f"{model} {gpu}": case(model, gpu, folder) for gpu in NAMES}
        cases |= {
            f"{model} {gpu} long": case(model, gpu, folder, config={"maxTotalTokens": LONG})
            for gpu in NAMES
            if model in OF_FEW_HEADS
        }
    arguments, *memory = cases["Qwen3.5-27B-FP8 L4"]
    cases["too many sequences"] = [[*arguments, "--max-num-seqs=1024"], *memory]
    arguments, *memory = cases["Qwen3-8B L4"]
    cases["too long"] = [[*arguments, "--max-model-len=40960"], *memory]
    done = subprocess.run([vllm_python(), "-c", ASK], input=json.dumps(cases), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.partition("ANSWER")[2].splitlines()[0])


@pytest.mark.parametrize("gpu", NAMES)
@pytest.mark.parametrize("model", MODELS)
def test_vllm_would_start_with_a_useful_context(answers, model, gpu):
    found = answers[f"{model} {gpu}"]
    assert isinstance(found, int), found
    assert found >= 4096


@pytest.mark.parametrize("gpu", NAMES)
@pytest.mark.parametrize("model", OF_FEW_HEADS)
def test_a_given_context_gets_the_gpus_that_it_needs(answers, model, gpu):
    assert answers[f"{model} {gpu} long"] == LONG


def test_those_checks_can_fail(answers):
    assert (answers["too many sequences"], "KV cache" in answers["too long"]) == (
        "too few Mamba blocks",
        True,
    )
