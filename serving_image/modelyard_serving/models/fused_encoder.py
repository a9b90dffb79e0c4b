"""Replaces the layers of the common encoders with one CPU kernel, which also skips a batch's padding."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from modelyard_serving.kernels.cpu.build import library
from modelyard_serving.kernels.cpu.encoder import Encoder, LayerParts


@dataclass(frozen=True)
class _Family:
    """The names of an encoder's list of layers, of its config's activation, and of a layer's LayerParts."""

    layers: str
    activation: str
    parts: tuple[str, ...]
    normalizes_first: bool = False


_BERT = _Family(
    "encoder.layer",
    "hidden_act",
    (
        *(f"attention.self.{one}" for one in ("query", "key", "value")),
        *("attention.output.dense", "intermediate.dense", "output.dense"),
        *("attention.output.LayerNorm", "output.LayerNorm"),
    ),
)
# By the name of transformers' class.
FAMILIES = {
    **dict.fromkeys(
        ("BertModel", "RobertaModel", "XLMRobertaModel", "CamembertModel", "ElectraModel"), _BERT
    ),
    "DistilBertModel": _Family(
        "transformer.layer",
        "activation",
        (
            *(f"attention.{one}_lin" for one in ("q", "k", "v", "out")),
            *("ffn.lin1", "ffn.lin2", "sa_layer_norm", "output_layer_norm"),
        ),
    ),
    "WhisperEncoder": _Family(
        "layers",
        "activation_function",
        (
            *(f"self_attn.{one}_proj" for one in ("q", "k", "v", "out")),
            *("fc1", "fc2", "self_attn_layer_norm", "final_layer_norm"),
        ),
        normalizes_first=True,
    ),
}


class FusedLayers(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self._encoder = encoder

    def forward(self, hidden: Tensor, mask: Tensor | None = None, *_: object, **__: object) -> Tensor:
        """`mask` is the one for torch's attention: each row is true for the real tokens."""
        if mask is None:
            rows = hidden.clone(memory_format=torch.contiguous_format)
            self._encoder(rows, [hidden.shape[1]] * len(hidden))
            return rows
        real = mask[:, 0, 0].expand(hidden.shape[:2])
        self._encoder(rows := hidden[real], real.sum(1).tolist())
        return torch.zeros_like(hidden).index_put_((real,), rows)


def _is_plain(model: Any, family: _Family) -> bool:
    config = model.config
    return (
        type(model).__module__.startswith("transformers.")
        and (model.device.type, model.dtype) == ("cpu", torch.float32)
        and getattr(config, family.activation) == "gelu"
        and config._attn_implementation == "sdpa"
        and not any(
            getattr(config, one, False) for one in ("is_decoder", "output_hidden_states", "is_causal")
        )
    )


def fuse_encoders(whole: nn.Module) -> None:
    for model in list(whole.modules()):
        family = FAMILIES.get(type(model).__name__)
        if not (family and _is_plain(model, family) and (kernels := library())):
            continue
        layers: Any = model.get_submodule(family.layers)
        parts = [LayerParts(*map(layer.get_submodule, family.parts)) for layer in layers]
        # A layer of another type, such as one with an adapter, computes something else.
        if parts and all(type(one) in (nn.Linear, nn.LayerNorm) for layer in parts for one in layer):
            config: Any = model.config
            encoder = Encoder(
                kernels, parts, config.num_attention_heads, normalizes_first=family.normalizes_first
            )
            model.set_submodule(family.layers, nn.ModuleList([FusedLayers(encoder)]))
