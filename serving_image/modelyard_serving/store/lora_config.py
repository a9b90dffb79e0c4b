"""Reads a PEFT adapter's config, and refuses the variants that are not plain LoRA."""

import math
import re

from pydantic import BaseModel, ConfigDict, ValidationError

from modelyard.resources.schema import without_nulls
from modelyard.validation import describe_problems
from modelyard_serving.store.files import Files, read_json, unsupported

CONFIG = "adapter_config.json"
WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")
# Each of these settings makes a layer more than its weight plus a low-rank product.
VARIANTS = (
    "use_dora",
    "use_qalora",
    "use_bdlora",
    "modules_to_save",
    "trainable_token_indices",
    "target_parameters",
    "layer_replication",
    "alora_invocation_tokens",
    "arrow_config",
    "kasa_config",
)
# With these values of init_lora_weights, PEFT also changes the base model's weights when it loads.
BASE_CHANGING_STARTS = ("pissa", "olora", "corda", "loftq", "lora_ga")


class LoraSettings(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    base_model_name_or_path: str = ""
    lora_alpha: float = 8
    alpha_pattern: dict[re.Pattern[str], float] = {}
    use_rslora: bool = False

    def scale(self, layer: str, rank: int) -> float:
        special = (
            alpha for key, alpha in self.alpha_pattern.items() if re.match(rf"(.*\.)?({key.pattern})$", layer)
        )
        return next(special, self.lora_alpha) / (math.sqrt(rank) if self.use_rslora else rank)


def read_settings(files: Files) -> LoraSettings:
    if CONFIG not in files.names:
        raise unsupported(files, f"has no {CONFIG}.")
    config = read_json(files, CONFIG)
    advice = "Only plain LoRA is served: merge the adapter into its model, and import that."
    if str(config.get("peft_type")).upper() != "LORA":
        raise unsupported(files, f"is an adapter of the type {config.get('peft_type')}. {advice}")
    if variant := next((name for name in VARIANTS if config.get(name)), None):
        raise unsupported(files, f"is an adapter with {variant}. {advice}")
    if config.get("bias") not in (None, "none"):
        raise unsupported(files, f"is an adapter that trains the model's own biases. {advice}")
    if (start := str(config.get("init_lora_weights"))).lower().startswith(BASE_CHANGING_STARTS):
        raise unsupported(files, f"is an adapter with init_lora_weights {start}. {advice}")
    try:
        return LoraSettings.model_validate(without_nulls(config))
    except ValidationError as error:
        raise unsupported(files, f"has a wrong {CONFIG}: {describe_problems(error.errors())}.") from None


def weights_file(files: Files) -> str:
    if chosen := next((name for name in WEIGHTS if name in files.names), None):
        return chosen
    raise unsupported(files, f"has no {' or '.join(WEIGHTS)}.")
