"""Builds our own decoder from a layout, its small tensors, and a kernel for each merged matmul."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.models.decoder.layout import (
    CPU_FAMILIES,
    GEMMA4,
    HEAD,
    QWEN3_5,
    Layout,
)
from modelyard_serving.engines.builtin.models.decoder.model import (
    Decoder,
    Embeddings,
    Layer,
    LayerInputs,
    Linear,
)
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels
from modelyard_serving.engines.builtin.models.layer_split import split_layers
from modelyard_serving.engines.generation_config import read_generation_config
from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.kernels import linear
from modelyard_serving.kernels.cpu.delta_rule import DeltaRule
from modelyard_serving.kernels.linear import LinearKernel

# Takes the names of the checkpoint's layers that are merged, and their device.
MakeKernel = Callable[[tuple[str, ...], torch.device], LinearKernel]


@dataclass(frozen=True)
class Builder:
    spec: ServingSpec
    layout: Layout
    dtype: torch.dtype
    devices: list[torch.device]
    kernels: DeviceKernels
    # Gives a tensor by its name. It is not asked for a linear layer's.
    read: Callable[[str], Tensor]

    def layer_devices(self) -> list[torch.device]:
        layers = map(self.layout.layer, range(len(self.layout.kinds)))
        sizes = [sum(map(math.prod, one.shapes.values())) for one in layers]
        return split_layers(sizes, sum(map(math.prod, self.layout.tensor_shapes().values())), self.devices)

    def _gains(self, name: str, device: torch.device) -> Tensor:
        stored = self.read(f"{name}.weight")
        if self.layout.family in CPU_FAMILIES:
            return stored.to(self.dtype).float() + self.layout.gain_offset
        return stored.to(device, self.dtype, copy=True)

    def _attention(self, number: int, device: torch.device, parts: int) -> dict[str, Any]:
        layout, kind = self.layout, self.layout.kinds[number]
        heads, kv_heads, size = layout.heads(number)
        window = layout.config.sliding_window if kind == "sliding_attention" else None
        earlier = enumerate(layout.kinds[: number + 1])
        cached = [one for at, one in earlier if one != "linear_attention" and not layout.reuses_keys(at)]
        return {
            "attention": AttentionSpec(
                query_heads=heads,
                kv_heads=kv_heads,
                key_size=size,
                value_size=size,
                scale=layout.attention_scale(number),
                window=window,
                frees_blocks=window is not None and window < self.spec.config.max_total_tokens,
                device=None if device == self.devices[0] else device,
            ),
            "cache": max(at for at, one in enumerate(cached) if one == kind),
            "rope": layout.rope_kinds.index(kind if layout.is_gemma else None),
            "has_output_gate": layout.family == QWEN3_5,
            "has_keys": parts > 1,
            "has_values": parts > 2,
            "normalizes_values": layout.family == GEMMA4,
        }

    def _layer(self, number: int, device: torch.device, make_kernel: MakeKernel) -> Layer:
        own, config, prefix = (
            self.layout.layer(number),
            self.layout.config,
            f"{self.layout.prefix}.layers.{number}",
        )
        fields: dict[str, Any] = {
            role: self._gains(f"{prefix}.{name}", device) for role, (name, _) in own.norms.items()
        }
        for role, shapes in own.linears.items():
            parts = {f"{prefix}.{name}": shape[0] for name, shape in shapes.items()}
            fields[role] = Linear(make_kernel(tuple(parts), device), parts)
        others: list[Any] = [self.read(f"{prefix}.{name}") for name in own.others]
        if self.layout.kinds[number] == "linear_attention":
            convolution, a_log, time_biases, gains = others
            delta = DeltaRule(
                convolution, a_log, time_biases, gains, config.linear_num_key_heads, config.rms_norm_eps
            )
            return Layer(**fields, delta=delta)
        attention = self._attention(number, device, len(own.linears["qkv"]))
        return Layer(**fields, **attention, scale=float(others[0]) if others else 1)

    def layers(self, make_kernel: MakeKernel) -> list[Layer]:
        return [self._layer(number, one, make_kernel) for number, one in enumerate(self.layer_devices())]

    def embedding_scales(self) -> dict[str, float]:
        layout = self.layout
        scales = {layout.embeddings: layout.config.hidden_size**0.5 if layout.is_gemma else 1}
        return scales | (
            {f"{layout.embeddings}_per_layer": layout.input_size**0.5} if layout.input_size else {}
        )

    def _embeddings(self, name: str) -> Embeddings:
        # On a CPU the embeddings stay mapped from the file, so that only the rows in use are read.
        weight = self.read(f"{name}.weight")
        weight = weight if self.kernels.pack else weight.to(self.devices[0], self.dtype)
        return Embeddings(name, weight, self.embedding_scales()[name])

    def _layer_inputs(self, make_kernel: MakeKernel) -> LayerInputs:
        layout, name = self.layout, f"{self.layout.prefix}.per_layer_model_projection"
        return LayerInputs(
            self._embeddings(f"{layout.embeddings}_per_layer"),
            Linear(make_kernel((name,), self.devices[0]), {name: layout.input_size * len(layout.kinds)}),
            self._gains(f"{layout.prefix}.per_layer_projection_norm", self.devices[0]),
        )

    def without_layers(
        self, make_kernel: MakeKernel, adapters: LoraLayers, *, head_is_embeddings: bool = False
    ) -> Decoder:
        layout, config, device = self.layout, self.layout.config, self.devices[0]
        embeddings = self._embeddings(layout.embeddings)
        head = linear.plain(embeddings.weight, None) if head_is_embeddings else make_kernel((HEAD,), device)
        return Decoder(
            config=config,
            generation_config=read_generation_config(self.spec.folder),
            device=device,
            dtype=self.dtype,
            kernels=self.kernels,
            adapters=adapters,
            embeddings=embeddings,
            layer_inputs=self._layer_inputs(make_kernel) if layout.input_size else None,
            ropes=[
                (frequencies.to(device), scale) for frequencies, scale in map(layout.rope, layout.rope_kinds)
            ],
            layers=[],
            uses_gelu=layout.is_gemma,
            norm=self._gains(f"{layout.prefix}.norm", device),
            head=Linear(head, {HEAD: config.vocab_size}),
            logit_cap=config.final_logit_softcapping if layout.is_gemma else None,
            has_state="linear_attention" in layout.kinds,
        )


def sharing_decoder(
    builder: Builder, linears: Mapping[tuple[str, ...], LinearKernel], adapters: LoraLayers
) -> Decoder | None:
    """A decoder on the linear kernels of a transformers model. None if that merged other layers."""
    try:
        model = builder.without_layers(lambda names, _: linears[names], adapters)
        model.layers = builder.layers(lambda names, _: linears[names])
    except KeyError:
        return None
    return model
