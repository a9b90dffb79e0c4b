"""ONNX Runtime and faster-whisper, for `benchmarks.tasks`. It runs in a Python that has them.

Each line of its input is a job in JSON, and it prints the seconds that the job took.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

# Passages are sorted by length and run in batches of this many, as sentence-transformers does.
BATCH = 32


@cache
def _embedder(model: str, tokenizer_file: str) -> Callable[[list[str]], object]:
    session, tokenizer = (
        import_module("onnxruntime").InferenceSession(model),
        import_module("tokenizers").Tokenizer.from_file(tokenizer_file),
    )
    tokenizer.no_truncation()
    tokenizer.enable_padding()

    def embed(texts: list[str]) -> object:
        encoded = tokenizer.encode_batch(texts)
        ids, mask = (np.array([getattr(one, name) for one in encoded]) for name in ("ids", "attention_mask"))
        [states] = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
        pooled = (states * mask[..., None].astype(np.float32)).sum(1)
        return pooled / np.linalg.norm(pooled, axis=1, keepdims=True)

    return embed


@cache
def _whisper(folder: str) -> Any:
    return import_module("faster_whisper").WhisperModel(folder, "cpu", compute_type="float32", cpu_threads=2)


def _run(job: dict[str, Any]) -> None:
    if texts := job.get("texts"):
        texts = sorted(texts, key=len)
        for start in range(0, len(texts), BATCH):
            _embedder(job["model"], job["tokenizer"])(texts[start : start + BATCH])
        return
    model = _whisper(job["model"])
    model = import_module("faster_whisper").BatchedInferencePipeline(model) if job["is_long"] else model
    list(model.transcribe(job["file"], beam_size=1, temperature=0)[0])


if __name__ == "__main__":
    for line in sys.stdin:
        jobs, began = json.loads(line), time.perf_counter()
        for one in jobs:
            _run(one)
        print(time.perf_counter() - began, flush=True)
