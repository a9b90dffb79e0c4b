"""Each task's costliest requests, beside a probe and one steady client.

A family of requests is tried in several scripts, sizes and shapes. The table has the worst of each.
"""

import argparse
import asyncio
import base64
import io
import itertools
import json
import time
import wave
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import aiohttp
from PIL import Image

from benchmarks import servers
from hack.hub import fetch
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard.tasks import Task
from modelyard_serving.media.images import encode

SCRIPTS = ("word ", ".", "猫", "🧑", " ", "a", "é\u0301")
# How long a request is left to run before its client gives up.
PATIENCE_SECONDS = 3
CHAT, COMPLETIONS = "/v1/chat/completions", "/v1/completions"

# A family's name, a route and a body.
Request = tuple[str, str, Json]


def _texts(*sizes: int) -> Iterator[str]:
    return (script * (size // len(script)) for size in sizes for script in SCRIPTS)


def _said(content: object, **more: object) -> Json:
    return {"messages": [{"role": "user", "content": content}], "max_tokens": 16, **more}


def _text() -> Iterator[Request]:
    for text in _texts(120_000, 999_000):
        yield "long message", CHAT, _said(text)
    for script in ("猫", "🧑"):
        yield "long text to count", "/tokenize", {"prompt": script * 999_000}
    yield "many messages", CHAT, {"messages": [{"role": "user", "content": "a"}] * 4000, "max_tokens": 1}
    yield "prompt as long as the context", COMPLETIONS, {"prompt": "word " * 4000, "max_tokens": 1}
    yield "many replies", CHAT, _said("Hi", n=32, logprobs=True, top_logprobs=20)
    for pattern in ("((a{100}){100}){100}", "a{200000}", "(.{0,300}a){300}"):
        yield "costly regex", CHAT, _said("Hi", guided_regex=pattern, n=32)
    yield "ambiguous grammar", CHAT, _said("Hi", guided_grammar="start: e\ne: e e | /./", max_tokens=500)
    nested: Json = {"type": "integer"}
    for _ in range(40):
        nested = {"type": "array", "items": {"anyOf": [nested, {"type": "null"}]}}
    wide = {"type": "object", "properties": {f"key{at}": {"type": "integer"} for at in range(5000)}}
    for schema in (nested, wide, {"enum": [str(at) for at in range(30_000)]}):
        yield "deep or wide schema", CHAT, _said("Hi", guided_json=schema)


def _images() -> Iterator[Request]:
    for size in ((1, 20_000_000), (1, 32_768), (32_768, 1900), (8000, 8000)):
        url = f"data:image/png;base64,{base64.b64encode(encode(Image.new('1', size))).decode()}"
        yield "blank image", CHAT, _said([{"type": "image_url", "image_url": {"url": url}}], max_tokens=1)


def _sentences(route: str, name: str, **more: object) -> Iterator[Request]:
    for text in _texts(100_000, 3_900_000):
        yield "one long text", route, {name: [text], "truncate": True, **more}
    for text in _texts(1900):
        yield "2,048 texts", route, {name: [text] * 2048, "truncate": True, **more}


def _rewrites() -> Iterator[Request]:
    return (("one long text", "/rewrite", {"text": text}) for text in _texts(100_000, 3_900_000))


def _recording(samples: bytes, rate: int) -> Json:
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 1, rate, 0, "NONE", ""))
        writer.writeframes(samples)
    return {"file": base64.b64encode(file.getvalue()).decode()}


