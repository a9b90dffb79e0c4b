"""Makes text safe to print in a terminal."""

import re

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Removes control characters, which a terminal would run as commands, from a status or a reply."""
    return CONTROLS.sub("", text)
