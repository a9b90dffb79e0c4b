"""Reads the attention sizes from a model's config.json, to size the KV cache."""

from typing import NamedTuple

from modelyard.resources.schema import Json


def number(config: Json, *names: str) -> int | None:
    """The first valid value among `names`, since model families name the same size differently."""
    values = (config.get(name) for name in names)
    return next((value for value in values if isinstance(value, int) and 0 < value < 2**31), None)


def text_part(config: Json) -> Json:
    return config["text_config"] if isinstance(config.get("text_config"), dict) else config


class Attention(NamedTuple):
    layers: int
    query_heads: int
    kv_heads: int
    head_size: int


def attention_of(config: Json) -> Attention | None:
    layers = number(config, "num_hidden_layers", "n_layer", "n_layers", "num_layers")
    heads = number(config, "num_attention_heads", "n_head", "n_heads", "num_heads")
    width = number(config, "hidden_size", "n_embd", "d_model")
    if not (layers and heads and width):
        return None
    kv_heads = number(config, "num_key_value_heads") or heads
    return Attention(layers, heads, kv_heads, number(config, "head_dim") or width // heads)


def cache_values_per_token(config: Json) -> int | None:
    shape = attention_of(config)
    return min(2**31, 2 * shape.layers * shape.kv_heads * shape.head_size) if shape else None
