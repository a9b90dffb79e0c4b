"""Loads a transformers model, and runs it on a batch with our attention and our linear kernels."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor
from transformers import PreTrainedConfig, PreTrainedModel

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.engines import engine_problem
from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.builtin.attention.backend import AttentionBackend
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels
from modelyard_serving.engines.builtin.models.interface import Model, Zeros, wants_hidden_states
from modelyard_serving.engines.builtin.models.transformers.attention import PagedAttention
from modelyard_serving.engines.builtin.models.transformers.layer_split import LayerSplit
from modelyard_serving.engines.builtin.models.transformers.linears import replace_linears
from modelyard_serving.engines.builtin.models.transformers.state_layers import StateLayers
from modelyard_serving.engines.builtin.models.transformers.vision.batch_inputs import image_inputs
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.lora.modules import base_layers, hooked_layers
from modelyard_serving.models.pretrained import load_pretrained, model_class


def read_module(spec: ServingSpec, config: PreTrainedConfig, dtype: torch.dtype) -> PreTrainedModel:
    if packed := getattr(config, "quantization_config", None):
        if problem := engine_problem(str(packed.get("quant_method")), "builtin"):
            raise ModelError(Reason.UNSUPPORTED_MODEL, problem)
        # Otherwise transformers would fetch quantized kernels from the hub, which a pod cannot reach.
        config.quantization_config = {**packed, "dequantize": True}
    kind = model_class(spec.folder, config)
    module = load_pretrained(kind, spec.folder, dtype, spec.config.trust_remote_code, config=config)
    # Dequantizing gives bfloat16, whatever was asked for.
    for parameter in module.parameters() if packed else ():
        if parameter.dtype == torch.bfloat16:
            parameter.data = parameter.data.to(dtype)
    return module


class TransformersModel(Model):
    def __init__(
        self, module: PreTrainedModel, spec: ServingSpec, devices: list[torch.device], kernels: DeviceKernels
    ) -> None:
        split = LayerSplit(module, devices)
        layers = base_layers(module, split.device_of) if spec.takes_adapters else {}
        self.linears = replace_linears(
            module, spec.folder, spec.config.quantization, kernels, split.device_of
        )
        split.move()
        self.adapters = hooked_layers(module, layers)
        self.module, self.device, self.dtype = module, module.device, module.dtype
        self.config, self.generation_config = module.config.get_text_config(), module.generation_config
        self.attention, self.states = (
            PagedAttention(module, self.adapters),
            StateLayers(module, self.adapters),
        )
        self.has_state = bool(self.states.layers)

    def allocate_state(self, slots: int, zeros: Zeros) -> int:
        return self.states.allocate(slots, zeros)

    @contextmanager
    def last_hidden_states(self) -> Iterator[list[Tensor]]:
        """Collects what transformers calls hidden_states[-1], without keeping every layer's."""
        states: list[Tensor] = []
        with self.module.get_decoder().register_forward_hook(
            lambda _, __, output: states.append(output[0][0])
        ):
            yield states

    def forward(
        self, batch: Batch, attention: list[AttentionBackend], chunks: list[Chunk]
    ) -> ModelRunnerOutput:
        inputs = {"position_ids": batch.positions} | image_inputs(self.module, batch, chunks)
        with self.states.running(chunks), self.last_hidden_states() as states:
            logits = self.attention.run(batch, attention, inputs)
        return ModelRunnerOutput(
            chunks, logits, states[-1][batch.logits_indices] if wants_hidden_states(chunks) else None
        )
