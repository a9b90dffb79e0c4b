"""Plugs our paged attention into a transformers model, through its AttentionInterface."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, PreTrainedModel

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend, AttentionSpec
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.models.interface import NotBatchableError
from modelyard_serving.engines.builtin.models.transformers.latent_attention import (
    LatentAttention,
    latent_attention_of,
)
from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.store.model_config import BATCHABLE_LAYERS

IMPLEMENTATION = "modelyard"
# The attention arguments that are either handled here or do not change the result.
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


def _attention(
    *arguments: Any, modelyard_attention: Callable[..., Tensor], **options: Any
) -> tuple[Tensor, None]:
    """Calls `modelyard_attention`, which transformers passes down from the forward call's arguments."""
    return modelyard_attention(*arguments, **options), None


AttentionInterface.register(IMPLEMENTATION, _attention)


def _check_config(model: PreTrainedModel, max_total_tokens: int, *, has_state: bool) -> None:
    config = model.config.get_text_config()
    if others := set(getattr(config, "layer_types", None) or ()) - BATCHABLE_LAYERS:
        raise NotBatchableError(f"it has {min(others)} layers")
    # Hybrid models do not declare back end support, since most back ends lack their layers' state.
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
    """The layer's sliding window. It may come from the config, as some models put it only in the mask."""
    config = model.config.get_text_config()
    kinds, index = getattr(config, "layer_types", None), getattr(module, "layer_idx", None)
    slides = "sliding" in kinds[index] if kinds and index is not None else not kinds
    window = options.get("sliding_window", getattr(config, "sliding_window", None) if slides else None)
    return int(window) if window else None


class PagedAttention:
    def __init__(self, model: PreTrainedModel, adapters: LoraLayers) -> None:
        self._model, self._adapters = model, adapters
        self._config = model.config.get_text_config()
        self._own_implementation = self._config._attn_implementation
        self._latent: dict[nn.Module, LatentAttention] = {}

    def switch(self, *, is_paged: bool) -> None:
        """Switches the text layers between paged attention and the model's own. A vision encoder is left."""
        config, wanted = self._model.config, IMPLEMENTATION if is_paged else self._own_implementation
        if hasattr(self._config, "num_attention_heads") and self._config._attn_implementation != wanted:
            parts = {name: wanted for name in config.sub_configs if getattr(config, name) is self._config}
            self._model.set_attn_implementation(parts or wanted)

    def _run(
        self,
        tokens: Tensor,
        logits_indices: Tensor,
        attend: Callable[..., Tensor],
        inputs: Mapping[str, object],
    ) -> Tensor:
        """Runs the model. `attend` gets the module, mask, options and tensors of (tokens, heads, size)."""

        def attention(module: nn.Module, *arguments: Any, **options: Any) -> Tensor:
            queries, keys, values = (tensor.transpose(1, 2)[0] for tensor in arguments[:3])
            own = partial(attend, module, arguments[3], options)
            latent = self._latent.get(module)
            return (latent.attend(queries, keys, own) if latent else own(queries, keys, values))[None]

        output = self._model(
            input_ids=tokens,
            use_cache=False,
            logits_to_keep=logits_indices,
            modelyard_attention=attention,
            **inputs,
        )
        logits: Tensor = output.logits[0]
        return logits

    def run(self, batch: Batch, attention: list[AttentionBackend], inputs: Mapping[str, object]) -> Tensor:
        """Returns the logits. Layers are matched to back ends by call order, so they may share modules."""
        backends = iter(attention)

        def attend(_module: nn.Module, _mask: object, _options: object, *tensors: Tensor) -> Tensor:
            backend = next(backends)
            return backend.attend(batch.on(backend.spec.device), *tensors)

        return self._run(batch.tokens, batch.logits_indices, attend, inputs)

    def take_over(self, max_total_tokens: int, *, has_state: bool) -> list[AttentionSpec]:
        """Switches the model to our attention, and runs one token to learn each layer's AttentionSpec."""
        model, specs = self._model, []
        _check_config(model, max_total_tokens, has_state=has_state)

        def record(
            module: nn.Module,
            mask: object,
            options: dict[str, Any],
            queries: Tensor,
            keys: Tensor,
            values: Tensor,
        ) -> Tensor:
            unknown = [
                name
                for name in options.keys() - UNDERSTOOD
                if options[name] is not None and options[name] is not False
            ]
            if unknown or mask is not None or options.get("is_causal") is False:
                raise NotBatchableError(
                    f"its attention takes {unknown[0] if unknown else 'a mask of its own'}"
                )
            spec = AttentionSpec(
                query_heads=queries.shape[1],
                kv_heads=keys.shape[1],
                key_size=keys.shape[2],
                value_size=values.shape[2],
                scale=options.get("scaling") or keys.shape[2] ** -0.5,
                window=(window := _window(model, module, options)),
                frees_blocks=window is not None and window < max_total_tokens,
                keys_are_values=module in self._latent,
                softcap=options.get("softcap"),
                sinks=options.get("s_aux"),
                device=None if queries.device == model.device else queries.device,
            )
            specs.append(spec)
            return queries.new_zeros(len(queries), spec.query_heads, spec.value_size)

        self.switch(is_paged=True)
        self._latent = latent_attention_of(model, self._adapters)
        zero = torch.zeros(1, 1, dtype=torch.long, device=model.device)
        self._run(zero, zero[0], record, {"position_ids": zero})
        return specs
