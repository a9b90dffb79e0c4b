"""What a flood does to another caller, what an unread stream holds, and how exact the limits are."""

import argparse
import asyncio
import json
import random
import socket
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from urllib.request import urlopen

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from benchmarks import servers
from benchmarks.cluster import NAMESPACE, SOURCE, apply, operated_cluster, pod_address
from benchmarks.workloads import TOKEN_IDS
from hack.components import Gateway
from hack.hub import fetch
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard_common.labels import OURS

PROMPT_TOKENS, REPLY_TOKENS = 32, (16, 80)
LIMITS = {"requests": {"requestsPerMinute": 30}, "tokens": {"tokensPerMinute": 1500}}
REPLICAS, SECONDS = 3, 60
SMALL_CACHE = 2048
FLEX_CLIENTS, CHAT_TOKENS = 96, 48
UNREAD = {"prompt": "Once", "n": 64, "logprobs": 20, "max_tokens": 800, "ignore_eos": True, "stream": True}
# The pod closes a connection that is unread for 60 s.
UNREAD_SECONDS = 50


def _callers(folder: Path, *names: str) -> Json:
    """Each one's key is its name."""
    folder.mkdir()
    for name in names:
        (folder / name).write_text(name)
    return {"caller_keys_file": str(folder), "caller_keys_secret": {"name": "callers"}}


async def _ask(http: aiohttp.ClientSession, url: str, caller: str, prompt: list[int], tokens: int) -> bool:
    body = {"model": "chat", "prompt": prompt, "max_tokens": tokens, "ignore_eos": True}
    async with http.post(f"{url}/v1/completions", json=body, headers={"X-Api-Key": caller}) as answer:
        await answer.read()
        if answer.status != 429:
            answer.raise_for_status()
        return answer.ok


def _prompt() -> list[int]:
    return random.choices(TOKEN_IDS, k=PROMPT_TOKENS)


async def _first_tokens(url: str, flooders: int, caller: str, samples: int) -> list[float]:
    async def flood() -> None:
        while True:
            if not await _ask(http, url, "flood", _prompt(), random.randint(*REPLY_TOKENS)):
                await asyncio.sleep(1)

    times = []
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        tasks = [asyncio.create_task(flood()) for _ in range(flooders)]
        await asyncio.sleep(8 if flooders else 0)
        for _ in range(samples):
            began = time.perf_counter()
            while not await _ask(http, url, caller, _prompt(), 1):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            times.append(time.perf_counter() - began)
            await asyncio.sleep(random.uniform(0, 0.4))
        for task in tasks:
            task.cancel()
    return times


