"""Loading a transformers model, and the ways in which its families differ."""

import logging
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    PreTrainedConfig,
    PreTrainedModel,
)
from transformers.models.auto.modeling_auto import MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES
from transformers.pytorch_utils import Conv1D
from transformers.utils.generic import ModelOutput
from transformers.utils.logging import disable_progress_bar

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_serving.models.load_check import Probe, check_weights
from modelyard_serving.store.model_config import number
from modelyard_serving.store.weights import MODELOPT_CONFIG

logger = logging.getLogger(__name__)

# The names under which transformers' model families return their KV cache or recurrent state.
CACHE_FIELDS = ("cache", "state")
# Patch sizes of 14, 16 and 32 pixels all divide this.
PROBE_SIDE = 448


def accepts_images(folder: str, config: PreTrainedConfig) -> bool:
    """Whether the model is a vision-language model. One with no processor config is served as text-only."""
    has_processor = any(Path(folder).glob("*processor_config.json"))
    return has_processor and config.model_type in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES


def model_class(folder: str, config: PreTrainedConfig) -> Any:
    return AutoModelForImageTextToText if accepts_images(folder, config) else AutoModelForCausalLM


def _read(kind: Any, folder: str, **options: Any) -> tuple[PreTrainedModel, set[str], set[str]]:
    """Returns the model, the names of its missing weights, and the checkpoint's unexpected weights."""
    disable_progress_bar()
    try:
        # By default transformers would swap in kernels from the hub, which a pod cannot reach.
        model, report = kind.from_pretrained(
            folder, output_loading_info=True, ignore_mismatched_sizes=True, use_kernels=False, **options
        )
    except RuntimeError as error:
        if "conversion of the weights" not in str(error):
            raise
        message = "The checkpoint lacks a part of a weight, such as one expert. The log says which."
        raise ModelError(Reason.LOAD_FAILED, message) from None
    mismatched = (name for name, *_ in report["mismatched_keys"])
    return model, {*report["missing_keys"], *mismatched}, set(report["unexpected_keys"])


def _image_probe(model: PreTrainedModel) -> Probe | None:
    """A probe for a depth model, since those are published without the layers that they never run."""
    if model.main_input_name != "pixel_values" or model.can_generate():
        return None

    def probe() -> list[Tensor]:
        side = number(model.config.to_dict(), "image_size") or PROBE_SIDE
        pixels = torch.ones(1, 3, side, side, dtype=model.dtype)
        return [one for one in model(pixels).values() if isinstance(one, Tensor)]

    return probe


def load_pretrained(
    kind: Any, folder: str, dtype: torch.dtype, trusted: bool, **options: Any
) -> PreTrainedModel:
    model, unloaded, _ = _read(kind, folder, dtype=dtype, trust_remote_code=trusted, **options)
    check_weights(model, unloaded, _image_probe(model))
    return model.requires_grad_(False)


def check_checkpoint(folder: str) -> None:
    """Checks a text model's weights before vLLM loads it, since vLLM's check skips linear layers.

    It reads only the weights' headers. A model that transformers cannot build is left to vLLM.
    """
    is_quantized = False
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        for part in (config, config.get_text_config()):
            is_quantized |= bool(vars(part).pop("quantization_config", None))
        is_quantized |= Path(folder, MODELOPT_CONFIG).exists()
        kind = model_class(folder, config)
        model, unloaded, others = _read(
            kind, folder, config=config, device_map="meta", trust_remote_code=False
        )
    except Exception as error:
        if isinstance(error, ModelError) and not is_quantized:
            raise
        logger.warning("The weights of %s were not checked: %s", folder, error)
        return
    if is_quantized:
        # A quantized layer has other tensors in place of its weight, or beside it.
        layers = {name[:at] for name in others for at, letter in enumerate(name) if letter == "."}
        unloaded = {name for name in unloaded if name.rpartition(".")[0] not in layers}
    check_weights(model, unloaded)


def weight_of(layer: nn.Module) -> Tensor:
    """A linear layer's weight, shaped (out, in). GPT-2's Conv1D stores it transposed."""
    weight = layer.get_parameter("weight")
    return weight.t() if isinstance(layer, Conv1D) else weight


def cache_of(output: ModelOutput) -> dict[str, object]:
    return {name: output[name] for name in CACHE_FIELDS if name in output}
