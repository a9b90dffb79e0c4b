"""Makes text safe to print in a terminal."""

import re

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A status or a reply may hold what a terminal would take for a command."""
    return CONTROLS.sub("", text)
