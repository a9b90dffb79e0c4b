"""Picks the files of a diffusers pipeline: its components, with one copy of each one's weights."""

import re
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from modelyard_serving.store.files import Files, read_json, unsupported
from modelyard_serving.store.tokenizer_files import check_tokenizer

INDEX = "model_index.json"
# A pipeline's config names no dtype, so this one is used on a GPU.
GPU_DTYPE = "bfloat16"
# The variants and suffixes of weight files, in order of preference.
FORMS = [(variant, suffix) for suffix in ("safetensors", "bin") for variant in ("", "bf16", "fp16")]
CONFIG_SUFFIXES = {".json", ".txt", ".model", ".jinja"}
LIBRARIES = ("diffusers", "transformers")
SHARD = r"(-\d+-of-\d+)?"


def _is_a_library(name: object) -> bool:
    """Whether a component's module is safe to load. diffusers would import any module that is named."""
    home = Path(str(getattr(find_spec("diffusers"), "origin", ""))).with_name("pipelines")
    is_word = isinstance(name, str) and name.isidentifier()
    return name in LIBRARIES or (
        is_word and any((home / one / str(name)).is_dir() for one in ("", "deprecated"))
    )


def is_pipeline(files: Files) -> bool:
    """Whether the files are a pipeline, even one that lacks its index, so that the error can say so."""
    has_only_parts = "scheduler/scheduler_config.json" in files.names and "config.json" not in files.names
    return INDEX in files.names or has_only_parts


def _components(files: Files) -> dict[str, list[str]]:
    """Maps each component of the pipeline to its files."""
    if INDEX not in files.names:
        raise unsupported(files, f"has no {INDEX}, so it is no diffusers pipeline.")
    index = read_json(files, INDEX)
    if not isinstance(index.get("_class_name"), str):
        raise unsupported(files, "names no pipeline of diffusers. A repo's own code is never run.")
    components = {}
    for name, entry in index.items():
        if isinstance(entry, list) and len(entry) == 2 and entry[0] and not name.startswith("_"):
            components[name] = sorted(file for file in files.names if file.rpartition("/")[0] == name)
            if not components[name]:
                raise unsupported(files, f"lacks the folder {name}, which {INDEX} lists.")
            if f"{name}/{entry[0]}.py" in components[name] or not _is_a_library(entry[0]):
                raise unsupported(files, f"brings its own code for {name}, which is never run.")
    return components


def _weights(names: list[str]) -> tuple[str, list[str]]:
    """The preferred variant among these files, and its weight files with their index."""
    for variant, suffix in FORMS:
        mark = rf"\.{variant}" if variant else ""
        pattern = rf".*/\w*model{SHARD}({mark}{SHARD}\.{suffix}|\.{suffix}\.index{mark}\.json)"
        if chosen := [name for name in names if re.fullmatch(pattern, name)]:
            return variant, chosen
    return "", []


def needed_variant(files: Files) -> str | None:
    """The `variant` to load with. diffusers takes the plain weights of a component that lacks it."""
    return max((_weights(names)[0] for names in _components(files).values()), default="") or None


def select(files: Files) -> tuple[list[str], list[str]]:
    """All the files to load, and the weights among them."""
    names, weights = [INDEX], []
    for component, own in _components(files).items():
        _, chosen = _weights(own)
        if not chosen and f"{component}/config.json" in own and "tokenizer" not in component:
            raise unsupported(files, f"has no safetensors or bin weights for {component}.")
        if chosen and f"{component}/config.json" not in own:
            raise unsupported(files, f"lacks {component}/config.json.")
        if "tokenizer" in component and not chosen:
            check_tokenizer(files, component)
        names += [
            name for name in own if PurePosixPath(name).suffix in CONFIG_SUFFIXES and ".index." not in name
        ] + chosen
        weights += [name for name in chosen if not name.endswith(".json")]
    if not weights:
        raise unsupported(files, f"has a {INDEX} that lists no component with weights.")
    return names, weights
