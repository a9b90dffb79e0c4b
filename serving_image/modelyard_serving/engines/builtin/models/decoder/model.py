"""Our own decoder's step. `loading` builds it."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import embedding, gelu
from transformers import GenerationConfig, PreTrainedConfig

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend, AttentionSpec
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.kv_cache.states import segments_of
from modelyard_serving.engines.builtin.models.decoder.layout import HEAD
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels
from modelyard_serving.engines.builtin.models.interface import Model, Zeros, wants_hidden_states
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.kernels.cpu.delta_rule import DeltaRule, Segments, packed_segments
from modelyard_serving.kernels.linear import LinearKernel

# Takes the number of the layer's KV cache, the queries, keys and values, and returns attention's output.
Attend = Callable[[int, Tensor, Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Linear:
    """One matmul for the checkpoint's layers that read the same input."""

    kernel: LinearKernel
    # The name and the number of outputs of each merged layer.
    parts: dict[str, int]

    def __call__(self, values: Tensor, adapters: LoraLayers) -> Tensor:
        output = self.kernel(values)
        if adapters.are_in_use:
            for name, columns in zip(self.parts, output.split([*self.parts.values()], -1), strict=True):
                adapters.add(name, values, columns, is_head=name == HEAD)
        return output


@dataclass(frozen=True)
class Embeddings:
    name: str
    weight: Tensor
    scale: float = 1

    def __call__(self, tokens: Tensor, dtype: torch.dtype, adapters: LoraLayers) -> Tensor:
        rows = embedding(tokens, self.weight).to(dtype)
        # Gemma was trained with its scale rounded to the dtype.
        rows = rows if self.scale == 1 else rows * torch.tensor(self.scale, dtype=dtype)
        adapters.add(self.name, tokens, rows)
        return rows


@dataclass(frozen=True)
class LayerInputs:
    """Gemma 4's small models give each layer an input of its own."""

    embeddings: Embeddings
    projection: Linear
    norm: Tensor


@dataclass(frozen=True)
class Layer:
    attention_norm: Tensor
    qkv: Linear
    output: Linear
    mlp_norm: Tensor
    gate_up: Linear
    down: Linear
    # A layer has either attention or the delta rule.
    attention: AttentionSpec | None = None
    delta: DeltaRule | None = None
    # The numbers of its KV cache, and of its RoPE frequencies.
    cache: int = 0
    rope: int = 0
    query_norm: Tensor | None = None
    key_norm: Tensor | None = None
    # Qwen3.5 computes a gate beside each query head.
    has_output_gate: bool = False
    # The rest is Gemma's.
    # A layer with no keys reads an earlier one's cache. With no values, it uses its keys.
    has_keys: bool = True
    has_values: bool = True
    normalizes_values: bool = False
    attention_output_norm: Tensor | None = None
    mlp_output_norm: Tensor | None = None
    input_gate: Linear | None = None
    input_projection: Linear | None = None
    input_norm: Tensor | None = None
    scale: float = 1


@dataclass(frozen=True)
class Inputs:
    hidden: Tensor
    # For each set of RoPE frequencies, the cosines and sines in float32.
    angles: list[tuple[Tensor, Tensor]]
    segments: Segments
    # Shaped (layers, tokens, size).
    layer_inputs: Tensor | None


