"""Runs an unchanged transformers model on a batch, with our attention plugged into its AttentionInterface."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, PreTrainedModel

from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.model_runner.latent_attention import (
    absorb_latent_attention,
    attend_in_latent_space,
    is_absorbed,
)
from modelyard_serving.store.model_config import BATCHABLE_LAYERS

IMPLEMENTATION = "modelyard"
# What models pass to attention that is either handled here or does not change its result.
UNDERSTOOD = {
    "dropout",
    "scaling",
    "sliding_window",
    "softcap",
    "s_aux",
    "position_ids",
    "use_cache",
    "is_causal",
}

# Takes the layer's number, the queries, the keys and the values, and returns attention's output.
Attend = Callable[[int, Tensor, Tensor, Tensor], Tensor]


class NotBatchableError(Exception):
    """The model mixes tokens in some way other than plain causal attention."""


def _attention(
    module: nn.Module,
    queries: Tensor,
    *arguments: Any,
    modelyard_attention: Callable[..., Tensor],
    **options: Any,
) -> tuple[Tensor, None]:
    if not is_absorbed(module):
        return modelyard_attention(module, queries, *arguments, **options), None
    return attend_in_latent_space(
        module, queries, lambda latent: modelyard_attention(module, latent, *arguments, **options)
    ), None


AttentionInterface.register(IMPLEMENTATION, _attention)


def set_text_attention(model: PreTrainedModel, implementation: str) -> None:
    """Sets the language model's attention implementation, and leaves a vision encoder's alone."""
    config, text = model.config, model.config.get_text_config()
    parts = {name: implementation for name in config.sub_configs if getattr(config, name) is text}
    model.set_attn_implementation(parts or implementation)


def _run(
    model: nn.Module, tokens: Tensor, logits_indices: Tensor, attention: object, inputs: Mapping[str, object]
) -> Tensor:
    output = model(
        input_ids=tokens,
        use_cache=False,
        logits_to_keep=logits_indices,
        modelyard_attention=attention,
        **inputs,
    )
    logits: Tensor = output.logits[0]
    return logits


def run_model(
    model: nn.Module,
    tokens: Tensor,
    positions: Tensor,
    logits_indices: Tensor,
    attend: Attend,
    **inputs: object,
) -> Tensor:
    """Returns the logits. Layers are numbered by call order, which also works if they share modules."""
    calls = count()

    def attention(
        module: nn.Module, queries: Tensor, keys: Tensor, values: Tensor, *_: Any, **__: Any
    ) -> Tensor:
        by_token = (tensor.transpose(1, 2)[0] for tensor in (queries, keys, values))
        return attend(next(calls), *by_token)[None]

    return _run(model, tokens, logits_indices, attention, {"position_ids": positions, **inputs})


@contextmanager
def last_hidden_states(model: PreTrainedModel) -> Iterator[list[Tensor]]:
    """Collects what transformers calls hidden_states[-1], without keeping every layer's."""
    states: list[Tensor] = []
    with model.get_decoder().register_forward_hook(lambda _, __, output: states.append(output[0][0])):
        yield states


def _check_config(model: PreTrainedModel, max_total_tokens: int, *, has_state: bool) -> None:
    config = model.config.get_text_config()
    if others := set(getattr(config, "layer_types", None) or ()) - BATCHABLE_LAYERS:
        raise NotBatchableError(f"it has {min(others)} layers")
    # Hybrid models do not declare it, since their other layers need a state that most back ends lack.
    is_replaceable = model._can_set_attn_implementation() if has_state else model.is_backend_compatible()
    if hasattr(config, "num_attention_heads") and not is_replaceable:
        raise NotBatchableError("its attention cannot be replaced")
    rope = getattr(config, "rope_parameters", None) or {}
    short = rope.get("original_max_position_embeddings", 0)
    # The longest sequence in a batch would switch the position encoding for all of them.
    if rope.get("rope_type") == "longrope" and max_total_tokens > short:
        raise NotBatchableError(
            f"its position encoding changes beyond {short} tokens; set maxTotalTokens to that"
        )


def _window(model: PreTrainedModel, module: nn.Module, options: dict[str, Any]) -> int | None:
    """Some models put their window only into the mask, which is not built here."""
    config = model.config.get_text_config()
    kinds, index = getattr(config, "layer_types", None), getattr(module, "layer_idx", None)
    slides = "sliding" in kinds[index] if kinds and index is not None else not kinds
    window = options.get("sliding_window", getattr(config, "sliding_window", None) if slides else None)
    return int(window) if window else None


def take_over_attention(
    model: PreTrainedModel, max_total_tokens: int, *, has_state: bool = False
) -> list[AttentionSpec]:
    """Switches the model to our attention, and runs one token to learn each layer's AttentionSpec."""
    config = model.config.get_text_config()
    _check_config(model, max_total_tokens, has_state=has_state)
    layers = []

    def record(
        module: nn.Module, queries: Tensor, keys: Tensor, values: Tensor, mask: object, **options: Any
    ) -> Tensor:
        unknown = [
            name
            for name in options.keys() - UNDERSTOOD
            if options[name] is not None and options[name] is not False
        ]
        if unknown or mask is not None or options.get("is_causal") is False:
            raise NotBatchableError(f"its attention takes {unknown[0] if unknown else 'a mask of its own'}")
        spec = AttentionSpec(
            query_heads=queries.shape[1],
            kv_heads=keys.shape[1],
            key_size=keys.shape[3],
            value_size=values.shape[3],
            scale=options.get("scaling") or keys.shape[3] ** -0.5,
            window=(window := _window(model, module, options)),
            frees_blocks=window is not None and window < max_total_tokens,
            keys_are_values=is_absorbed(module),
            softcap=options.get("softcap"),
            sinks=options.get("s_aux"),
            device=None if queries.device == model.device else queries.device,
        )
        layers.append(spec)
        return queries.new_zeros(1, queries.shape[2], spec.query_heads, spec.value_size)

    if hasattr(config, "num_attention_heads"):
        set_text_attention(model, IMPLEMENTATION)
    absorb_latent_attention(model, lambda: config._attn_implementation == IMPLEMENTATION)
    zero = torch.zeros(1, 1, dtype=torch.long, device=model.device)
    _run(model, zero, zero[0], record, {"position_ids": zero})
    return layers
