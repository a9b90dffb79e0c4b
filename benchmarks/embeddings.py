"""32 clients that each send one sentence at a time, beside one encode call for each sentence."""

import argparse
import asyncio
import random
import time
from collections.abc import Iterator
from statistics import median

import aiohttp
from sentence_transformers import SentenceTransformer

from benchmarks import servers
from benchmarks.scoring import words
from hack.hub import fetch
from modelyard.resources.settings import Config
from modelyard.tasks import Task

CLIENTS = 32


def _sentences(count: int) -> list[str]:
    return [words(random.randint(5, 20)) for _ in range(count)]


async def _served(url: str, sentences: list[str]) -> float:
    async with aiohttp.ClientSession(url, raise_for_status=True) as http:

        async def client(remaining: Iterator[str]) -> None:
            for sentence in remaining:
                async with http.post(
                    "/v1/embeddings", json={"input": sentence, "encoding_format": "base64"}
                ) as answer:
                    await answer.read()

        began, remaining = time.perf_counter(), iter(sentences)
        await asyncio.gather(*(client(remaining) for _ in range(CLIENTS)))
        return len(sentences) / (time.perf_counter() - began)


def _one_by_one(model: SentenceTransformer, sentences: list[str]) -> float:
    began = time.perf_counter()
    for sentence in sentences:
        model.encode(sentence)
    return len(sentences) / (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    folder = fetch(arguments.model)
    library = SentenceTransformer(str(folder))
    with servers.modelyard(folder, Config(dtype="float32"), Task.EMBEDDING) as server:
        # The first round warms both up.
        _, *rounds = [
            (_one_by_one(library, _sentences(200)), asyncio.run(_served(server.url, _sentences(1000))))
            for _ in range(1 + arguments.rounds)
        ]
    direct, served = map(median, zip(*rounds, strict=True))
    ratios = sorted(ours / theirs for theirs, ours in rounds)
    print(f"Sentences a second: {direct:.0f} with encode and no HTTP, {served:.0f} served.")
    print(f"The ratio is {median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}).")


if __name__ == "__main__":
    main()
