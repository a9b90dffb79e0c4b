"""vLLM's options for LoRA adapters. vLLM ignores tensors that do not fit, so they are checked here."""

from pathlib import Path

import torch
from transformers import PreTrainedConfig

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.engines import VLLM_LORA_RANKS
from modelyard_common.launch import ServedAdapter, ServingSpec
from modelyard_common.sizing import ADAPTER_SLOTS
from modelyard_serving.engines.lora.loading import read_shapes
from modelyard_serving.engines.lora.modules import base_layers
from modelyard_serving.models.pretrained import model_class
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.lora_config import read_settings


class VllmLora:
    def __init__(self, spec: ServingSpec, config: PreTrainedConfig) -> None:
        with torch.device("meta"):
            shapes = model_class(spec.folder, config).from_config(
                config, trust_remote_code=spec.config.trust_remote_code
            )
        self._layers = base_layers(shapes, lambda _: shapes.device)
        head = shapes.get_output_embeddings()
        self._linears = {
            name
            for name, one in shapes.named_modules()
            if self._layers[name].shape and one is not head and not isinstance(one, torch.nn.Embedding)
        }
        wanted = spec.config.max_lora_rank or max(map(self._rank_of, spec.adapters))
        self._max_rank = next(rank for rank in VLLM_LORA_RANKS if rank >= wanted)

    def _rank_of(self, adapter: ServedAdapter) -> int:
        layers = read_shapes(adapter, self._layers.get)
        ranks = {len(one.down) for one in layers.values()}
        is_even = len(ranks) == 1 and not read_settings(Folder(Path(adapter.folder))).alpha_pattern
        if not is_even or max(ranks) > VLLM_LORA_RANKS[-1] or layers.keys() - self._linears:
            raise ModelError(
                Reason.UNSUPPORTED_CONFIG,
                f"With vLLM, the adapter {adapter.name} must have one alpha and one rank, up to "
                f"{VLLM_LORA_RANKS[-1]}, and leave the embeddings and the output layer alone. "
                "Set config.engine to builtin.",
            )
        return max(ranks)

    def check(self, adapter: ServedAdapter) -> None:
        if (rank := self._rank_of(adapter)) > self._max_rank:
            message = f"The adapter {adapter.name} has the rank {rank}. Set config.maxLoraRank to that."
            raise ModelError(Reason.UNSUPPORTED_CONFIG, message)

    def options(self) -> list[str]:
        return [
            "--enable-lora",
            # vLLM keeps as many in memory, and reads the others from their files when they are asked for.
            f"--max-loras={ADAPTER_SLOTS}",
            f"--max-lora-rank={self._max_rank}",
            # By default vLLM also wraps the output layer, and then crashes on prompt logprobs.
            "--lora-target-modules",
            *sorted({name.rpartition(".")[2] for name in self._linears}),
        ]
