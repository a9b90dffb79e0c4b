"""What ten times a usual input costs, against the usual one."""

import base64
import random
import time
from collections.abc import Callable
from io import BytesIO
from statistics import median

from PIL import Image

from benchmarks import servers
from hack.hub import fetch
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard.tasks import Task

CHAT = "/v1/chat/completions"
ROUNDS = 3
# An input's usual size, its route, and the request of a given size.
Case = tuple[int, str, Callable[[int], Json]]


def _words(count: int) -> list[str]:
    """New each time, so that no cache has them."""
    return [f"item {random.randrange(10**4):04}" for _ in range(count)]


def _chat(content: object = None, **fields: object) -> Json:
    return {"messages": [{"role": "user", "content": content or _words(1)[0]}], **fields}


def _reply(**fields: object) -> Json:
    return _chat(max_tokens=16, min_tokens=16, **fields)


def _picture(pixels: int) -> Json:
    Image.linear_gradient("L").resize((int(pixels**0.5),) * 2).convert("RGB").save(file := BytesIO(), "JPEG")
    return _chat(
        [{"type": "image_url", "image_url": f"data:;base64,{base64.b64encode(file.getvalue()).decode()}"}]
    )


def _schema(fields: int) -> Json:
    properties = {name: {"type": "string"} for name in _words(fields)}
    return _chat(max_tokens=16, guided_json={"properties": properties, "required": list(properties)})


TEXT: dict[str, Case] = {
    "messages, to tokens": (
        100,
        "/tokenize",
        lambda size: {"messages": [_chat()["messages"][0] for _ in range(size)]},
    ),
    "characters, to tokens": (50_000, "/tokenize", lambda size: {"prompt": " ".join(_words(size // 10))}),
    "n": (4, CHAT, lambda size: _reply(n=size)),
    "stop strings": (4, CHAT, lambda size: _reply(stop=_words(size))),
    "continuations": (20, "/loglikelihoods", lambda size: _chat(continuations=_words(size))),
    "a schema's fields": (30, CHAT, _schema),
}
MODELS: list[tuple[str, Task, dict[str, Case]]] = [
    ("HuggingFaceTB/SmolLM2-135M-Instruct", Task.TEXT2TEXT, TEXT),
    (
        "HuggingFaceTB/SmolVLM-256M-Instruct",
        Task.TEXT2TEXT,
        {"pixels, to tokens": (2_000_000, "/tokenize", _picture)},
    ),
    (
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        Task.RERANK,
        {"documents": (100, "/v1/rerank", lambda size: {"query": "Which?", "documents": _words(size)})},
    ),
]


def _seconds(server: servers.Server, path: str, body: Json) -> float:
    began = time.perf_counter()
    server.post(path, body)
    return time.perf_counter() - began


def main() -> None:
    print("input | usual | its time, ms | ten times that, ms | ratio | rise of the peak, MiB")
    for repo, task, cases in MODELS:
        with servers.modelyard(fetch(repo), Config(), task) as server:
            for name, (size, path, make) in cases.items():
                usual = median(_seconds(server, path, make(size)) for _ in range(ROUNDS))
                peak = server.peak_mebibytes() or 0
                large = median(_seconds(server, path, make(10 * size)) for _ in range(ROUNDS))
                figures = (f"{size:,}", f"{1000 * usual:.0f}", f"{1000 * large:.0f}", f"{large / usual:.1f}")
                print(name, *figures, (server.peak_mebibytes() or 0) - peak, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
