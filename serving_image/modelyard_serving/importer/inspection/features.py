"""Finds what a text model can do, from its chat template and its config."""

from contextlib import suppress

from jinja2 import TemplateSyntaxError

from modelyard.errors import ModelError
from modelyard.resources.model_import import TextFeatures
from modelyard.resources.schema import Json
from modelyard_serving.store.files import LARGEST_JSON, Files, read_json
from modelyard_serving.store.model_config import BATCHABLE_LAYERS, layer_types, number, text_part
from modelyard_serving.text.chat.capabilities import detect_capabilities
from modelyard_serving.text.chat.jinja import Jinja

# The facts are sent in the pod's termination message, which is limited to 4 KiB.
LONGEST_TEXT = 200


def _tokenizer_settings(files: Files) -> Json:
    settings: Json = {}
    for name in ("tokenizer_config.json", "chat_template.json"):
        # A damaged file is skipped here, and reported when the model loads.
        with suppress(ModelError):
            settings |= read_json(files, name) if name in files.names else {}
    return settings


def _template(files: Files, settings: Json) -> str | None:
    for name in ("additional_chat_templates/tool_use.jinja", "chat_template.jinja"):
        if name in files.names and files.size(name) < LARGEST_JSON:
            return files.read(name).decode(errors="replace")
    given = settings.get("chat_template")
    if isinstance(given, list):
        named = {str(one.get("name")): one.get("template") for one in given if isinstance(one, dict)}
        given = named.get("tool_use") or named.get("default")
    return given if isinstance(given, str) else None


def chat_features(source: str, added_tokens: list[str]) -> Json:
    try:
        found = detect_capabilities(Jinja(source, {"bos_token": "", "eos_token": ""}), (), added_tokens)
    except (TemplateSyntaxError, RecursionError):
        return {}
    call = found.call_format and found.call_format.write([("NAME", {"KEY": "VALUE"})])
    reasoning = found.reasoning and f"{found.reasoning.opener}...{found.reasoning.closer}"
    texts = {"tool_format": call, "reasoning_format": reasoning}
    return {
        "chat": True,
        **{key: " ".join(text.split())[:LONGEST_TEXT] for key, text in texts.items() if text},
    }


def _batching(text: Json) -> Json:
    rope = text.get("rope_parameters") or text.get("rope_scaling")
    others = set(layer_types(text)) - BATCHABLE_LAYERS
    found: Json = {"why_serial": f"it has {min(others)[:LONGEST_TEXT]} layers"} if others else {}
    if isinstance(rope, dict) and "longrope" in (rope.get("rope_type"), rope.get("type")):
        found["batched_tokens"] = number(text | rope, "original_max_position_embeddings")
    return found


def features_of(files: Files, config: Json) -> TextFeatures:
    settings = _tokenizer_settings(files)
    added = settings.get("added_tokens_decoder")
    entries = added.values() if isinstance(added, dict) else ()
    tokens = [str(one.get("content")) for one in entries if isinstance(one, dict)]
    source = _template(files, settings)
    has_processor = any(name.endswith("processor_config.json") for name in files.names)
    return TextFeatures(
        images="vision_config" in config and has_processor,
        **(chat_features(source, tokens) if source else {}),
        **_batching(text_part(config)),
    )
