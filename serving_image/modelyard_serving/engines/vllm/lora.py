"""vLLM's options for LoRA adapters. vLLM ignores tensors that do not fit, so they are checked here."""

import json
from functools import partial
from pathlib import Path

import torch
from transformers import PreTrainedConfig

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.engines import VLLM_LORA_RANKS
from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.lora.loading import load_lora
from modelyard_serving.engines.lora.modules import find_module
from modelyard_serving.models.pretrained import model_class
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.lora_config import read_settings

MAX_LORAS = 8


def served_name(adapter: str) -> str:
    """The adapter's name in vLLM. The prefix keeps it apart from the base model's, which is a path."""
    return f"adapter-{adapter}"


def adapter_options(spec: ServingSpec, config: PreTrainedConfig) -> list[str]:
    if not spec.adapters:
        return []
    with torch.device("meta"):
        shapes = model_class(spec.folder, config).from_config(
            config, trust_remote_code=spec.config.trust_remote_code
        )
    largest, kinds = 0, set()
    for adapter in spec.adapters:
        layers = load_lora(adapter, partial(find_module, shapes, lambda _: shapes.device))
        ranks = {len(one.down) for one in layers.values()}
        is_even = len(ranks) == 1 and not read_settings(Folder(Path(adapter.folder))).alpha_pattern
        ends = shapes.get_input_embeddings(), shapes.get_output_embeddings()
        if (
            not is_even
            or max(ranks) > VLLM_LORA_RANKS[-1]
            or any(shapes.get_submodule(name) in ends for name in layers)
        ):
            raise ModelError(
                Reason.UNSUPPORTED_CONFIG,
                f"With vLLM, the adapter {adapter.name} must have one alpha and one rank, up to "
                f"{VLLM_LORA_RANKS[-1]}, and leave the embeddings and the output layer alone. "
                "Set config.engine to builtin.",
            )
        largest = max(largest, *ranks)
        kinds |= {name.rpartition(".")[2] for name in layers}
    return [
        "--enable-lora",
        f"--max-loras={min(MAX_LORAS, len(spec.adapters))}",
        f"--max-cpu-loras={len(spec.adapters)}",
        f"--max-lora-rank={next(rank for rank in VLLM_LORA_RANKS if rank >= largest)}",
        # By default vLLM also wraps the output layer, and then crashes on prompt logprobs.
        "--lora-target-modules",
        *sorted(kinds),
        "--lora-modules",
        *(json.dumps({"name": served_name(one.name), "path": one.folder}) for one in spec.adapters),
    ]
