"""The sizes that a model's config names."""

from typing import NamedTuple

from modelyard.resources.schema import Json


def number(config: Json, *names: str) -> int | None:
    """Model families name the same thing differently."""
    values = (config.get(name) for name in names)
    return next((value for value in values if isinstance(value, int) and 0 < value < 2**31), None)


def text_part(config: Json) -> Json:
    return config["text_config"] if isinstance(config.get("text_config"), dict) else config


class Attention(NamedTuple):
    layers: int
    query_heads: int
    key_heads: int
    head_size: int


def attention_of(config: Json) -> Attention | None:
    layers = number(config, "num_hidden_layers", "n_layer", "n_layers", "num_layers")
    heads = number(config, "num_attention_heads", "n_head", "n_heads", "num_heads")
    width = number(config, "hidden_size", "n_embd", "d_model")
    if not (layers and heads and width):
        return None
    key_heads = number(config, "num_key_value_heads") or heads
    return Attention(layers, heads, key_heads, number(config, "head_dim") or width // heads)


def cache_values_per_token(config: Json) -> int | None:
    shape = attention_of(config)
    return min(2**31, 2 * shape.layers * shape.key_heads * shape.head_size) if shape else None
