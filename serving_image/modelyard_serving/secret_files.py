"""Reads mounted Secrets. The kubelet rewrites their files when a Secret changes."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

# A key or token: printable ASCII with no spaces, so that it fits an HTTP header.
WORD = re.compile("[!-~]+")
REREAD_SECONDS = 1.0


def read_whole(file: Path) -> str:
    """The file's text, or an empty string if it cannot be read."""
    with suppress(OSError), file.open("rb") as opened:
        # An inherited file descriptor may be positioned at the file's end.
        opened.seek(0)
        content = opened.read()
        is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        return content.decode("utf-16" if is_wide else "utf-8-sig", "replace")
    return ""


def read_text(file: Path) -> str:
    """The file's text, stripped, since a pasted secret often ends with a newline."""
    return read_whole(file).strip()


def entries(folder: Path) -> list[Path]:
    """The files of a mounted Secret, without the kubelet's own `..data` links."""
    return sorted(file for file in folder.glob("*") if not file.name.startswith(".."))


def fingerprint(folder: Path) -> str:
    """Hashes a mounted Secret: enough to notice a change, and too short to give the Secret away."""
    contents = [(file.name, read_text(file)) for file in entries(folder)]
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:6]
