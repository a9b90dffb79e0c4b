"""Names the damaged file behind a failed load, which the libraries' own errors seldom do."""

from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from modelyard_serving.store import lora_config
from modelyard_serving.store.files import LARGEST_JSON, check_json, unsupported
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.weights import WEIGHTS

# The files that the libraries open. Other files in a folder may have any content.
LOADED_FILES = (
    *WEIGHTS,
    "*config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "model_index.json",
    "tokenizer.json",
    "vocab.*",
    "special_tokens_map.json",
    "added_tokens.json",
    "normalizer.json",
    "merges.txt",
    "*.model",
    "*.spm",
    "model-*.safetensors",
    "diffusion_pytorch_model*",
)


def check_for_damage(folder: Path) -> None:
    files = Folder(folder)
    for name in sorted(files.names):
        base = PurePosixPath(name).name
        if base.startswith(".") or not any(fnmatch(base, pattern) for pattern in LOADED_FILES):
            continue
        if not (size := files.size(name)):
            raise unsupported(files, f"has an empty {name}.")
        if name.endswith(".safetensors"):
            files.tensors(name)
        elif name.endswith(".json") and size <= LARGEST_JSON:
            check_json(files, name)
    if lora_config.CONFIG in files.names and not set(WEIGHTS).isdisjoint(files.names):
        raise unsupported(files, f"has an {lora_config.CONFIG} beside whole weights. Remove one of the two.")
