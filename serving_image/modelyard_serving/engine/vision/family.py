"""Which class of transformers loads a model."""

from pathlib import Path
from typing import Any

from transformers import AutoModelForCausalLM, AutoModelForImageTextToText, PreTrainedConfig
from transformers.models.auto.modeling_auto import MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES


def reads_pictures(folder: str, config: PreTrainedConfig) -> bool:
    """Without its processor's config, such a model still reads text."""
    has_processor = any(Path(folder).glob("*processor_config.json"))
    return has_processor and config.model_type in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES


def model_class(folder: str, config: PreTrainedConfig) -> Any:
    return AutoModelForImageTextToText if reads_pictures(folder, config) else AutoModelForCausalLM
