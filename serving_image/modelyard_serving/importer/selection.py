"""Picks the files that transformers will open: one copy of the weights, and what describes them."""

from fnmatch import fnmatch
from pathlib import PurePosixPath

from modelyard_serving.importer.files import Files, read_json, unsupported

# In transformers' own order of preference.
WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
VOCABULARIES = ("tokenizer.json", "vocab.json", "vocab.txt", "*.model", "tekken.json", "*.tiktoken")
DESCRIPTIONS = (
    *VOCABULARIES,
    "config.json",
    "generation_config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    "chat_template.*",
    "*processor_config.json",
)
OTHER_FORMATS = {
    ".gguf": "GGUF",
    ".onnx": "ONNX",
    ".h5": "TensorFlow",
    ".msgpack": "Flax",
    ".tflite": "TFLite",
}


def _matching(files: Files, patterns: tuple[str, ...]) -> list[str]:
    return sorted(
        name for name in files.names if "/" not in name and any(fnmatch(name, one) for one in patterns)
    )


def _shards(files: Files, index: str) -> list[str]:
    weight_map = read_json(files, index).get("weight_map")
    if not (isinstance(weight_map, dict) and weight_map):
        raise unsupported(files, f"has a {index} with no weight_map.")
    shards = sorted({str(shard) for shard in weight_map.values()})
    if absent := [shard for shard in shards if shard not in files.names]:
        raise unsupported(files, f"lacks {absent[0]}, which {index} lists.")
    return shards


def weight_files(files: Files) -> tuple[list[str], list[str]]:
    """The weights, and their index if they have one."""
    if chosen := next((name for name in WEIGHTS if name in files.names), None):
        return (_shards(files, chosen), [chosen]) if chosen.endswith(".json") else ([chosen], [])
    suffixes = {PurePosixPath(name).suffix for name in files.names}
    if formats := " and ".join(title for suffix, title in OTHER_FORMATS.items() if suffix in suffixes):
        raise unsupported(files, f"has only {formats} weights. Use a copy of the model with safetensors.")
    raise unsupported(
        files, "has no model.safetensors or pytorch_model.bin, whole or in shards, at its top level."
    )


def describing_files(files: Files) -> list[str]:
    if not _matching(files, VOCABULARIES):
        raise unsupported(files, "has no tokenizer, such as tokenizer.json.")
    templates = [name for name in files.names if fnmatch(name, "additional_chat_templates/*.jinja")]
    return _matching(files, DESCRIPTIONS) + sorted(templates)