def _fairness(folder: Path, scratch: Path, samples: int) -> None:
    """Each cache's ratios are to its second row: a flood that fills the engine, and has no queue."""
    callers, longest = _callers(scratch / "fair", "flood", "other"), PROMPT_TOKENS + REPLY_TOKENS[1]
    print("| KV cache | the flood's clients | asked as | first token, mean ms | p90 | p90 as a ratio |")
    print("|---|---|---|---|---|---|")
    for config in (Config(), Config(cache_tokens=SMALL_CACHE, max_total_tokens=SMALL_CACHE)):
        with servers.modelyard(folder, config, **callers) as server:
            info = server.get("/info", {"X-Api-Key": "other"})
            slots, cache = info["limits"]["running_requests"], info["cache"]["tokens"]
            fitting = min(slots, cache // longest)
            rows = [(0, "other", samples), (fitting, "other", samples), (6 * slots, "other", samples)]
            rows += [(4 * slots, "flood", 2)] if fitting == slots else []
            times = [asyncio.run(_first_tokens(server.url, *row)) for row in rows]
        slow = [quantiles(own, n=10, method="inclusive")[-1] for own in times]
        for (flooders, caller, _), own, p90 in zip(rows, times, slow, strict=True):
            figures = f"{1000 * mean(own):.0f} | {1000 * p90:.0f} | {p90 / slow[1]:.2f}"
            print(f"| {cache} | {flooders} | {caller} | {figures} |", flush=True)


async def _stream_times(http: aiohttp.ClientSession, url: str) -> tuple[float, float]:
    """The time to a chat's first token, and the mean time between its tokens."""
    body = {"prompt": _prompt(), "max_tokens": CHAT_TOKENS, "ignore_eos": True, "stream": True, "logprobs": 0}
    began = time.perf_counter()
    async with http.post(f"{url}/v1/completions", json=body, raise_for_status=True) as answer:
        times = [time.perf_counter() async for line in answer.content if line.startswith(b"data: {")]
    return times[0] - began, (times[-1] - times[0]) / (CHAT_TOKENS - 1)


async def _beside(url: str, tier: str | None, samples: int) -> tuple[float, list[tuple[float, float]]]:
    """The tokens a second of a full load of that tier alone, and then a chat's times beside it."""

    async def flood() -> None:
        while True:
            body = {"prompt": _prompt(), "max_tokens": random.randint(*REPLY_TOKENS), "ignore_eos": True}
            async with http.post(
                f"{url}/v1/completions", json=body | {"service_tier": tier}, raise_for_status=True
            ) as answer:
                await answer.read()

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        tasks, rate, times = (
            [asyncio.create_task(flood()) for _ in range(FLEX_CLIENTS if tier else 0)],
            0.0,
            [],
        )
        if tier:
            await asyncio.sleep(4)
            before, began = await asyncio.to_thread(_generated_tokens, url), time.perf_counter()
            await asyncio.sleep(12)
            rate = (await asyncio.to_thread(_generated_tokens, url) - before) / (time.perf_counter() - began)
        for _ in range(samples):
            times.append(await _stream_times(http, url))
            await asyncio.sleep(random.uniform(0.2, 0.4))
        for task in tasks:
            task.cancel()
    return rate, times


def _flex(folder: Path, engine: str) -> None:
    print("\n| load | its tokens a second, alone | a chat's first token, median ms | between tokens, ms |")
    print("|---|---|---|---|")
    config = Config.model_validate({"engine": engine, "speculation": {"method": "none"}, "compile": False})
    with servers.modelyard(folder, config) as server:
        for tier, samples in ((None, 12), ("flex", 12), ("default", 2), ("flex", 0), ("default", 0)):
            rate, times = asyncio.run(_beside(server.url, tier, samples))
            medians = " | ".join(f"{1000 * median(own):.1f}" for own in zip(*times, strict=True))
            print(f"| {tier or 'none'} | {rate:.0f} | {medians or '|'} |", flush=True)


def _generated_tokens(url: str) -> int:
    with urlopen(f"{url}/metrics", timeout=30) as answer:
        families = {one.name: one for one in text_string_to_metric_families(answer.read().decode())}
    return int(families["modelyard_generated_tokens"].samples[0].value)


def _slowest_probe(url: str, seconds: float) -> float:
    times, end = [], time.perf_counter() + seconds
    while (began := time.perf_counter()) < end:
        servers.answers(f"{url}/healthz")
        times.append(time.perf_counter() - began)
        time.sleep(0.01)
    return max(times)


def _unread(folder: Path) -> None:
    with servers.modelyard(folder, Config()) as server:
        # Touches the whole KV cache, so that its pages do not count as growth.
        for _ in range(server.get("/info")["cache"]["tokens"] // 256):
            server.post("/v1/completions", {"prompt": random.choices(TOKEN_IDS, k=256), "max_tokens": 1})
        server.post("/v1/completions", UNREAD | {"stream": False, "max_tokens": 2})
        tokens, size = _generated_tokens(server.url), servers.resident_mebibytes(server.pid) or 0
        print("\n| unread for, s | tokens counted | growth, MiB |\n|---|---|---|")
        with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as client:
            body = json.dumps(UNREAD).encode()
            client.sendall(
                b"POST /v1/completions HTTP/1.1\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
            )
            for seconds in range(10, UNREAD_SECONDS + 1, 10):
                time.sleep(10)
                growth = (servers.resident_mebibytes(server.pid) or 0) - size
                print(f"| {seconds} | {_generated_tokens(server.url) - tokens} | {growth} |", flush=True)
        print(
            f"\nAs its client leaves, the slowest probe takes {1000 * _slowest_probe(server.url, 3):.0f} ms."
        )


async def _granted(ways: dict[str, list[str]]) -> Counter[str]:
    """By caller: the requests that were answered. Each repeats one prompt."""

    async def insist(caller: str, urls: list[str], prompt: list[int]) -> None:
        while time.monotonic() - began < SECONDS:
            answered = await _ask(http, random.choice(urls), caller, prompt, 18)
            granted[caller] += answered
            await asyncio.sleep(0.25)

    granted, began = Counter[str](), time.monotonic()
    async with aiohttp.ClientSession() as http:
        prompts = {caller: _prompt() for caller in ways}
        await asyncio.gather(
            *(insist(one, urls, prompts[one]) for one, urls in ways.items() for _ in range(3))
        )
    return granted


def _exactness(folder: Path, scratch: Path) -> None:
    pods = [f"http://{pod_address(number)}:8000" for number in range(REPLICAS)]
    with operated_cluster(1) as (cluster, _), ExitStack() as stack:
        stack.callback((gateway := Gateway(cluster, "127.0.9.1")).kill)
        by_way = {"gateway": [f"{gateway.url}/{NAMESPACE}"], "any-pod": pods, "one-pod": pods[:1]}
        ways = {f"{limit}.{way}": urls for limit in LIMITS for way, urls in by_way.items()}
        limits = {"callers": {caller: LIMITS[caller.partition(".")[0]] for caller in ways}}
        apply(cluster, "ModelImport", "model", SOURCE)
        spec = {"modelRef": "model", "replicas": REPLICAS, "apiKeySecretRef": {"name": "callers"}}
        apply(cluster, "ModelDeployment", "chat", spec | {"limits": limits})
        cluster.run("kubectl", "wait", "--for=condition=Ready", "modeldeployment/chat", "--timeout=60s")
        # The operator lists the pods as each other's peers a moment after they are ready.
        time.sleep(1)
        [written] = cluster.request("GET", "configmaps", NAMESPACE, params={"labelSelector": OURS})["items"]
        (file := scratch / "limits.json").write_text(written["data"]["limits.json"])
        fields: Json = _callers(scratch / "limited", *ways) | {"limits_file": str(file)}
        for number in range(REPLICAS):
            stack.enter_context(servers.modelyard(folder, Config(), pod=pod_address(number), **fields))
        gateway.start()
        granted = asyncio.run(_granted(ways))
    print(f"\n| limit and way, {REPLICAS} replicas | share of the limit that was granted |\n|---|---|")
    for caller in ways:
        [(name, per_minute)] = LIMITS[caller.partition(".")[0]].items()
        # A caller begins with a minute's worth.
        limit = per_minute * (1 + SECONDS / 60)
        print(
            f"| {caller} | {granted[caller] * (PROMPT_TOKENS + 18 if 'tokens' in name else 1) / limit:.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--only", choices=["fairness", "flex", "unread", "exactness"])
    parser.add_argument("--samples", type=int, default=60, help="first tokens for each row")
    parser.add_argument("--engine", default="builtin", help="for flex")
    arguments = parser.parse_args()
    folder = fetch(arguments.model)
    with TemporaryDirectory() as scratch:
        if arguments.only in (None, "fairness"):
            _fairness(folder, Path(scratch), arguments.samples)
        if arguments.only in (None, "flex"):
            _flex(folder, arguments.engine)
        if arguments.only in (None, "unread"):
            _unread(folder)
        if arguments.only in (None, "exactness"):
            _exactness(folder, Path(scratch))


if __name__ == "__main__":
    main()
