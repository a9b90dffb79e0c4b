"""Reads the chat template and the end token that an adapter was saved with, and checks its tokenizer."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard_common.launch import ServedAdapter
from modelyard_serving.store.files import read_json
from modelyard_serving.store.folder import Folder

VOCABULARIES = ("tokenizer.json", "tokenizer.model", "vocab.json")
SAMPLE_TEXT = "  It's 12345.67 °C in Zürich,\n\n\t東京 and مصر 🙂 def f(x): return x[0]  "
SAMPLE_TOKENS = 2000


@dataclass(frozen=True)
class AdapterFiles:
    # The adapter's own templates by name, as in transformers. Empty if it uses the base model's.
    templates: dict[str, str]
    eos_token: str | None


def _mismatch(adapter: ServedAdapter, difference: str) -> ModelError:
    return ModelError(
        Reason.ADAPTER_MISMATCH,
        f"The adapter {adapter.name} was saved with a tokenizer that {difference}. "
        "Merge it into its model, and import that.",
    )


def _check_tokenizer(adapter: ServedAdapter, base_folder: str, base: Any) -> None:
    own = next((path for name in VOCABULARIES if (path := Path(adapter.folder, name)).is_file()), None)
    if own is None:
        return
    if (other := Path(base_folder, own.name)).is_file() and other.read_bytes() == own.read_bytes():
        return
    try:
        tokenizer = type(base).from_pretrained(adapter.folder)
    # Each kind of tokenizer file has its own library, with its own errors.
    except Exception as error:
        raise _mismatch(adapter, f"does not load as the model's does: {error}") from None
    if differing := tokenizer.get_vocab().items() ^ base.get_vocab().items():
        raise _mismatch(adapter, f"has other tokens than the model's, such as {min(differing)[0][:40]!r}")
    text = SAMPLE_TEXT + base.decode(list(range(0, len(base), len(base) // SAMPLE_TOKENS + 1)))
    if (
        len({tuple(one.encode(text, add_special_tokens=False, verbose=False)) for one in (tokenizer, base)})
        > 1
    ):
        raise _mismatch(adapter, "splits text otherwise than the model's")


def _saved_templates(folder: Path, config: Json) -> dict[str, str]:
    files = {path.stem: path for path in folder.glob("additional_chat_templates/*.jinja")}
    if (default := folder / "chat_template.jinja").is_file():
        files["default"] = default
    if files:
        return {name: path.read_text("utf-8", "replace") for name, path in files.items()}
    listed = config.get("chat_template") or []
    if isinstance(listed, list):
        return {str(one.get("name")): str(one.get("template")) for one in listed if isinstance(one, dict)}
    return {"default": str(listed)}


def _token_text(config: Json, name: str) -> str | None:
    token = config.get(name)
    text = token.get("content") if isinstance(token, dict) else token
    return text if isinstance(text, str) else None


def read_adapter_files(adapter: ServedAdapter, base_folder: str, base: Any) -> AdapterFiles:
    """Reads the adapter's chat templates and end token. `base` is the base model's tokenizer."""
    _check_tokenizer(adapter, base_folder, base)
    files = Folder(Path(adapter.folder))
    config = read_json(files, "tokenizer_config.json") if "tokenizer_config.json" in files.names else {}
    changed = {
        name: text
        for name in ("bos_token", "eos_token")
        if (text := _token_text(config, name)) and text != getattr(base, name)
    }
    if unknown := [text for text in changed.values() if text not in base.get_vocab()]:
        raise _mismatch(adapter, f"has other tokens than the model's, such as {unknown[0][:40]!r}")
    templates = _saved_templates(Path(adapter.folder), config)
    # Training scripts save the base model's template unchanged.
    # That copy is dropped, so that config.chatTemplate applies to the adapter too.
    if not changed and base.chat_template in (templates, templates.get("default")):
        templates = {}
    variables = "".join(f"{{% set {name} = {json.dumps(text)} %}}" for name, text in changed.items())
    return AdapterFiles(
        {name: variables + source for name, source in templates.items()}, changed.get("eos_token")
    )
