"""A mix of good, wrong and abandoned requests for a long time. Prints the idle server's size now and then."""

import argparse
import asyncio
import random
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import aiohttp

from benchmarks import servers
from hack.hub import fetch
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CLIENTS = 8
ROUND_MINUTES, SETTLING_SECONDS = 5, 25
WORDS = ("river", "stone", "quietly", "Zürich", "seven", "paints", "under", "🙂", "because", "lamp")


def _request(chance: random.Random) -> tuple[str, Json]:
    text = " ".join(chance.choices(WORDS, k=chance.randint(1, 40)))
    messages, tokens = [{"role": "user", "content": text}], chance.randint(1, 24)
    chat = {"messages": messages, "max_tokens": tokens, "stream": chance.random() < 0.5}
    # A new one each time, as the grammars' cache would least like.
    schema = {"type": "object", "properties": {text[:30]: {"type": "integer"}}}
    requests: list[tuple[str, Json]] = [
        ("/v1/chat/completions", chat),
        ("/v1/chat/completions", chat | {"n": 3, "logprobs": True, "top_logprobs": 5, "stop": ["."]}),
        ("/v1/chat/completions", chat | {"guided_json": schema}),
        ("/v1/chat/completions", chat | {"tools": [{"function": {"name": "f", "parameters": schema}}]}),
        ("/v1/chat/completions", chat | {text: 1}),
        ("/v1/completions", {"prompt": text, "max_tokens": tokens, "echo": True, "logprobs": 1}),
        ("/v1/completions", {"prompt": text * 5000}),
        ("/complete", {"messages": messages, "max_new_tokens": tokens}),
        ("/loglikelihoods", {"messages": messages, "continuations": WORDS}),
        ("/last_hidden_states", {"parts": [text], "continuations_of_each_part": [WORDS[:2]]}),
        ("/tokenize", {"prompt": text}),
        (f"/{chance.random()}", {}),
    ]
    return chance.choice(requests)


async def _client(
    session: aiohttp.ClientSession, chance: random.Random, outcomes: Counter[object], until: float
) -> None:
    while time.monotonic() < until:
        (path, body), outcome = _request(chance), "abandoned"
        with suppress(TimeoutError):
            patience = chance.random() if chance.random() < 0.2 else None
            async with asyncio.timeout(patience), session.post(path, json=body) as answer:
                await answer.read()
                outcome = str(answer.status)
        outcomes[outcome] += 1


def _idle_state(server: servers.Server) -> list[object]:
    """Under load the size moves by 100 MiB, which would hide a slow leak. Files' pages come and go."""
    time.sleep(SETTLING_SECONDS)
    counts = (len(list(Path(f"/proc/{server.pid}/{what}").iterdir())) for what in ("fd", "task"))
    return [
        servers.resident_mebibytes(server.pid, "RssAnon"),
        *counts,
        server.get("/info")["cache"]["used_tokens"],
    ]


async def soak(server: servers.Server, minutes: int) -> None:
    outcomes, chance = Counter[object](), random.Random(0)
    print("minute | requests | idle anonymous MiB | descriptors | threads | cache tokens in use")
    for minute in range(ROUND_MINUTES, minutes + 1, ROUND_MINUTES):
        until = time.monotonic() + 60 * ROUND_MINUTES - SETTLING_SECONDS
        async with aiohttp.ClientSession(server.url) as session:
            await asyncio.gather(*(_client(session, chance, outcomes, until) for _ in range(CLIENTS)))
        print(minute, outcomes.total(), *await asyncio.to_thread(_idle_state, server), sep=" | ", flush=True)
    print(dict(outcomes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=15)
    parser.add_argument("--folder", type=Path, help="another text model: a tiny one gets far more requests")
    arguments = parser.parse_args()
    # A small cache is full within a minute, so that its filling is not taken for growth.
    with servers.modelyard(
        arguments.folder or fetch(MODEL), Config(max_total_tokens=1024, cache_tokens=2048)
    ) as server:
        asyncio.run(soak(server, arguments.minutes))


if __name__ == "__main__":
    main()
