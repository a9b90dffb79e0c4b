"""Runs a transformers model's text on our own decoder, with the same weights. Pictures stay with it."""

import torch
from torch import nn
from transformers import PreTrainedModel

from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.builtin.models.decoder.builder import Builder, sharing_decoder
from modelyard_serving.engines.builtin.models.decoder.layout import layout_of
from modelyard_serving.engines.builtin.models.decoder.model import Decoder
from modelyard_serving.engines.builtin.models.device_kernels import DeviceKernels
from modelyard_serving.engines.builtin.models.transformers.model import TransformersModel


def with_own_decoder(
    module: PreTrainedModel,
    spec: ServingSpec,
    devices: list[torch.device],
    kernels: DeviceKernels,
    families: tuple[str, ...],
) -> tuple[TransformersModel, Decoder | None]:
    prefix = next((name for name, one in module.named_modules() if one is module.get_decoder()), "")
    layout = layout_of(module.config.get_text_config(), families, prefix)
    if not (layout and layout.is_supported(spec.config.max_total_tokens)):
        return TransformersModel(module, spec, devices, kernels), None
    # A linear layer's weight is left out, so that it is freed as soon as it has been packed.
    linears = {name for name, one in module.named_modules() if isinstance(one, nn.Linear)}
    tensors = {
        name: one for name, one in module.state_dict().items() if name.rpartition(".")[0] not in linears
    }
    model = TransformersModel(module, spec, devices, kernels)
    builder = Builder(spec, layout, model.dtype, devices, kernels, tensors.__getitem__)
    return model, sharing_decoder(builder, model.linears, model.adapters)
