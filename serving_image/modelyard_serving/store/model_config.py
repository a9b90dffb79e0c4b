"""Reads a model's layers and their sizes from its config.json, to size the KV cache."""

import math
import re
from collections import ChainMap
from collections.abc import Mapping
from typing import Any, NamedTuple

from modelyard.resources.schema import Json

# The kinds of layer that the built-in engine runs in a batch. The last two only transform each token.
BATCHABLE_LAYERS = {
    "full_attention",
    "sliding_attention",
    "linear_attention",
    "conv",
    "hybrid",
    "hybrid_sliding",
    "moe",
    "mlp",
}


def number(config: Mapping[str, Any], *names: str) -> int | None:
    """The first valid value among `names`, since model families name the same size differently."""
    values = (config.get(name) for name in names)
    return next((value for value in values if isinstance(value, int) and 0 < value < 2**31), None)


def text_part(config: Json) -> Json:
    return config["text_config"] if isinstance(config.get("text_config"), dict) else config


def is_causal_lm(config: Json) -> bool:
    return bool(re.search("ForCausalLM|LMHeadModel", str(config.get("architectures"))))


class Attention(NamedTuple):
    query_heads: int
    kv_heads: int
    head_size: int


def attention_of(config: Mapping[str, Any]) -> Attention | None:
    heads = number(config, "num_attention_heads", "n_head", "n_heads")
    width = number(config, "hidden_size", "n_embd", "d_model")
    if not (heads and width):
        return None
    kv_heads = number(config, "num_key_value_heads") or heads
    return Attention(heads, kv_heads, number(config, "head_dim") or width // heads)


# The letters of Nemotron-H's pattern, and older names for transformers' kinds of layer.
LAYER_NAMES = {
    "M": "linear_attention",
    "*": "full_attention",
    "E": "moe",
    "-": "mlp",
    "mamba": "linear_attention",
    "attention": "full_attention",
}
MOST_LAYERS = 4096


def layer_types(config: Json) -> list[str]:
    """Each layer's kind, by transformers' names. Families spell the pattern in several ways."""
    given = (
        config.get("layer_types") or config.get("layers_block_type") or config.get("hybrid_override_pattern")
    )
    if isinstance(given, list | str):
        return [LAYER_NAMES.get(str(one), str(one)) for one in given[:MOST_LAYERS]]
    layers = range(
        min(MOST_LAYERS, number(config, "num_hidden_layers", "n_layer", "n_layers", "num_layers") or 0)
    )
    if isinstance(full := config.get("full_attn_idxs"), list):
        return ["full_attention" if index in full else "conv" for index in layers]
    if period := number(config, "attn_layer_period"):
        offset = number(config, "attn_layer_offset") or 0
        return ["full_attention" if index % period == offset else "linear_attention" for index in layers]
    for key, other in [
        ("full_attention_interval", "linear_attention"),
        ("sliding_window_pattern", "sliding_attention"),
    ]:
        if period := number(config, key):
            return [other if (index + 1) % period else "full_attention" for index in layers]
    if number(config, "state_size", "mamba_d_state"):
        return ["hybrid" if attention_of(config) else "linear_attention"] * len(layers)
    if number(config, "index_topk"):
        return ["indexed_attention"] * len(layers)
    if number(config, "attention_chunk_size"):
        return ["chunked_attention"] * len(layers)
    return ["full_attention"] * len(layers)


def _cached_heads(config: Mapping[str, Any], kind: str) -> tuple[int, int]:
    """A layer's KV heads, and the values that each keeps for a token."""
    if latent := number(config, "kv_lora_rank"):
        return 1, latent + (number(config, "qk_rope_head_dim") or 0) + (number(config, "index_head_dim") or 0)
    if not (shape := attention_of(config)):
        return 0, 0
    heads, size = shape.kv_heads, shape.head_size
    # Gemma 4's full-attention layers have fewer and larger heads.
    if kind == "full_attention" and (larger := number(config, "global_head_dim")):
        heads, size = (
            (config.get("attention_k_eq_v") and number(config, "num_global_key_value_heads")) or heads,
            larger,
        )
    return heads, 2 * size


def _state_values(config: Json, kind: str) -> int:
    def size(*names: str) -> int:
        return number(config, *names) or 0

    if kind == "conv":
        return size("hidden_size") * size("conv_L_cache")
    if value_heads := size("linear_num_value_heads"):
        values, key_size = value_heads * size("linear_value_head_dim"), size("linear_key_head_dim")
        channels = values + 2 * size("linear_num_key_heads") * key_size
        return values * key_size + channels * size("linear_conv_kernel_dim")
    inner = size("mamba_num_heads") * size("mamba_head_dim") or size("hidden_size") * size(
        "mamba_expand", "expand"
    )
    state = size("ssm_state_size", "mamba_d_state", "state_size")
    channels = inner + 2 * size("n_groups", "mamba_n_groups") * state
    return inner * state + channels * size("conv_kernel", "mamba_d_conv")


class CacheLayout(NamedTuple):
    # The values per token in the layers that keep all tokens, and in the layers that keep a window.
    full_values: int
    window_values: int
    window_tokens: int
    # The bytes per sequence. States are counted in float32, in which most models keep them.
    state_bytes: int
    # The most tensor-parallel ranks that can divide every layer's cache. A latent cache has one head.
    kv_heads: int


def _layer_configs(config: Json, count: int) -> list[Mapping[str, Any]]:
    """Each layer's config. transformers keys the overrides by layer number, perhaps with leading zeros."""
    given = config.get("per_layer_config")
    own = (
        {key.lstrip("0") or "0": one for key, one in given.items() if isinstance(one, dict)}
        if isinstance(given, dict)
        else {}
    )
    return [ChainMap(own.get(str(index), {}), config) for index in range(count)]


def cache_layout(config: Json) -> CacheLayout | None:
    if not (kinds := layer_types(config)):
        return None
    window = number(config, "sliding_window") or 0
    layers = list(zip(_layer_configs(config, len(kinds)), kinds, strict=True))
    windowed = [(own, kind) for own, kind in layers if "sliding" in kind and window]
    attending = [
        (own, kind) for own, kind in layers if kind not in ("linear_attention", "conv", "moe", "mlp")
    ]
    in_window = sum(math.prod(_cached_heads(*layer)) for layer in windowed)
    in_all = sum(math.prod(_cached_heads(*layer)) for layer in attending)
    states = sum(
        _state_values(config, kind) for kind in kinds if kind.startswith(("linear", "conv", "hybrid"))
    )
    heads = min((_cached_heads(*layer)[0] for layer in attending), default=0)
    sizes = in_all - in_window, in_window, window if windowed else 0, 4 * states, heads
    return CacheLayout(*(min(2**40, one) for one in sizes))
