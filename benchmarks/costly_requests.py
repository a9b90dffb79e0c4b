"""Families of costly requests for each task. The first value of each choice is the costliest known."""

import base64
import io
import wave
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PIL import Image

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard_serving.media.images import encode

SCRIPTS = ("🧑", "word ", ".", "猫", " ", "a", "é\u0301", "<|im_end|>")
SIZES = ((8000, 8000), (1, 20_000_000), (1, 32_768), (32_768, 1900))
CHAT, COMPLETIONS = "/v1/chat/completions", "/v1/completions"


@dataclass(frozen=True)
class Family:
    name: str
    route: str
    body: Callable[..., Json]
    choices: Mapping[str, Sequence[Any]]


def _text(script: str, size: int) -> str:
    return script * max(1, size // len(script))


def _said(content: object, **more: object) -> Json:
    return {"messages": [{"role": "user", "content": content}], "max_tokens": 16, **more}


def _tool(**fields: object) -> list[Json]:
    return [{"type": "function", "function": {"name": "f", **fields}}]


def _chat(script: str, size: int, place: str) -> Json:
    if place == "message":
        return _said(_text(script, size))
    if place == "tool":
        return _said("Hi", tools=_tool(description=_text(script, size)))
    if place == "parts":
        return _said([{"type": "text", "text": _text(script, size // 16_000)}] * 16_000)
    return {"messages": [{"role": "user", "content": _text(script, size // 4000)}] * 4000, "max_tokens": 1}


def _schema(shape: str, size: int, place: str) -> Json:
    schema: Json = {"type": "integer"}
    if shape == "wide":
        schema = {"type": "object", "properties": {f"key{at}": schema for at in range(size * 125)}}
    elif shape == "enum":
        schema = {"enum": [str(at) for at in range(size * 750)]}
    else:
        for _ in range(size):
            schema = {"type": "array", "items": {shape: [schema, {"type": "null"}]}}
    if place == "reply":
        return _said(
            "Hi", response_format={"type": "json_schema", "json_schema": {"name": "s", "schema": schema}}
        )
    return _said(
        "Hi", tools=_tool(parameters={"type": "object", "properties": {"a": schema}}), tool_choice="required"
    )


def _image(size: tuple[int, int], mode: str) -> str:
    return f"data:image/png;base64,{base64.b64encode(encode(Image.new(mode, size))).decode()}"


def _shown(size: tuple[int, int], mode: str, count: int) -> Json:
    return _said([{"type": "image_url", "image_url": {"url": _image(size, mode)}}] * count, max_tokens=1)


def _recording(samples: bytes, rate: int) -> Json:
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 1, rate, 0, "NONE", ""))
        writer.writeframes(samples)
    return {"file": base64.b64encode(file.getvalue()).decode()}


def _pulses(shape: tuple[int, int]) -> Json:
    rate, seconds = shape
    return _recording((b"\x00\xff" * rate + b"\x80" * rate) * (seconds // 3), rate)


def _sentences(route: str, name: str, **more: object) -> list[Family]:
    def body(script: str, size: int, count: int) -> Json:
        return {name: [_text(script, size // count)] * count, "truncate": True, **more}

    choices = {"size": (3_900_000, 100_000), "script": SCRIPTS, "count": (2048, 30, 1)}
    return [Family("texts", route, body, choices)]


BLANK = {"size": SIZES, "mode": ("RGBA", "1")}
LONG = {"size": (990_000, 120_000, 9_900_000), "script": SCRIPTS}
CONVERSATIONS = [
    Family("long chat", CHAT, _chat, {"place": ("message", "tool", "parts", "messages"), **LONG}),
    Family(
        "schema",
        CHAT,
        _schema,
        {"shape": ("wide", "anyOf", "oneOf", "enum"), "size": (40, 4, 100), "place": ("reply", "tool")},
    ),
    Family("image", CHAT, _shown, {**BLANK, "count": (1, 8)}),
]
TEXT = [
    *CONVERSATIONS[:2],
    Family("text to count", "/tokenize", lambda script, size: {"prompt": _text(script, size)}, LONG),
    Family(
        "prompts that fit",
        COMPLETIONS,
        lambda words, count, scores: {"prompt": ["word " * words] * count, "max_tokens": 1, **scores},
        {"words": (4000, 400), "count": (1, 48), "scores": ({}, {"echo": True, "logprobs": 20})},
    ),
    Family(
        "many replies", CHAT, lambda n: _said("Hi", n=n, logprobs=True, top_logprobs=20), {"n": (32, 128)}
    ),
    Family(
        "continuations",
        "/loglikelihoods",
        lambda count, size: {
            "messages": _said("Hi")["messages"],
            "continuations": [f"{at}" + "猫" * size for at in range(count)],
        },
        {"count": (4096, 40), "size": (1, 200)},
    ),
    Family(
        "regex",
        CHAT,
        lambda pattern, n: _said("Hi", guided_regex=pattern, n=n),
        {"pattern": ("((a{100}){100}){100}", "a{200000}", "(.{0,300}a){300}"), "n": (32, 1, 128)},
    ),
    Family(
        "ambiguous grammar",
        CHAT,
        lambda width, n: _said("Hi", guided_grammar=f"start: e\ne: {'e ' * width}| /./", max_tokens=500, n=n),
        {"width": (2, 6), "n": (1, 32)},
    ),
]
COPIES = Family(
    "many replies",
    CHAT,
    lambda n, size, place: _chat("🧑", size, place) | {"n": n},
    {"n": (8, 2, 128), "size": (990_000, 60_000), "place": ("message", "parts", "messages")},
)
IMAGES = [
    Family(
        "large picture",
        "/v1/images/generations",
        lambda **how: {"prompt": _text("🧑", 32_000), "truncate": True, **how},
        {"size": ("1024x1024", "4096x16", "512x512"), "n": (1, 10), "steps": (200, 1)},
    ),
    Family(
        "largest picture",
        "/generate",
        lambda size: {"prompt": "A fox", "size": size, "steps": 1},
        {"size": (2048, 4096)},
    ),
    Family("image", "/generate", lambda **how: {"prompt": "A fox", "image": _image(**how)}, BLANK),
]
MESHES = [
    Family(
        "image",
        "/mesh",
        lambda resolution, **how: {"image": _image(**how), "resolution": resolution},
        {**BLANK, "resolution": (1024, 256)},
    )
]


@dataclass(frozen=True)
class Case:
    task: Task
    # None where no public model is small enough.
    repo: str | None
    families: Sequence[Family]
    route: str
    usual: Json
    # The clients that fill a batch.
    batch: int = 32


STREAM = {"prompt": "Hi", "max_tokens": 200, "ignore_eos": True, "stream": True}
ORDINARY = "An ordinary sentence. " * 40
EMBED, RERANK, TRANSCRIBE = "/v1/embeddings", "/v1/rerank", "/v1/audio/transcriptions"
CASES = {
    "text": Case(Task.TEXT2TEXT, "HuggingFaceTB/SmolLM2-135M-Instruct", TEXT, COMPLETIONS, STREAM),
    "vision": Case(
        Task.TEXT2TEXT, "HuggingFaceTB/SmolVLM-256M-Instruct", CONVERSATIONS[2:], COMPLETIONS, STREAM
    ),
    "embedding": Case(
        Task.EMBEDDING,
        "sentence-transformers/all-MiniLM-L6-v2",
        _sentences(EMBED, "input"),
        EMBED,
        {"input": ORDINARY},
    ),
    "rerank": Case(
        Task.RERANK,
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        _sentences(RERANK, "documents", query="Why?"),
        RERANK,
        {"query": "Why?", "documents": [ORDINARY]},
    ),
    "classification": Case(
        Task.CLASSIFICATION,
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
        _sentences("/classify", "input"),
        "/classify",
        {"input": ORDINARY},
    ),
    "rewriting": Case(
        Task.TEXT_REWRITER,
        "google/flan-t5-small",
        [
            Family(
                "text",
                "/rewrite",
                lambda script, size: {"text": _text(script, size)},
                {"size": (100_000, 3_900_000, 500), "script": SCRIPTS},
            ),
            Family(
                "long reply",
                "/rewrite",
                lambda words, beams: {"text": "word " * words, "min_new_tokens": 512, "num_beams": beams},
                {"words": (500, 1), "beams": (16, 1)},
            ),
        ],
        "/rewrite",
        {"text": "Say hi."},
    ),
    "speech": Case(
        Task.SPEECH2TEXT,
        "openai/whisper-tiny",
        [
            Family(
                "recording",
                TRANSCRIBE,
                _pulses,
                {"shape": ((1, 3600), (1, 1_000_000), (6000, 3600), (384_000, 60))},
            )
        ],
        TRANSCRIBE,
        _recording(b"\x00\xff" * 4000 + b"\x80" * 8000, 8000),
        batch=4,
    ),
    "images": Case(Task.TEXT2IMAGE, None, IMAGES, "/generate", {"prompt": "A fox"}, batch=16),
    "meshes": Case(Task.IMAGE2MESH, None, MESHES, "/mesh", {"image": _image((512, 512), "RGB")}, batch=16),
    "hosted": Case(Task.TEXT2TEXT, None, [*CONVERSATIONS, COPIES], CHAT, _said("Hi", stream=True)),
}