@dataclass
class Decoder(Model):
    config: PreTrainedConfig
    generation_config: GenerationConfig | None
    device: torch.device
    dtype: torch.dtype
    kernels: DeviceKernels
    adapters: LoraLayers
    embeddings: Embeddings
    layer_inputs: LayerInputs | None
    # RoPE's frequency for each rotated dimension of a head, and the factor on its cosines and sines.
    ropes: list[tuple[Tensor, float]]
    layers: list[Layer]
    uses_gelu: bool
    norm: Tensor
    head: Linear
    logit_cap: float | None
    has_state: bool
    # The CPU kernel that runs all layers at once. It returns None for a step where it would be slower.
    fused_layers: Callable[[Batch, Inputs], Tensor | None] | None = None

    @property
    def attention_specs(self) -> list[AttentionSpec]:
        return [layer.attention for layer in self.layers if layer.attention and layer.has_keys]

    def allocate_state(self, slots: int, zeros: Zeros) -> int:
        deltas = [layer.delta for layer in self.layers if layer.delta]
        for delta in deltas:
            delta.use(zeros(slots * delta.values_per_slot, self.device, torch.float32))
        return slots * sum(one.values_per_slot for one in deltas) * torch.float32.itemsize

    def _rms_norm(self, values: Tensor, gains: Tensor | None) -> Tensor:
        """With no gains, the layer has no such norm."""
        if gains is None:
            return values
        return self.kernels.rms_norm(values.to(gains.dtype), gains, self.config.rms_norm_eps).to(values.dtype)

    def _activate(self, gates: Tensor, values: Tensor) -> Tensor:
        return (
            gelu(gates, approximate="tanh") * values if self.uses_gelu else self.kernels.swiglu(gates, values)
        )

    def _layer_inputs(self, own: LayerInputs, tokens: Tensor, hidden: Tensor) -> Tensor:
        projected = own.projection(hidden, self.adapters) * hidden.shape[1] ** -0.5
        projected = self._rms_norm(projected.unflatten(1, (-1, len(own.norm))), own.norm)
        embedded = own.embeddings(tokens, self.dtype, self.adapters).view_as(projected)
        return torch.mul(projected + embedded, 2**-0.5).transpose(0, 1)

    def embed(self, tokens: Tensor, positions: Tensor, segments: Segments) -> Inputs:
        hidden = self.embeddings(tokens, self.dtype, self.adapters)
        turns = ((positions[:, None] * frequencies, scale) for frequencies, scale in self.ropes)
        return Inputs(
            hidden,
            [(angles.cos() * scale, angles.sin() * scale) for angles, scale in turns],
            segments,
            self._layer_inputs(self.layer_inputs, tokens, hidden) if self.layer_inputs else None,
        )

    def _rotated(
        self, queries: Tensor, keys: Tensor, cosines: Tensor, sines: Tensor
    ) -> tuple[Tensor, Tensor]:
        if (size := cosines.shape[1]) == queries.shape[2]:
            return self.kernels.rope(queries, keys, cosines, sines)
        rotated = self.kernels.rope(queries[..., :size], keys[..., :size], cosines, sines)
        return torch.cat((rotated[0], queries[..., size:]), -1), torch.cat((rotated[1], keys[..., size:]), -1)

    def _attention(
        self,
        layer: Layer,
        projected: Tensor,
        angles: tuple[Tensor, Tensor],
        attend: Attend,
        earlier: dict[int, tuple[Tensor, Tensor]],
    ) -> Tensor:
        spec = layer.attention
        assert spec
        heads = projected.view(len(projected), -1, spec.key_size)
        queries, others = heads.tensor_split([spec.query_heads * (1 + layer.has_output_gate)], 1)
        queries, gates = (queries[:, ::2], queries[:, 1::2]) if layer.has_output_gate else (queries, None)
        keys, values = others[:, : spec.kv_heads], others[:, -spec.kv_heads :]
        queries, keys = self._rotated(
            self._rms_norm(queries, layer.query_norm), self._rms_norm(keys, layer.key_norm), *angles
        )
        if not layer.has_keys:
            keys, values = earlier[layer.cache]
        elif layer.normalizes_values:
            values = self._rms_norm(values, torch.ones(spec.value_size))
            earlier[layer.cache] = keys, values
        output = attend(layer.cache, queries, keys, values)
        return (output if gates is None else output * gates.sigmoid()).flatten(1)

    def run_layers(self, attend: Attend, inputs: Inputs) -> Tensor:
        hidden, adapters, earlier = inputs.hidden, self.adapters, dict[int, tuple[Tensor, Tensor]]()
        angles = [(cosines.to(self.dtype), sines.to(self.dtype)) for cosines, sines in inputs.angles]
        for number, layer in enumerate(self.layers):
            if layer.attention and (device := layer.attention.device):
                hidden, angles = (
                    hidden.to(device),
                    [(one.to(device), other.to(device)) for one, other in angles],
                )

            mixed = layer.qkv(self._rms_norm(hidden, layer.attention_norm), adapters)
            if layer.delta:
                mixed = layer.delta(inputs.segments, mixed)
            else:
                mixed = self._attention(layer, mixed, angles[layer.rope], attend, earlier)
            hidden = hidden + self._rms_norm(layer.output(mixed, adapters), layer.attention_output_norm)

            inner = self._activate(
                *layer.gate_up(self._rms_norm(hidden, layer.mlp_norm), adapters).chunk(2, -1)
            )
            hidden = hidden + self._rms_norm(layer.down(inner, adapters), layer.mlp_output_norm)

            if layer.input_gate and layer.input_projection and inputs.layer_inputs is not None:
                inner = self._activate(layer.input_gate(hidden, adapters), inputs.layer_inputs[number])
                hidden = hidden + self._rms_norm(layer.input_projection(inner, adapters), layer.input_norm)
            hidden = hidden if layer.scale == 1 else hidden * layer.scale
        return hidden

    def forward(
        self, batch: Batch, attention: list[AttentionBackend], chunks: list[Chunk]
    ) -> ModelRunnerOutput:
        def attend(number: int, *tensors: Tensor) -> Tensor:
            return attention[number].attend(batch.on(attention[number].spec.device), *tensors)

        segments = packed_segments(segments_of(chunks) if self.has_state else ())
        inputs, hidden = self.embed(batch.tokens[0], batch.positions[0], segments), None
        if self.fused_layers and not self.adapters.are_in_use:
            hidden = self.fused_layers(batch, inputs)
        if hidden is None:
            hidden = self.run_layers(attend, inputs).to(self.device)
        states = self._rms_norm(hidden[batch.logits_indices].to(self.dtype), self.norm)
        logits = self.head(states, self.adapters)
        if cap := self.logit_cap:
            logits = (logits / cap).tanh() * cap
        return ModelRunnerOutput(chunks, logits, states if wants_hidden_states(chunks) else None)
