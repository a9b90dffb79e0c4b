"""Refuses links and paths in a model's files that lead out of their volume, such as to a Secret."""

import json
import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.launch import VOLUMES_VARIABLE
from modelyard_serving.store.files import LARGEST_JSON
from modelyard_serving.store.folder import DEEPEST

# The files whose values the libraries pass on as arguments, any of which may be a path.
SETTINGS_FILES = ("*config*.json", "*index*.json", "modules.json")


def _texts(document: object) -> Iterator[str]:
    unread = [document]
    while unread:
        if isinstance(value := unread.pop(), str):
            yield value
        elif isinstance(value, dict | list):
            unread += [*value, *value.values()] if isinstance(value, dict) else value


def _named_in(settings: Path) -> Iterator[Path]:
    texts: set[str] = set()
    with suppress(OSError, ValueError, RecursionError), settings.open("rb") as file:
        texts = set(_texts(json.loads(file.read(LARGEST_JSON))))
    for text in (text for text in texts if "/" in text or text.startswith(".")):
        # A tokenizer's token may look like a directory, such as "/". Only a file can leak a Secret.
        is_outward = text.startswith("/") or ".." in text.split("/")
        if not (is_outward and os.path.isdir(settings.parent / text)):  # noqa: PTH112
            yield settings.parent / text


def _reachable_from(path: Path) -> Iterator[Path]:
    with suppress(OSError):
        if path.is_dir():
            yield from (one for one in sorted(path.iterdir()) if not one.name.startswith("."))
        elif path.is_file() and any(fnmatch(path.name, pattern) for pattern in SETTINGS_FILES):
            yield from _named_in(path)


def check_confined(folder: Path, *more_roots: Path) -> None:
    """Raises if the folder refers to a file outside the model volumes. Outside a pod, it does nothing."""
    if not (volumes := os.environ.get(VOLUMES_VARIABLE)):
        return
    roots, seen = [Path(one).resolve() for one in (*volumes.split(os.pathsep), *map(str, more_roots))], set()
    unvisited = deque([(folder, folder)])
    while unvisited:
        origin, path = unvisited.popleft()
        # Missing paths are fine: many configs still name a file on the machine that wrote them.
        if path in seen or not os.path.exists(path):  # noqa: PTH110
            continue
        seen.add(path)
        if not any(map((target := path.resolve()).is_relative_to, roots)):
            message = f"{origin} leads out of its volume, to {target}. Put the file itself there."
            raise ModelError(Reason.UNSUPPORTED_MODEL, message)
        if len(path.parts) - len(folder.parts) < DEEPEST or not path.is_dir():
            unvisited += ((one if path.is_dir() else path, one) for one in _reachable_from(path))
