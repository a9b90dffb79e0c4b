"""The playground's files, as a pod, the gateway and `modelyard ui` serve them."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

from modelyard.resources.schema import Json

SWITCH_VARIABLE = "MODELYARD_PLAYGROUND"
MEDIA_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css", "json": "application/json"}
MEDIA_TYPES |= {"svg": "image/svg+xml", "txt": "text/plain"}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; "
    "media-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)


@dataclass(frozen=True)
class Page:
    status: int
    content: bytes
    headers: dict[str, str]


def is_enabled() -> bool:
    return os.environ.get(SWITCH_VARIABLE) != "off"


def page(path: str, config: Callable[[], Json]) -> Page | None:
    """The playground's response for a path, or None. `config` is served to its scripts as config.json."""
    if not (is_enabled() and (path == "/ui" or path.startswith("/ui/"))):
        return None
    if path == "/ui/":
        # Redirects, since the page's links are relative so that it works behind a proxy's prefix.
        return Page(307, b"", {"Location": "../ui"})
    name = path.removeprefix("/ui").removeprefix("/") or "index.html"
    if name == "config.json":
        content = json.dumps(config()).encode()
    elif file := next((one for one in (files(__package__) / "ui").iterdir() if one.name == name), None):
        content = file.read_bytes()
    else:
        return None
    headers = {
        "Content-Type": f"{MEDIA_TYPES[name.rpartition('.')[2]]}; charset=utf-8",
        "Content-Security-Policy": POLICY,
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-cache",
    }
    return Page(200, content, headers)
