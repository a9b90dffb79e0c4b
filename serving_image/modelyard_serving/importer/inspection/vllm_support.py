"""Finds, before any download, whether `engine: auto` may give a model or an adapter to vLLM."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from modelyard.resources.schema import Json
from modelyard_common.engines import VLLM_LORA_RANKS
from modelyard_serving.store.model_config import attention_of, number, text_part

# The architectures of the pinned vLLM. `make test-vllm` compares this file with vLLM's registry.
ARCHITECTURES = Path(__file__).with_name("vllm_architectures.txt")
SMALLEST_HEAD = 32


@cache
def _architectures() -> set[str]:
    return set(ARCHITECTURES.read_text(encoding="utf-8").split())


def about_model(config: Json) -> str | None:
    named = config.get("architectures")
    if not (isinstance(named, list) and _architectures() & set(map(str, named))):
        return "vLLM does not implement its architecture"
    if (shape := attention_of(text_part(config))) and shape.head_size < SMALLEST_HEAD:
        return f"its attention heads are smaller than {SMALLEST_HEAD}"
    return None


def about_adapter(config: Json, tensors: Collection[str]) -> str | None:
    if config.get("rank_pattern") or config.get("alpha_pattern"):
        return "an adapter has several ranks or alphas"
    if (number(config, "r") or 0) > VLLM_LORA_RANKS[-1]:
        return f"an adapter's rank is above {VLLM_LORA_RANKS[-1]}"
    if re.search("embed|lm_head|wte", " ".join([*tensors, str(config.get("target_modules"))])):
        return "an adapter changes the embeddings or the output layer"
    return None
