"""Loads a model's weights and LoRA adapters, quantizes or prepacks them, and moves them to the device."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoConfig, PreTrainedModel

from modelyard._internal.engines import engine_problem
from modelyard._internal.launch import ServingSpec
from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.settings import Config
from modelyard_serving.device import checkpoint_dtype, choose_dtype, devices_for
from modelyard_serving.engines.builtin.weights.input_scales import input_scales, mean_squares
from modelyard_serving.engines.builtin.weights.layer_split import LayerSplit
from modelyard_serving.engines.builtin.weights.linear_groups import find_linear_groups
from modelyard_serving.engines.builtin.weights.mapped_checkpoint import MappedCheckpoint
from modelyard_serving.engines.builtin.weights.merged_linear import merge_weights, replace_group
from modelyard_serving.engines.lora.layers import LoraLayers
from modelyard_serving.engines.lora.loading import load_lora
from modelyard_serving.kernels import linear
from modelyard_serving.kernels.linear import LinearKernel
from modelyard_serving.lean_imports import PLAIN_FAMILIES
from modelyard_serving.models.pretrained import load_pretrained, model_class, weight_of
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.weights import checkpoint_tensors

# These are known to work on the columns of a merged matmul as they lie, with no copy.
READ_IN_PLACE = {"q_proj", "k_proj", "v_proj", "gate_proj", "up_proj"}


@dataclass(frozen=True)
class DeviceKernels:
    quantizers: Mapping[str, Callable[[Tensor, Tensor | None], LinearKernel]]
    # A GPU's. Takes the decoder and maxTotalTokens.
    fuse: Callable[[nn.Module, int], None] | None = None
    # A CPU's. Returns None for a weight that it cannot pack.
    pack: Callable[[Tensor, Tensor | None], LinearKernel | None] | None = None
    # Whether `pack` takes bfloat16 weights for a model in float32.
    widens: Callable[[], bool] = lambda: False
    # A CPU's. Makes a kernel multiply its inputs by these factors first.
    scale_inputs: Callable[[LinearKernel, Tensor], LinearKernel] | None = None


@dataclass(frozen=True)
class Weights:
    model: PreTrainedModel
    # The kernel that replaced each group of linear layers.
    linears: dict[tuple[str, ...], LinearKernel]
    adapters: LoraLayers


def _is_all_bfloat16(folder: str) -> bool:
    return {tensor.dtype for tensor in checkpoint_tensors(Folder(Path(folder)))} == {"BF16"}


def _widen_all_but_linear_weights(model: PreTrainedModel) -> PreTrainedModel:
    for module in model.modules():
        for name, parameter in list(module.named_parameters(recurse=False)):
            if not (isinstance(module, nn.Linear) and name == "weight"):
                # A new one, since the embeddings may share theirs with the output layer.
                module.register_parameter(name, nn.Parameter(parameter.float(), requires_grad=False))
    return model


def _read(folder: str, config: Config, device: torch.device, *, keeps_narrow: bool) -> PreTrainedModel:
    checkpoint = AutoConfig.from_pretrained(folder, trust_remote_code=config.trust_remote_code)
    dtype = choose_dtype(config.dtype, checkpoint_dtype(folder), device, config.quantization)
    if packed := getattr(checkpoint, "quantization_config", None):
        if problem := engine_problem(str(packed.get("quant_method")), "builtin"):
            raise ModelError(Reason.UNSUPPORTED_MODEL, problem)
        # transformers would fetch its kernels for these from the hub, which a pod cannot reach.
        checkpoint.quantization_config = {**packed, "dequantize": True}
    load = partial(load_pretrained, model_class(folder, checkpoint), folder, config=checkpoint)
    # Other families compute constants in the dtype that they are loaded in.
    is_plain = checkpoint.model_type in PLAIN_FAMILIES and not (packed or config.trust_remote_code)
    if keeps_narrow and is_plain and dtype == torch.float32 and _is_all_bfloat16(folder):
        # The file's pages are then packed as they are, with no copy in float32.
        return _widen_all_but_linear_weights(load(torch.bfloat16, config.trust_remote_code))
    model = load(dtype, config.trust_remote_code)
    return _in_one_dtype(model, dtype) if packed else model


def _in_one_dtype(model: PreTrainedModel, dtype: torch.dtype) -> PreTrainedModel:
    """Dequantizing gives bfloat16, whatever was asked for."""
    for parameter in model.parameters():
        if parameter.dtype == torch.bfloat16:
            parameter.data = parameter.data.to(dtype)
    return model


def _skip_module_dispatch(decoder: nn.Module) -> None:
    """Bypasses nn.Module's dispatch, a tenth of a small model's step. Hooks added later do not run."""
    for module in decoder.modules():
        vars(module).update(module.named_children())
        vars(module).update(module.named_parameters(recurse=False))
        if module is not decoder and not (module._forward_hooks or module._forward_pre_hooks):
            module._compiled_call_impl = module.forward


def _replace_linears(
    model: PreTrainedModel, folder: str, config: Config, split: LayerSplit, kernels: DeviceKernels
) -> dict[tuple[str, ...], LinearKernel]:
    quantize, pack = kernels.quantizers.get(config.quantization), kernels.pack
    head, mapped = model.get_output_embeddings(), MappedCheckpoint(folder)
    scale_inputs = kernels.scale_inputs if config.quantization == "int4" else None
    squares = mean_squares(model) if scale_inputs else {}

    def prepare(device: torch.device, layers: list[nn.Module]) -> LinearKernel:
        weight, bias = merge_weights(layers)
        # Each goes to the device by itself, so the whole model never has to fit there unquantized.
        weight, bias = weight.to(device), None if bias is None else bias.to(device)
        # The output layer loses the most by quantizing.
        if quantize and layers != [head] and linear.can_quantize(weight):
            if scale_inputs and layers[0] in squares:
                scales = input_scales(weight, squares[layers[0]])
                kernel = scale_inputs(quantize((weight * scales).to(weight.dtype), bias), 1 / scales)
            else:
                kernel = quantize(weight, bias)
        elif pack and (packed := pack(weight, bias)):
            kernel = packed
        else:
            return linear.plain(weight, bias)
        mapped.release(map(weight_of, layers))
        return kernel

    with torch.no_grad():
        # On a GPU, replacing the output layer would only untie it from the embeddings.
        groups = [one for one in find_linear_groups(model) if pack or model.get_submodule(one[0]) is not head]
        return {
            tuple(names): replace_group(
                model,
                names,
                partial(prepare, split.device_of(names[0])),
                in_place=not pack and {name.rpartition(".")[2] for name in names} <= READ_IN_PLACE,
            )
            for names in groups
        }


def load_weights(spec: ServingSpec, device: torch.device, kernels: DeviceKernels) -> Weights:
    # An adapter takes the dtype of the weight that it changes.
    keeps_narrow = kernels.widens() and not spec.adapters and spec.config.quantization == "none"
    model = _read(spec.folder, spec.config, device, keeps_narrow=keeps_narrow)
    return prepare_weights(model, spec, device, kernels)


def prepare_weights(
    model: PreTrainedModel, spec: ServingSpec, device: torch.device, kernels: DeviceKernels
) -> Weights:
    split = LayerSplit(model, devices_for(device, spec.gpus))
    loras = {adapter.name: load_lora(model, adapter, split.device_of) for adapter in spec.adapters}
    replaced = _replace_linears(model, spec.folder, spec.config, split, kernels)
    split.move(model)
    if kernels.fuse:
        kernels.fuse(model.get_decoder(), spec.config.max_total_tokens)
    weights = Weights(model, replaced, LoraLayers(model, loras))
    _skip_module_dispatch(model.get_decoder())
    return weights
