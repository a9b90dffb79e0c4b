"""Embeddings, reranking and speech over HTTP, by turns with peers that run with no HTTP."""

import base64
import html
import json
import random
import subprocess
import time
import wave
from collections.abc import Callable, Sequence
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from huggingface_hub import hf_hub_download
from sentence_transformers import CrossEncoder

from benchmarks import servers
from benchmarks.scoring import words
from benchmarks.workloads import prose
from hack.hub import fetch
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard.tasks import Task
from modelyard_serving.audio.decoding import decode
from modelyard_serving.models.speech import RATE

FLOAT32, QUERIES, LONG_SECONDS, LONG_WORDS = Config(dtype="float32"), 200, 600, 1600

# Takes jobs for `task_peers`, and returns their seconds.
Peer = Callable[[list[Json]], float]


def _served(server: servers.Server, path: str, bodies: list[Json]) -> float:
    connection, began = HTTPConnection(server.url.removeprefix("http://")), time.perf_counter()
    for body in bodies:
        connection.request("POST", path, json.dumps(body).encode())
        response = connection.getresponse()
        if "error" in (answer := json.load(response)):
            raise SystemExit(answer)
    return time.perf_counter() - began


def _compare(
    title: str, rounds: int, count: int, ours: Callable[[], float], theirs: Callable[[], float]
) -> None:
    """`count` is the requests in a round."""
    times = []
    for _ in range(rounds):
        # Both sides' threads spin for a moment after their last work.
        time.sleep(0.5)
        own = ours()
        time.sleep(0.5)
        times.append((own, theirs()))
    ratios = sorted(other / own for own, other in times)
    cells = " | ".join(f"{1000 * median(one) / count:.1f}" for one in zip(*times, strict=True))
    print(f"| {title} | {cells} | {median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}) |", flush=True)


def _passages(count: int) -> list[str]:
    return [words(random.randint(120, 180)) for _ in range(count)]


def _embeddings(peer: Peer, rounds: int) -> None:
    folder = fetch("sentence-transformers/all-MiniLM-L6-v2")
    files = {
        "model": hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
        "tokenizer": f"{folder}/tokenizer.json",
    }
    queries = [[words(random.randint(5, 20))] for _ in range(QUERIES)]
    with servers.modelyard(folder, FLOAT32, Task.EMBEDDING) as server:
        for title, inputs in [("one query", queries), ("64 passages", [_passages(64)])]:
            bodies = [{"input": texts, "encoding_format": "base64"} for texts in inputs]
            ours = partial(_served, server, "/v1/embeddings", bodies)
            theirs = partial(peer, [files | {"texts": texts} for texts in inputs])
            ours(), theirs()
            _compare(title, rounds, len(inputs), ours, theirs)


def _reranking(rounds: int) -> None:
    folder, query, documents = fetch("cross-encoder/ms-marco-MiniLM-L6-v2"), words(10), _passages(32)
    library = CrossEncoder(str(folder))

    def theirs() -> float:
        began = time.perf_counter()
        library.rank(query, documents)
        return time.perf_counter() - began

    with servers.modelyard(folder, FLOAT32, Task.RERANK) as server:
        ours = partial(_served, server, "/v1/rerank", [{"query": query, "documents": documents}])
        ours(), theirs()
        _compare("reranking 32", rounds, 1, ours, theirs)


def _read_aloud(path: str, pause: str) -> str:
    """Writes a long recording by espeak-ng, with this pause between sentences."""
    text = html.escape(" ".join(prose()[:LONG_WORDS])).replace(". ", f'. <break time="{pause}"/>')
    spoken = subprocess.check_output(["espeak-ng", "--stdout", "-m", "-s", "150", text])
    with wave.open(path, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(decode(spoken, lambda: None)[: RATE * LONG_SECONDS].tobytes())
    return path


def _speech(peer: Peer, rounds: int, converted: str, recording: Path) -> None:
    with (
        TemporaryDirectory() as scratch,
        servers.modelyard(fetch("openai/whisper-base"), FLOAT32, Task.SPEECH2TEXT) as server,
    ):
        recordings = [
            ("the recording", str(recording), rounds),
            ("10 minutes, with pauses", _read_aloud(f"{scratch}/pauses.wav", "700ms"), 2),
            ("10 minutes, with none", _read_aloud(f"{scratch}/none.wav", "0ms"), 2),
        ]
        for title, path, count in recordings:
            is_long = path != str(recording)
            body = {"file": base64.b64encode(Path(path).read_bytes()).decode()}
            ours = partial(_served, server, "/v1/audio/transcriptions", [body])
            theirs = partial(peer, [{"model": converted, "file": path, "is_long": is_long}])
            if not is_long:
                ours(), theirs()
            _compare(title, count, 1, ours, theirs)


def run(names: Sequence[str], rounds: int, peer_python: str, speech: Sequence[str]) -> None:
    command = [peer_python, "-P", str(Path(__file__).with_name("task_peers.py"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def peer(jobs: list[Json]) -> float:
            assert process.stdout
            print(json.dumps(jobs), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        print("| workload | Modelyard, ms | peer, ms | ratio |\n|---|---|---|---|")
        if "embeddings" in names:
            _embeddings(peer, rounds)
        if "reranking" in names:
            _reranking(rounds)
        if "speech" in names:
            _speech(peer, rounds, speech[0], Path(speech[1]))
