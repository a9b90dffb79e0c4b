"""Writes models and an adapter with random weights, and loads them into the GPU's model runner."""

import gc
import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoConfig, AutoModelForCausalLM

from modelyard.resources.settings import Config
from modelyard.tasks import Task
from modelyard_common.launch import ServedAdapter, ServingSpec
from modelyard_common.sizing import cache_tokens
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.core import BatchingCore
from modelyard_serving.engines.builtin.load import load_model
from modelyard_serving.engines.builtin.runner.cuda import CudaModelRunner
from modelyard_serving.engines.builtin.runner.cuda_graph import Capture

FIELDS = "hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads", "num_key_value_heads"
SHAPES = {
    "Qwen3-8B": (4096, 12288, 36, 32, 8),
    "Qwen3-1.7B": (2048, 6144, 28, 16, 8),
    "Qwen3-0.6B": (1024, 3072, 28, 16, 8),
    "tiny": (64, 96, 1, 2, 1),
}
ADAPTER, RANK, ALPHA = "adapter", 8, 16


class InterpretedRunner(CudaModelRunner):
    """The GPU's runner in Triton's interpreter. It measures no VRAM, and replays a graph by running it."""

    def kv_cache_tokens(self, specs: list[AttentionSpec], spec: ServingSpec) -> int:
        return cache_tokens(spec.config, "gpu")

    def capturer(self) -> Capture:
        return lambda forward: forward


def shape_of(name: str, **changes: int) -> dict[str, int]:
    sizes = {"head_dim": 32, "vocab_size": 512} if name == "tiny" else {"head_dim": 128, "vocab_size": 151936}
    return dict(zip(FIELDS, SHAPES[name], strict=True)) | sizes | changes


def write_model(folder: Path, shape: dict[str, int], device: torch.device) -> Path:
    torch.manual_seed(0)
    # Each layer then changes what it is given by about as much as it is given.
    config = AutoConfig.for_model("qwen3", **shape, initializer_range=shape["hidden_size"] ** -0.5)
    with device:
        AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).save_pretrained(folder)
    free_memory()
    return folder


def write_adapter(folder: Path, shape: dict[str, int]) -> dict[str, torch.Tensor]:
    """Returns what it adds to each weight that it changes."""
    folder.mkdir()
    hidden, tensors, added = shape["hidden_size"], dict[str, torch.Tensor](), {}
    outputs = {
        "self_attn.q_proj": shape["num_attention_heads"] * shape["head_dim"],
        "mlp.up_proj": shape["intermediate_size"],
    }
    for layer, size in outputs.items():
        down, up = torch.randn(RANK, hidden) * hidden**-0.5, torch.randn(size, RANK) * 0.1
        name = f"model.layers.0.{layer}"
        tensors |= {
            f"base_model.model.{name}.lora_A.weight": down,
            f"base_model.model.{name}.lora_B.weight": up,
        }
        added[name] = up @ down * ALPHA / RANK
    save_file(tensors, folder / "adapter_model.safetensors")
    (folder / "adapter_config.json").write_text(
        json.dumps({"peft_type": "LORA", "r": RANK, "lora_alpha": ALPHA})
    )
    return added


def spec_of(folder: Path, config: Config, device: torch.device, adapter: Path | None = None) -> ServingSpec:
    on_gpu = device.type == "cuda"
    # A short context has few splits, which the interpreter runs one by one.
    config = config if on_gpu else config.model_copy(update={"max_total_tokens": 128})
    return ServingSpec(
        model="model",
        task=Task.TEXT2TEXT,
        folder=str(folder),
        accelerator="gpu" if on_gpu else "cpu",
        config=config,
        adapters=(ServedAdapter(name=ADAPTER, folder=str(adapter)),) if adapter else (),
    )


def load(folder: Path, config: Config, device: torch.device, adapter: Path | None = None) -> BatchingCore:
    spec = spec_of(folder, config, device, adapter)
    core = (loaded := load_model(spec, None if device.type == "cuda" else InterpretedRunner)).core
    for one in spec.adapters:
        loaded.adapters.put(one.name, loaded.adapters.read(one))
    if not isinstance(core, BatchingCore):
        raise RuntimeError(f"it is not batched, since {core.describe()['why_serial']}")
    if (state := core.runner.compile_state) != ("off" if config.compile is False else "ready"):
        raise RuntimeError(f"its CUDA graphs: {state}")
    return core


def free_memory() -> None:
    gc.collect()
    if torch.cuda.is_available():
        torch.cuda.empty_cache()
