"""What one caller's flood does to another's first token, and how exact a limit is over several replicas."""

import argparse
import asyncio
import random
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, quantiles
from tempfile import TemporaryDirectory

import aiohttp

from benchmarks import servers
from benchmarks.cluster import NAMESPACE, SOURCE, apply, operated_cluster, pod_address
from benchmarks.workloads import TOKEN_IDS
from hack.components import Gateway
from hack.hub import fetch
from modelyard._internal.labels import OURS
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config

PROMPT_TOKENS, REPLY_TOKENS = 32, (16, 80)
LIMITS = {"requests": {"requestsPerMinute": 30}, "tokens": {"tokensPerMinute": 1500}}
REPLICAS, SECONDS = 3, 120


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
        await asyncio.sleep(8)
        for _ in range(samples):
            began = time.perf_counter()
            while not await _ask(http, url, caller, _prompt(), 1):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            times.append(time.perf_counter() - began)
            await asyncio.sleep(random.uniform(0, 0.4))
        for task in tasks:
            task.cancel()
    return times


def _fairness(folder: Path, scratch: Path) -> None:
    with servers.modelyard(folder, Config(), **_callers(scratch / "fair", "flood", "other")) as server:
        slots = server.get("/info", {"X-Api-Key": "other"})["limits"]["running_requests"]
        print("| the flood's clients | asked as | first token, mean ms | p90 |\n|---|---|---|---|")
        for flooders, caller, samples in [
            (slots, "other", 60),
            (6 * slots, "other", 60),
            (4 * slots, "flood", 2),
        ]:
            times = asyncio.run(_first_tokens(server.url, flooders, caller, samples))
            slow = quantiles(times, n=10, method="inclusive")[-1]
            print(f"| {flooders} | {caller} | {1000 * mean(times):.0f} | {1000 * slow:.0f} |", flush=True)


async def _granted(ways: dict[str, list[str]]) -> Counter[str]:
    """By caller: the requests that were answered. Each repeats one prompt."""

    async def insist(caller: str, urls: list[str], prompt: list[int]) -> None:
        while time.monotonic() - began < SECONDS:
            answered = await _ask(http, random.choice(urls), caller, prompt, 18)
            granted[caller] += answered
            await asyncio.sleep(0.5)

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
    parser.add_argument("--only", choices=["fairness", "exactness"])
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for name, measure in {"fairness": _fairness, "exactness": _exactness}.items():
            if arguments.only in (None, name):
                measure(fetch(arguments.model), Path(scratch))


if __name__ == "__main__":
    main()
