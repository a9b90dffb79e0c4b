"""Closed-loop load over /v1/completions, as any OpenAI-style server takes it."""

import asyncio
import json
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pydoc_data.topics import topics

import aiohttp

# Ordinary tokens in every vocabulary that is measured.
TOKEN_IDS = range(1000, 30000)


@dataclass(frozen=True)
class Workload:
    name: str
    clients: int
    requests: int
    shared_tokens: int
    own_tokens: int
    output_tokens: int
    is_sampled: bool = False
    # Its prompts are real text of about `own_tokens`, which the reply is to repeat with one word changed.
    is_edit: bool = False
    # Each prompt repeats the one before it, as a conversation's turns do.
    has_turns: bool = False


WORKLOADS = (
    Workload("single", clients=1, requests=3, shared_tokens=0, own_tokens=128, output_tokens=128),
    Workload("batch", clients=16, requests=32, shared_tokens=0, own_tokens=128, output_tokens=64),
    Workload("prefix", clients=8, requests=16, shared_tokens=1000, own_tokens=32, output_tokens=32),
    Workload(
        "turns", clients=1, requests=6, shared_tokens=1968, own_tokens=132, output_tokens=32, has_turns=True
    ),
)
EDIT = Workload(
    "edit", clients=1, requests=3, shared_tokens=0, own_tokens=256, output_tokens=192, is_edit=True
)
SAMPLED = tuple(replace(one, name=f"{one.name}-sampled", is_sampled=True) for one in WORKLOADS[:2])
BY_NAME = {one.name: one for one in (*WORKLOADS, EDIT, *SAMPLED)}


@dataclass(frozen=True)
class Run:
    tokens_per_second: float
    first_token_seconds: list[float]
    seconds_between_tokens: list[float]


async def _ask(
    http: aiohttp.ClientSession, model: str, prompt: list[int] | str, workload: Workload
) -> tuple[float, float]:
    """Returns the time to the first token, and the mean time between the others."""
    tokens = workload.output_tokens
    body = {
        "model": model,
        "prompt": prompt,
        "max_tokens": tokens,
        **({"temperature": 0.7, "top_p": 0.9} if workload.is_sampled else {"temperature": 0}),
        "ignore_eos": True,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    usage: dict[str, int] = {}
    began, arrivals = time.perf_counter(), []
    async with http.post("v1/completions", json=body, raise_for_status=True) as response:
        async for line in response.content:
            if line.startswith(b"data: {"):
                arrivals.append(time.perf_counter())
                usage = json.loads(line[6:]).get("usage") or usage
    if usage.get("completion_tokens") != tokens:
        raise RuntimeError(f"{response.url} was asked for {tokens} tokens, and its usage is {usage}")
    return arrivals[0] - began, (arrivals[-1] - arrivals[0]) / (tokens - 1)


def prose() -> list[str]:
    """The words of Python's language reference."""
    return [word for word in " ".join(dict.fromkeys(topics.values())).split() if word[0].isalpha()]


def _edit(draw: random.Random, words: int) -> str:
    """From Python's language reference: English prose that every installation has."""
    text = prose()
    passage = text[(start := draw.randrange(len(text) - words)) : start + words]
    task = 'The same text, with "object" changed to "value":'
    return f"Text:\n{' '.join(passage)}\n\n{task}\n{' '.join(passage[:5])}"


def _prompts(workload: Workload, seed: str | None) -> list[list[int] | str]:
    draw = random.Random(seed)
    if workload.is_edit:
        return [_edit(draw, workload.own_tokens * 3 // 4) for _ in range(workload.requests)]
    shared = draw.choices(TOKEN_IDS, k=workload.shared_tokens)
    if workload.has_turns:
        whole = shared + draw.choices(TOKEN_IDS, k=workload.requests * workload.own_tokens)
        return [whole[: len(shared) + turn * workload.own_tokens] for turn in range(1, workload.requests + 1)]
    return [shared + draw.choices(TOKEN_IDS, k=workload.own_tokens) for _ in range(workload.requests)]


async def measure(
    url: str, workload: Workload, seed: str | None = None, headers: dict[str, str] | None = None
) -> Run:
    """Each server must get a seed only once, or it has the prompts cached."""
    prompts = _prompts(workload, seed)
    times: list[tuple[float, float]] = []
    # llama.cpp closes a connection after a stream without saying so.
    connector = aiohttp.TCPConnector(force_close=True)
    async with aiohttp.ClientSession(
        f"{url}/", connector=connector, headers=headers, timeout=aiohttp.ClientTimeout(900)
    ) as http:
        model = (await (await http.get("v1/models")).json())["data"][0]["id"]

        async def client(remaining: Iterator[list[int] | str]) -> None:
            for prompt in remaining:
                times.append(await _ask(http, model, prompt, workload))

        began, remaining = time.perf_counter(), iter(prompts)
        await asyncio.gather(*(client(remaining) for _ in range(workload.clients)))
        seconds = time.perf_counter() - began
    firsts, gaps = zip(*times, strict=True)
    return Run(workload.requests * workload.output_tokens / seconds, list(firsts), list(gaps))
