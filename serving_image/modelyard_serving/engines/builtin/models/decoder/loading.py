"""Loads our own decoder straight from a checkpoint."""

from dataclasses import replace
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.builtin.models.decoder.builder import Builder
from modelyard_serving.engines.builtin.models.decoder.checkpoint import Checkpoint
from modelyard_serving.engines.builtin.models.decoder.layout import (
    HEAD,
    Layout,
)
from modelyard_serving.engines.builtin.models.decoder.model import (
    Decoder,
)
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels, LinearWeights, merged
from modelyard_serving.engines.builtin.models.input_scales import mean_squares, random_tokens, widened_linear
from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.engines.lora.loading import BaseLayer
from modelyard_serving.kernels import linear
from modelyard_serving.kernels.cpu.delta_rule import packed_segments
from modelyard_serving.kernels.linear import LinearKernel


def _stored_name(name: str, layout: Layout, checkpoint: Checkpoint) -> str:
    """The tensor's name in the checkpoint. As in transformers, a stored lm_head wins over tied weights."""
    is_tied = name == f"{HEAD}.weight" and layout.config.tie_word_embeddings and name not in checkpoint.shapes
    return f"{layout.embeddings}.weight" if is_tied else name


def is_in_checkpoint(layout: Layout, checkpoint: Checkpoint) -> bool:
    """Whether all tensors are there as they are used. transformers converts or refuses the rest."""
    is_plain = not hasattr(layout.config, "quantization_config")
    return (
        is_plain
        and not getattr(layout.config, "transformers_weights", None)
        and all(
            checkpoint.shapes.get(_stored_name(name, layout, checkpoint)) == shape
            for name, shape in layout.tensor_shapes().items()
        )
    )


class DecoderLoader:
    def __init__(
        self,
        spec: ServingSpec,
        layout: Layout,
        checkpoint: Checkpoint,
        dtype: torch.dtype,
        devices: list[torch.device],
        kernels: DeviceKernels,
    ) -> None:
        self._spec, self._layout, self._checkpoint, self._shapes = (
            spec,
            layout,
            checkpoint,
            layout.tensor_shapes(),
        )
        self._dtype, self._device, self._kernels = dtype, devices[0], kernels
        self._builder = Builder(spec, layout, dtype, devices, kernels, self._read)
        self._layer_devices = self._builder.layer_devices()

    def _read(self, name: str) -> Tensor:
        return self._checkpoint.read(_stored_name(name, self._layout, self._checkpoint))

    def _linear_weights(self, names: tuple[str, ...]) -> LinearWeights:
        """The merged weight and bias, in the checkpoint's dtype. A single weight is only mapped, not read."""
        biases = (self._read(f"{name}.bias") if f"{name}.bias" in self._shapes else None for name in names)
        return merged(list(zip((self._read(f"{name}.weight") for name in names), biases, strict=True)))

    def _kernel(
        self, input_squares: dict[tuple[str, ...], Tensor], names: tuple[str, ...], device: torch.device
    ) -> LinearKernel:
        weight, bias = self._linear_weights(names)
        # The output layer is never quantized, since it loses the most accuracy.
        quantization = "none" if names == (HEAD,) else self._spec.config.quantization
        is_narrow = (weight.dtype, self._dtype, quantization) == (torch.bfloat16, torch.float32, "none")
        weight = weight if is_narrow and self._kernels.widens() else weight.to(device, self._dtype)
        bias = None if bias is None else bias.to(device, self._dtype, copy=True)
        kernel = self._kernels.converted(weight, bias, quantization, input_squares.get(names))
        return kernel or linear.plain(weight, bias)

    def _input_squares(self, model: Decoder) -> dict[tuple[str, ...], Tensor]:
        """The mean square of each linear layer's inputs on random tokens, for the int4 scales."""
        found: dict[tuple[str, ...], Tensor] = {}

        def record(names: tuple[str, ...], values: Tensor) -> Tensor:
            found[names] = mean_squares(values)
            return widened_linear(values, *self._linear_weights(names))

        def attend(number: int, *tensors: Tensor) -> Tensor:
            queries, keys, values = (one.transpose(0, 1).float() for one in tensors)
            scale = recording.attention_specs[number].scale
            output = scaled_dot_product_attention(
                queries, keys, values, is_causal=True, scale=scale, enable_gqa=True
            )
            return output.transpose(0, 1).to(tensors[0].dtype)

        recording = replace(model, layers=self._builder.layers(lambda names, _: partial(record, names)))
        recording.allocate_state(1, lambda count, _, dtype: torch.zeros(count, dtype=dtype))
        tokens = random_tokens(self._layout.config.vocab_size)
        segments = packed_segments([(0, len(tokens), 0, 0)])
        recording.run_layers(attend, recording.embed(tokens, torch.arange(len(tokens)), segments))
        return found

    def _base_layer(self, name: str) -> BaseLayer | None:
        if (shape := self._shapes.get(f"{name}.weight")) is None:
            return None
        number, scales = (
            name.removeprefix("model.layers.").partition(".")[0],
            self._builder.embedding_scales(),
        )
        return BaseLayer(
            shape=None if len(shape) != 2 else shape[::-1] if name in scales else shape,
            read=lambda part: self._read(f"{name}.{part}") if f"{name}.{part}" in self._shapes else None,
            dtype=self._dtype,
            device=self._layer_devices[int(number)] if number.isdecimal() else self._device,
            output_scale=scales.get(name, 1),
        )

    def _is_tied(self) -> bool:
        """Some checkpoints also store a tied output layer, as a copy of the embeddings."""
        return f"{HEAD}.weight" not in self._checkpoint.shapes or (
            bool(self._layout.config.tie_word_embeddings)
            and self._read(f"{HEAD}.weight").equal(self._read(f"{self._layout.embeddings}.weight"))
        )

    def load(self) -> Decoder:
        shares_memory = not self._kernels.pack and self._is_tied()
        model = self._builder.without_layers(
            partial(self._kernel, {}), LoraLayers(self._base_layer), head_is_embeddings=shares_memory
        )
        needs_squares = self._kernels.needs_input_squares(self._spec.config.quantization)
        model.layers = self._builder.layers(
            partial(self._kernel, self._input_squares(model) if needs_squares else {})
        )
        return model
