"""A small model of each task, and a request whose answer is the same each time."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tests.support import tiny_tasks
from tests.support.machine import SMOLLM, SST2
from tests.support.speech import WHISPER, recording
from tests.support.tiny_vision import encoded, noise

IMAGE = base64.b64encode(encoded(noise(0))).decode()
SILENCE = base64.b64encode(recording([0] * 1600)).decode()


@dataclass(frozen=True)
class Example:
    # A repo, or what saves a tiny model into a folder.
    model: str | Callable
    route: str
    body: dict
    answer: str


OF_FIRST_RELEASE = {
    "text": Example(
        SMOLLM, "/v1/completions", {"prompt": "1, 2, 3,", "max_tokens": 2, "temperature": 0}, "choices"
    ),
    "images": Example(
        partial(tiny_tasks.save_pipeline, "unet"),
        "/generate",
        {"prompt": "A fox", "steps": 2, "size": 32, "seed": 1},
        "image",
    ),
    "rewriting": Example(
        "google/flan-t5-small", "/rewrite", {"text": "translate to German: Thank you."}, "text"
    ),
    "meshes": Example(tiny_tasks.save_depth, "/mesh", {"image": IMAGE, "resolution": 8}, "faces"),
    "embedding": Example(
        "sentence-transformers/all-MiniLM-L6-v2", "/v1/embeddings", {"input": "Hello"}, "data"
    ),
    "rerank": Example(
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        "/v1/rerank",
        {"query": "Cats?", "documents": ["Dogs", "Cats"]},
        "results",
    ),
}
EXAMPLES = OF_FIRST_RELEASE | {
    "classification": Example(SST2, "/classify", {"input": "Lovely."}, "data"),
    "speech": Example(WHISPER, "/v1/audio/transcriptions", {"file": SILENCE}, "usage"),
}
