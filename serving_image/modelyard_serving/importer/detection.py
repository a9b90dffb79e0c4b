"""Tells from a model's files what it can be served as."""

from transformers.models.auto.auto_mappings import CONFIG_MAPPING_NAMES

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard_serving.importer.files import Files, unsupported

SERVED = f"Modelyard serves these tasks: {', '.join(Task)}."
MARKERS = {
    "model_index.json": "a diffusers pipeline",
    "modules.json": "a sentence-transformers model",
}


def refuse_other_kinds(files: Files) -> None:
    for marker, kind in MARKERS.items():
        if marker in files.names:
            raise unsupported(files, f"is {kind}. {SERVED}")


def check_architecture(files: Files, config: Json) -> None:
    model_type = str(config.get("model_type"))
    if model_type not in CONFIG_MAPPING_NAMES:
        own_code = " It brings its own code, which is never run." if "auto_map" in config else ""
        raise unsupported(
            files, f"has the model_type {model_type!r}, which transformers does not know.{own_code}"
        )


def detect_task(files: Files, config: Json) -> Task:
    listed = config.get("architectures")
    architectures = [str(name) for name in listed] if isinstance(listed, list) else []
    if any(name.endswith(("ForCausalLM", "LMHeadModel")) for name in architectures):
        return Task.TEXT2TEXT
    generates = any(name.endswith("ForConditionalGeneration") for name in architectures)
    if generates and "vision_config" in config and not config.get("is_encoder_decoder"):
        return Task.TEXT2TEXT
    what = f"is a {architectures[0]}" if architectures else "names no architecture"
    raise unsupported(files, f"{what}. {SERVED} If it is a decoder-only language model, set task: text2text.")
