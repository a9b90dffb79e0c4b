"""Our own decoder for Llama, Mistral, Qwen2 and Qwen3. `llama_loading` builds it from a checkpoint."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import embedding
from transformers import GenerationConfig, PreTrainedConfig

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend, AttentionSpec
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels
from modelyard_serving.engines.builtin.models.interface import Model, wants_hidden_states
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.kernels.linear import LinearKernel

EMBEDDINGS, HEAD = "model.embed_tokens", "lm_head"
# Takes the layer's number, the queries, the keys and the values, and returns attention's output.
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
class Layer:
    attention: AttentionSpec
    attention_norm: Tensor
    qkv: Linear
    # Only Qwen3 has these two norms.
    query_norm: Tensor | None
    key_norm: Tensor | None
    output: Linear
    mlp_norm: Tensor
    gate_up: Linear
    down: Linear


@dataclass
class Llama(Model):
    config: PreTrainedConfig
    generation_config: GenerationConfig | None
    device: torch.device
    dtype: torch.dtype
    kernels: DeviceKernels
    adapters: LoraLayers
    embeddings: Tensor
    # RoPE's frequency for each dimension of a head, and the factor on its cosines and sines.
    frequencies: Tensor
    rope_scale: float
    layers: list[Layer]
    norm: Tensor
    head: Linear
    # The CPU kernel that runs all layers at once. It returns None for a step where it would be slower.
    fused_layers: Callable[[Batch, Tensor, Tensor, Tensor], Tensor | None] | None = None

    def _rms_norm(self, values: Tensor, weight: Tensor) -> Tensor:
        return self.kernels.rms_norm(values, weight, self.config.rms_norm_eps)

    def embed(self, tokens: Tensor, positions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The first hidden states, and RoPE's cosines and sines in float32."""
        hidden = embedding(tokens, self.embeddings).to(self.dtype)
        self.adapters.add(EMBEDDINGS, tokens, hidden)
        angles = positions[:, None] * self.frequencies
        return hidden, angles.cos() * self.rope_scale, angles.sin() * self.rope_scale

    def run_layers(self, attend: Attend, hidden: Tensor, *angles: Tensor) -> Tensor:
        adapters, (cosines, sines) = self.adapters, (one.to(self.dtype) for one in angles)
        for number, layer in enumerate(self.layers):
            spec = layer.attention
            if spec.device:
                hidden, cosines, sines = (one.to(spec.device) for one in (hidden, cosines, sines))

            heads = layer.qkv(self._rms_norm(hidden, layer.attention_norm), adapters)
            heads = heads.view(len(hidden), -1, spec.key_size)
            queries, keys, values = heads.split([spec.query_heads, spec.kv_heads, spec.kv_heads], 1)
            if layer.query_norm is not None and layer.key_norm is not None:
                queries, keys = (
                    self._rms_norm(queries, layer.query_norm),
                    self._rms_norm(keys, layer.key_norm),
                )
            queries, keys = self.kernels.rope(queries, keys, cosines, sines)
            hidden = hidden + layer.output(attend(number, queries, keys, values).flatten(1), adapters)

            gates, ups = layer.gate_up(self._rms_norm(hidden, layer.mlp_norm), adapters).chunk(2, -1)
            hidden = hidden + layer.down(self.kernels.swiglu(gates, ups), adapters)
        return hidden

    def forward(
        self, batch: Batch, attention: list[AttentionBackend], chunks: list[Chunk]
    ) -> ModelRunnerOutput:
        def attend(number: int, *tensors: Tensor) -> Tensor:
            return attention[number].attend(batch.on(attention[number].spec.device), *tensors)

        inputs, hidden = self.embed(batch.tokens[0], batch.positions[0]), None
        if self.fused_layers and not self.adapters.are_in_use:
            hidden = self.fused_layers(batch, *inputs)
        if hidden is None:
            hidden = self.run_layers(attend, *inputs).to(self.device)
        states = self._rms_norm(hidden[batch.logits_indices].to(self.dtype), self.norm)
        return ModelRunnerOutput(
            chunks, self.head(states, self.adapters), states if wants_hidden_states(chunks) else None
        )
