"""Picks the files that transformers will open: one copy of the weights, and what describes them."""

from collections.abc import Collection
from fnmatch import fnmatch
from pathlib import PurePosixPath

from modelyard_serving.store import sentence_files
from modelyard_serving.store.files import Files, check_json, read_json, unsupported
from modelyard_serving.store.tokenizer_files import VOCABULARIES
from modelyard_serving.store.weights import checkpoint_files

CONFIG_AND_TOKENIZER_FILES = (
    *VOCABULARIES,
    "config.json",
    "generation_config.json",
    "hf_quant_config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    "bpe.codes",
    "target_vocab.json",
    "chat_template.*",
    "*processor_config.json",
    "*.spm",
    "modules.json",
    "router_config.json",
    "wordembedding_config.json",
    "whitespacetokenizer_config.json",
    "sentence_*_config.json",
    "config_sentence_transformers.json",
)
OTHER_FORMATS = {
    ".gguf": "GGUF",
    ".onnx": "ONNX",
    ".h5": "TensorFlow",
    ".msgpack": "Flax",
    ".tflite": "TFLite",
}
SKIPPED_SUFFIXES = {
    *OTHER_FORMATS,
    ".onnx_data",
    ".ot",
    ".md",
    ".pdf",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".webp",
    ".mp4",
}


def _matching(files: Files, patterns: tuple[str, ...]) -> list[str]:
    return sorted(
        name for name in files.names if "/" not in name and any(fnmatch(name, one) for one in patterns)
    )


def weight_files(files: Files) -> tuple[list[str], list[str]]:
    """The weights, and their index if they have one."""
    weights, index = checkpoint_files(files)
    if weights:
        return weights, index
    suffixes = {PurePosixPath(name).suffix for name in files.names}
    if formats := " and ".join(title for suffix, title in OTHER_FORMATS.items() if suffix in suffixes):
        raise unsupported(files, f"has only {formats} weights. Use a copy of the model with safetensors.")
    raise unsupported(
        files, "has no model.safetensors or pytorch_model.bin, whole or in shards, at its top level."
    )


def module_files(files: Files) -> list[str]:
    """The files in the folders of a sentence-transformers model's modules, such as pooling."""
    folders = tuple(f"{module.folder}/" for module in sentence_files.modules(files) if module.folder)
    return without_skipped([name for name in files.names if name.startswith(folders)])


def without_skipped(names: Collection[str]) -> list[str]:
    """Leaves out docs, images, other formats, and pickled weights that have safetensors beside them."""
    paths = [PurePosixPath(name) for name in names]
    has_safetensors = {path.parent for path in paths if path.suffix == ".safetensors"}
    return sorted(
        str(path)
        for path in paths
        if path.suffix.lower() not in SKIPPED_SUFFIXES
        and not any(part.startswith(".") for part in path.parts)
        and not (path.parent in has_safetensors and fnmatch(path.name, "*pytorch_model*.bin*"))
    )


def _own_code(files: Files) -> list[str]:
    """The repo's remote code. It is always fetched, since a deployment may choose to trust it later."""
    code, configs = (
        _matching(files, ("*.py",)),
        ("config.json", "tokenizer_config.json", "*processor_config.json"),
    )
    is_named = code and any("auto_map" in read_json(files, name) for name in _matching(files, configs))
    return code if is_named else []


def config_and_tokenizer_files(files: Files) -> list[str]:
    # transformers would silently skip a damaged file, and generate with other settings and end tokens.
    if "generation_config.json" in files.names:
        check_json(files, "generation_config.json")
    templates = [name for name in files.names if fnmatch(name, "additional_chat_templates/*.jinja")]
    return _matching(files, CONFIG_AND_TOKENIZER_FILES) + sorted(templates) + _own_code(files)
