"""Reads a source's Secret from the folder in which it is mounted."""

import re
from contextlib import suppress
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import ACCESS_KEY_ENTRIES, CredentialsRef, SecretRef
from modelyard_serving.secret_files import WORD, read_text

# As the S3 client's arguments.
AccessKey = dict[str, str]


def _missing(name: str, what: str) -> ModelError:
    message = (
        f"The Secret {name} does not exist, or has no {what}. Once it has, the import goes on by itself."
    )
    return ModelError(Reason.SECRET_MISSING, message)


def token(folder: Path, reference: SecretRef) -> str:
    found = read_text(folder / reference.key)
    if not WORD.fullmatch(found):
        raise _missing(reference.name, f"token of one word in its entry {reference.key}")
    return found


def _assignments(text: str) -> dict[str, str]:
    """Of the default profile or else the first, in a credentials file. A file of variables reads alike."""
    text = "\n".join(text.splitlines())
    with suppress(ValueError):
        text = text[text.index("[default]") :]
    profile = next((one for one in re.split(r"(?m)^\s*\[.*\]", text) if "aws_" in one.lower()), "")
    pairs = re.findall(r"""(?m)^\s*(?:export\s+)?(\w+)\s*[=:][^\S\n]*["']?([^\s"']+)""", profile)
    return {name.upper(): value for name, value in pairs}


def access_key(folder: Path, reference: CredentialsRef) -> AccessKey:
    in_file = _assignments(read_text(folder / reference.key)) if reference.key else {}
    found = {name: in_file.get(name) or read_text(folder / name) for name in ACCESS_KEY_ENTRIES}
    key = {name.lower(): value for name, value in found.items() if WORD.fullmatch(value)}
    needed = ACCESS_KEY_ENTRIES[:2]
    if not all(name.lower() in key for name in needed):
        where = f"in its entry {reference.key}" if reference.key else "among its entries"
        raise _missing(reference.name, f"{' and '.join(needed)} {where}")
    return key