def _recordings() -> Iterator[Request]:
    for rate, seconds in ((1, 3600), (1, 1_000_000), (6000, 3600), (384_000, 60)):
        pulses = (b"\x00\xff" * rate + b"\x80" * rate) * (seconds // 3)
        yield "long recording", "/v1/audio/transcriptions", _recording(pulses, rate)


@dataclass(frozen=True)
class Case:
    task: Task
    repo: str
    requests: Callable[[], Iterator[Request]]
    route: str
    usual: Json
    # The clients that fill a batch.
    batch: int = 32


STREAM = {"prompt": "Hi", "max_tokens": 200, "ignore_eos": True, "stream": True}
ORDINARY = "An ordinary sentence. " * 40
CASES = {
    "text": Case(Task.TEXT2TEXT, "HuggingFaceTB/SmolLM2-135M-Instruct", _text, COMPLETIONS, STREAM),
    "vision": Case(Task.TEXT2TEXT, "HuggingFaceTB/SmolVLM-256M-Instruct", _images, COMPLETIONS, STREAM),
    "embedding": Case(
        Task.EMBEDDING,
        "sentence-transformers/all-MiniLM-L6-v2",
        lambda: _sentences("/v1/embeddings", "input"),
        "/v1/embeddings",
        {"input": ORDINARY},
    ),
    "rerank": Case(
        Task.RERANK,
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        lambda: _sentences("/v1/rerank", "documents", query="Why?"),
        "/v1/rerank",
        {"query": "Why?", "documents": [ORDINARY]},
    ),
    "classification": Case(
        Task.CLASSIFICATION,
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
        lambda: _sentences("/classify", "input"),
        "/classify",
        {"input": ORDINARY},
    ),
    "rewriting": Case(Task.TEXT_REWRITER, "google/flan-t5-small", _rewrites, "/rewrite", {"text": "Say hi."}),
    "speech": Case(
        Task.SPEECH2TEXT,
        "openai/whisper-tiny",
        _recordings,
        "/v1/audio/transcriptions",
        _recording(b"\x00\xff" * 4000 + b"\x80" * 8000, 8000),
        batch=4,
    ),
}


@dataclass
class Worst:
    probe: float = 0
    gap: float = 0
    statuses: Counter[str] = field(default_factory=Counter)


async def _measure(
    http: aiohttp.ClientSession, case: Case, load: Callable[[], Awaitable[object]], worst: Worst
) -> None:
    async def probe() -> None:
        while True:
            began = time.perf_counter()
            async with http.get("/healthz", raise_for_status=True):
                worst.probe = max(worst.probe, time.perf_counter() - began)
            await asyncio.sleep(0.05)

    async def steady() -> None:
        while True:
            async with http.post(case.route, json=case.usual, raise_for_status=True) as answer:
                async for _ in answer.content.iter_any():
                    arrivals.append(time.perf_counter())
                    arrived.set()

    async def next_arrival() -> None:
        arrived.clear()
        await arrived.wait()

    arrivals, arrived = list[float](), asyncio.Event()
    async with asyncio.TaskGroup() as group:
        watchers = [group.create_task(probe()), group.create_task(steady())]
        await next_arrival()
        await load()
        await next_arrival()
        for one in watchers:
            one.cancel()
    worst.gap = max(worst.gap, *(later - earlier for earlier, later in itertools.pairwise(arrivals)))


async def _send(http: aiohttp.ClientSession, route: str, content: bytes, worst: Worst) -> None:
    outcome = "left running"
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS), http.post(route, data=io.BytesIO(content)) as answer:
            await answer.read()
            outcome = str(answer.status)
    worst.statuses[outcome] += 1


async def _table(url: str, case: Case) -> dict[str, Worst]:
    found = {"an ordinary full batch": (usual := Worst())}
    prompts = ({"prompt": f"{at} {ORDINARY}"} if "prompt" in case.usual else {} for at in range(case.batch))
    bodies = [json.dumps(case.usual | one).encode() for one in prompts]
    async with aiohttp.ClientSession(url) as http:
        await _measure(
            http,
            case,
            lambda: asyncio.gather(*(_send(http, case.route, one, usual) for one in bodies)),
            usual,
        )
        for name, route, body in case.requests():
            worst, content = found.setdefault(name, Worst()), json.dumps(body, ensure_ascii=False).encode()
            await _measure(http, case, partial(_send, http, route, content, worst), worst)
    return found


def _report(name: str, server: servers.Server) -> None:
    before = server.peak_mebibytes()
    found = asyncio.run(_table(server.url, CASES[name]))
    usual = next(iter(found.values())).gap
    for family, one in found.items():
        statuses = ", ".join(f"{count} x {status}" for status, count in sorted(one.statuses.items()))
        print(f"| {name} | {family} | {statuses} | {one.probe:.2f} | {one.gap:.2f} | {one.gap / usual:.1f} |")
    print(f"| {name} | peak MiB, before and after | {before}, {server.peak_mebibytes()} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--url", help="a server of the one case named, such as a pod with its memory limit")
    arguments = parser.parse_args()
    print("| case | requests | answers | slowest probe, s | longest gap, s | of the ordinary gap |")
    for name in arguments.cases:
        if arguments.url:
            _report(name, servers.Server(arguments.url))
            continue
        case = CASES[name]
        config = Config(max_total_tokens=4096 if case.task == Task.TEXT2TEXT else 512)
        with servers.modelyard(fetch(case.repo), config, case.task) as server:
            _report(name, server)


if __name__ == "__main__":
    main()
