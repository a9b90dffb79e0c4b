"""What the gateway costs in time and memory, and what its routing saves of a prompt's reading."""

import argparse
import asyncio
import multiprocessing
import random
import resource
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median, quantiles

import aiohttp
from aiohttp import web

from benchmarks import servers
from benchmarks.cluster import NAMESPACE, SOURCE, apply, operated_cluster, pod_address
from benchmarks.scoring import words
from hack.components import Gateway
from hack.control_plane import Cluster
from hack.hub import fetch
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config

CHAT = "/v1/chat/completions"
STREAMS, CHUNKS, CHUNK_SECONDS = 1000, 100, 0.2
CHATS, TURNS, CLIENTS = 24, 5, 8


def _instant_pod(host: str) -> None:
    """Costs next to nothing, so that the gateway's share shows."""

    async def answer(request: web.Request) -> web.StreamResponse:
        if not (await request.json()).get("stream"):
            return web.json_response({"text": "x" * 500})
        await (response := web.StreamResponse()).prepare(request)
        for _ in range(CHUNKS):
            await response.write(b"x" * 199 + b"\n")
            await asyncio.sleep(CHUNK_SECONDS)
        return response

    app = web.Application()
    app.router.add_post(CHAT, answer)
    web.run_app(app, host=host, port=8000, backlog=STREAMS, print=None, access_log=None)


async def _overhead(direct: str, routed: str, gateway: Gateway) -> None:
    body = {"model": "instant", "messages": [{"role": "user", "content": words(200)}]}
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), raise_for_status=True) as http:

        async def ask(url: str, **more: bool) -> tuple[float, int]:
            began = time.perf_counter()
            async with http.post(url + CHAT, json=body | more) as answer:
                size = len(await answer.read())
            return 1000 * (time.perf_counter() - began), size

        pairs = [((await ask(direct))[0], (await ask(routed))[0]) for _ in range(3000)]
        plain, through = zip(*pairs, strict=True)
        added = [
            f"{pick(through) - pick(plain):.2f}" for pick in (median, lambda all_: quantiles(all_, n=100)[98])
        ]
        print(f"Direct: {median(plain):.2f} ms. Added: {added[0]} ms at the median, {added[1]} at p99.")
        streams = await asyncio.gather(*(ask(routed, stream=True) for _ in range(STREAMS)))
    whole, slowest = sum(size == 200 * CHUNKS for _, size in streams), max(streams)[0] / 1000
    peak = servers.peak_mebibytes(gateway.process.pid)
    print(f"{whole} whole streams, the slowest in {slowest:.1f} s. Peak: {peak} MiB.")


def _hit_rate(pick: Callable[[], servers.Server]) -> float:
    system = words(30)

    def chat(_: int) -> list[Json]:
        messages, usages = [{"role": "system", "content": system}], []
        for _ in range(TURNS):
            messages.append({"role": "user", "content": words(50)})
            reply = pick().post(CHAT, {"model": "chat", "messages": messages, "max_tokens": 8})
            messages.append({"role": "assistant", "content": reply["choices"][0]["message"]["content"] or ""})
            usages.append(reply["usage"])
        return usages

    with ThreadPoolExecutor(CLIENTS) as pool:
        usages = [usage for own in pool.map(chat, range(CHATS)) for usage in own]
    cached = sum(one["prompt_tokens_details"]["cached_tokens"] for one in usages)
    return float(cached / sum(one["prompt_tokens"] for one in usages))


def _deploy(cluster: Cluster, name: str, spec: Json) -> None:
    apply(cluster, "ModelDeployment", name, {"modelRef": "model", **spec})
    cluster.run("kubectl", "wait", "--for=condition=Ready", f"modeldeployment/{name}", "--timeout=60s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    folder = fetch(parser.parse_args().model)
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    multiprocessing.Process(target=_instant_pod, args=(pod_address(0),), daemon=True).start()
    with operated_cluster(1) as (cluster, _), ExitStack() as stack:
        apply(cluster, "ModelImport", "model", SOURCE)
        _deploy(cluster, "instant", {"config": {"maxTotalTokens": 100}})
        _deploy(cluster, "chat", {"replicas": 2})
        stack.callback((gateway := Gateway(cluster, "127.0.9.1")).kill)
        gateway.start()
        routed = servers.Server(f"{gateway.url}/{NAMESPACE}")
        asyncio.run(_overhead(f"http://{pod_address(0)}:8000", routed.url, gateway))

        pods = [
            stack.enter_context(servers.modelyard(folder, Config(), pod=pod_address(one))) for one in (1, 2)
        ]
        rates = _hit_rate(lambda: routed), _hit_rate(lambda: random.choice(pods))
        print(f"Prompt tokens from the cache: {rates[0]:.1%} through the gateway, {rates[1]:.1%} at random.")


if __name__ == "__main__":
    main()
