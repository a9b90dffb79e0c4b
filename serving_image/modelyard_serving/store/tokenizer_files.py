"""Checks that a tokenizer's files exist. Without them, transformers silently builds a useless tokenizer."""

import posixpath
from fnmatch import fnmatch

from modelyard_serving.store.files import Files, read_json, unsupported

SETTINGS = "tokenizer_config.json"
VOCABULARIES = ("tokenizer.json", "vocab.json", "vocab.txt", "*.model", "tekken.json", "*.tiktoken")
# These tokenizers read bytes or characters, and so need no vocabulary file.
WITHOUT_VOCABULARY = ("ByT5Tokenizer", "CanineTokenizer", "PerceiverTokenizer")


def _needed(names: set[str]) -> list[str]:
    """The files that must all exist for this kind of tokenizer."""
    if any(name.endswith(".spm") for name in names):
        return ["source.spm", "target.spm", "vocab.json"]
    if "tokenizer.json" in names or any(name.endswith((".model", ".tiktoken")) for name in names):
        return []
    return ["vocab.json", "merges.txt"] if "vocab.json" in names else sorted(names & {"vocab.txt"})


def check_tokenizer(files: Files, folder: str = "") -> None:
    names = {posixpath.basename(name) for name in files.names if posixpath.dirname(name) == folder}
    for name in (posixpath.join(folder, one) for one in _needed(names)):
        if name not in files.names or not files.size(name):
            raise unsupported(files, f"lacks {name}, which its tokenizer needs, or has it empty.")
    if any(fnmatch(name, pattern) for name in names for pattern in VOCABULARIES):
        return
    settings = read_json(files, posixpath.join(folder, SETTINGS)) if SETTINGS in names else {}
    if settings.get("tokenizer_class") not in WITHOUT_VOCABULARY:
        raise unsupported(files, f"has no tokenizer, such as {posixpath.join(folder, 'tokenizer.json')}.")
