"""From a folder to a model that is ready to run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import nn
from transformers import AutoConfig, PreTrainedModel
from transformers.utils.logging import disable_progress_bar

from modelyard.errors import ModelError
from modelyard.launch import ServedAdapter
from modelyard.resources.reasons import Reason
from modelyard.resources.settings import Config
from modelyard_serving.engine.adapters.applying import Adapters
from modelyard_serving.engine.adapters.fitting import fit
from modelyard_serving.engine.device import cards, choose_dtype
from modelyard_serving.engine.vision.family import model_class
from modelyard_serving.engine.weights import products
from modelyard_serving.engine.weights.linears import joined, replace_group, weight_of
from modelyard_serving.engine.weights.memory import MappedCheckpoint
from modelyard_serving.engine.weights.products import Product
from modelyard_serving.engine.weights.spreading import Spread
from modelyard_serving.engine.weights.survey import survey

QUANTIZERS = {"int8": products.int8, "int4": products.int4}


@dataclass(frozen=True)
class Weights:
    model: PreTrainedModel
    # The product that took the place of each group of linear layers.
    products: dict[tuple[str, ...], Product]
    adapters: Adapters


def read_whole(kind: Any, folder: str, dtype: torch.dtype, trusted: bool) -> PreTrainedModel:
    disable_progress_bar()
    loaded = kind.from_pretrained(folder, dtype=dtype, trust_remote_code=trusted, output_loading_info=True)
    # transformers would fill these with random numbers, and the model would answer nonsense.
    if missing := sorted(loaded[1]["missing_keys"]):
        raise ModelError(
            Reason.LOAD_FAILED, f"The checkpoint lacks {len(missing)} weights, such as {missing[0]}."
        )
    model: PreTrainedModel = loaded[0].requires_grad_(False)
    return model


def _read(folder: str, config: Config, device: torch.device) -> PreTrainedModel:
    checkpoint = AutoConfig.from_pretrained(folder, trust_remote_code=config.trust_remote_code)
    # The quantized kernels are fast in bfloat16 alone, on any device.
    asked = "bfloat16" if config.quantization != "none" and config.dtype == "auto" else config.dtype
    dtype = choose_dtype(asked, checkpoint.dtype, device)
    return read_whole(model_class(folder, checkpoint), folder, dtype, config.trust_remote_code)


def _add_shortcuts(decoder: nn.Module) -> None:
    """Finding and calling submodules takes a tenth of a small model's step. Later hooks are skipped."""
    for module in decoder.modules():
        vars(module).update(module.named_children())
        vars(module).update(module.named_parameters(recurse=False))
        if module is not decoder and not (module._forward_hooks or module._forward_pre_hooks):
            module._compiled_call_impl = module.forward


def _replace_linears(
    model: PreTrainedModel, folder: str, config: Config, spread: Spread
) -> dict[tuple[str, ...], Product]:
    quantize, device = QUANTIZERS.get(config.quantization), spread.first
    if device.type == "cuda" and not quantize:
        return {}
    head, mapped = model.get_output_embeddings(), MappedCheckpoint(folder)

    def prepare(device: torch.device, layers: list[nn.Module]) -> Product:
        weight, bias = joined(layers)
        # Each goes to the device by itself, so the whole model never has to fit there unquantized.
        weight, bias = weight.to(device), None if bias is None else bias.to(device)
        # The output layer loses the most by quantizing.
        if quantize and layers != [head] and products.can_quantize(weight):
            product = quantize(weight, bias)
        elif device.type == "cpu" and products.can_prepack(weight.dtype):
            product = products.prepacked(weight, bias)
        else:
            return products.plain(weight, bias)
        mapped.give_back(map(weight_of, layers))
        return product

    with torch.no_grad():
        # On a GPU, replacing the output layer would only untie it from the embeddings.
        groups = [
            one for one in survey(model) if device.type == "cpu" or model.get_submodule(one[0]) is not head
        ]
        return {
            tuple(names): replace_group(model, names, partial(prepare, spread.device_of(names[0])))
            for names in groups
        }


def load_weights(
    folder: str, config: Config, device: torch.device, adapters: Sequence[ServedAdapter] = (), gpus: int = 1
) -> Weights:
    model = _read(folder, config, device)
    spread = Spread(model, cards(device, gpus))
    fitted = {adapter.name: fit(model, adapter, spread.device_of) for adapter in adapters}
    replaced = _replace_linears(model, folder, config, spread)
    spread.move(model)
    weights = Weights(model, replaced, Adapters(model, fitted))
    _add_shortcuts(model.get_decoder())
    return weights
