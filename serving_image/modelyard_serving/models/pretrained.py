"""Loading a transformers model, and the ways in which its families differ."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForCausalLM, AutoModelForImageTextToText, PreTrainedConfig, PreTrainedModel
from transformers.models.auto.modeling_auto import MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES
from transformers.pytorch_utils import Conv1D
from transformers.utils.generic import ModelOutput
from transformers.utils.logging import disable_progress_bar

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason

# Below this, dividing by the temperature overflows, and the result is the likeliest token anyway.
GREEDY_TEMPERATURE = 1e-5
# The names under which transformers' model families return their KV cache or recurrent state.
CACHE_FIELDS = ("cache", "state")


def accepts_images(folder: str, config: PreTrainedConfig) -> bool:
    """Whether it is a vision-language model. Without its processor's config, it still takes text."""
    has_processor = any(Path(folder).glob("*processor_config.json"))
    return has_processor and config.model_type in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES


def model_class(folder: str, config: PreTrainedConfig) -> Any:
    return AutoModelForImageTextToText if accepts_images(folder, config) else AutoModelForCausalLM


def load_pretrained(
    kind: Any, folder: str, dtype: torch.dtype, trusted: bool, **options: Any
) -> PreTrainedModel:
    disable_progress_bar()
    # By default transformers would swap in kernels from the hub, which a pod cannot reach.
    loaded = kind.from_pretrained(
        folder, dtype=dtype, trust_remote_code=trusted, output_loading_info=True, use_kernels=False, **options
    )
    # transformers would fill these with random numbers, and the model would answer nonsense.
    if missing := sorted(loaded[1]["missing_keys"]):
        raise ModelError(
            Reason.LOAD_FAILED, f"The checkpoint lacks {len(missing)} weights, such as {missing[0]}."
        )
    model: PreTrainedModel = loaded[0].requires_grad_(False)
    return model


def weight_of(layer: nn.Module) -> Tensor:
    """A linear layer's weight, shaped (out, in). GPT-2's Conv1D stores it transposed."""
    weight = layer.get_parameter("weight")
    return weight.t() if isinstance(layer, Conv1D) else weight


def cache_of(output: ModelOutput) -> dict[str, object]:
    return {name: output[name] for name in CACHE_FIELDS if name in output}
