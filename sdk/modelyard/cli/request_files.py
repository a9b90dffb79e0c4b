"""Files of requests, with one JSON object on each line."""

import json
from collections.abc import Iterator
from pathlib import Path

from modelyard import ModelyardError
from modelyard.resources.schema import Json
from modelyard.wire.json_text import read_json


def lines_of(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number. A byte that is no text fails only its own line."""
    try:
        with path.open("rb") as file:
            encoding = json.detect_encoding(file.read(4))
        with path.open(encoding=encoding, errors="surrogateescape") as text:
            for number, line in enumerate(text, 1):
                # Joined files have a byte order mark at the start of each part.
                if stripped := line.lstrip("\ufeff").strip(" \t\n"):
                    yield number, stripped
    except (OSError, UnicodeError) as error:
        raise ModelyardError(f"{path}: {getattr(error, 'strerror', error)}") from None


def object_of(line: str) -> Json:
    """Raises ValueError, with words that complete "The line ..."."""
    try:
        document = read_json(line.encode())
    except UnicodeError:
        raise ValueError("is not UTF-8") from None
    except ValueError as error:
        raise ValueError(f"is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise ValueError("is no JSON object")
    return document
