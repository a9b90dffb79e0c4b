"""What the gateway costs in time and memory, and what its routing saves of a prompt's reading."""

import argparse
import asyncio
import hashlib
import multiprocessing
import random
import resource
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from statistics import median, quantiles

import aiohttp
from aiohttp import web

from benchmarks import servers
from benchmarks.cluster import NAMESPACE, SOURCE, apply, deploy, operated_cluster, pod_address
from benchmarks.scoring import words
from hack.components import Gateway
from hack.control_plane import Cluster
from hack.hub import fetch
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard_common.callers import metering

CHAT = "/v1/chat/completions"
STREAMS, QUICK_STREAMS, CALLERS = 1000, 200, 1000
CHATS, TURNS, CLIENTS = 24, 5, 8


def _instant_pod(host: str) -> None:
    """Costs next to nothing, so that the gateway's share shows."""
    ended: metering.Readings = {}

    async def meter(request: web.Request) -> web.StreamResponse:
        await (response := web.StreamResponse(headers={"Content-Type": metering.METER_TYPE})).prepare(request)
        with suppress(ConnectionError):
            while True:
                line = metering.READINGS.dump_json(ended)
                ended.clear()
                await response.write(line + b"\n")
                await asyncio.sleep(metering.READING_SECONDS)
        return response

    async def answer(request: web.Request) -> web.StreamResponse:
        number = request.headers.get(metering.METER_HEADER, "").partition(" ")[2]
        if not (chunks := (body := await request.json()).get("chunks")):
            ended[number] = (200, 0, 100, 1, 0), True
            return web.json_response({"text": "x" * 500}, headers={metering.TOKENS_HEADER: "200 0 100 1 0"})
        await (response := web.StreamResponse()).prepare(request)
        began = time.monotonic()
        for sent in range(1, chunks + 1):
            await response.write(b"x" * 199 + b"\n")
            await asyncio.sleep(began + sent * body["pause"] - time.monotonic())
        ended[number] = (200, 0, chunks, 1, 0), True
        return response

    app = web.Application()
    app.add_routes([web.post(CHAT, answer), web.get(metering.METER_PATH, meter)])
    web.run_app(app, host=host, port=8000, backlog=STREAMS, print=None, access_log=None)


async def _overhead(direct: str, routed: str, gateway: Gateway) -> None:
    body = {"model": "instant", "messages": [{"role": "user", "content": words(200)}]}
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), raise_for_status=True) as http:

        async def ask(url: str, **more: float) -> tuple[float, int]:
            began, key = time.perf_counter(), {"X-Api-Key": f"key-{random.randrange(CALLERS)}"}
            async with http.post(url + CHAT, json=body | more, headers=key) as answer:
                size = len(await answer.read())
            return 1000 * (time.perf_counter() - began), size

        pairs = [((await ask(direct))[0], (await ask(routed))[0]) for _ in range(3000)]
        plain, through = zip(*pairs, strict=True)
        added = [
            f"{pick(through) - pick(plain):.2f}" for pick in (median, lambda all_: quantiles(all_, n=100)[98])
        ]
        print(f"Direct: {median(plain):.2f} ms. Added: {added[0]} ms at the median, {added[1]} at p99.")
        for count, chunks, pause in ((QUICK_STREAMS, 1000, 0.02), (STREAMS, 100, 0.2)):
            before = servers.cpu_seconds(gateway.process.pid)
            streams = await asyncio.gather(*(ask(routed, chunks=chunks, pause=pause) for _ in range(count)))
            whole, slowest = sum(size == 200 * chunks for _, size in streams), max(streams)[0] / 1000
            share = (servers.cpu_seconds(gateway.process.pid) - before) / slowest
            print(f"{whole} of {count} streams whole, the slowest in {slowest:.1f} s: ", end="")
            print(f"{count * chunks / slowest:.0f} chunks a second, on {share:.2f} of a core.")
    print(f"Peak: {servers.peak_mebibytes(gateway.process.pid)} MiB.")


def _add_callers(cluster: Cluster) -> None:
    limits = {"tokensPerMinute": 10**8, "requestsPerMinute": 10**6, "concurrency": 100}
    for number in range(CALLERS):
        keys = [{"name": "main", "sha256": hashlib.sha256(b"key-%d" % number).hexdigest()}]
        apply(
            cluster,
            "ModelCaller",
            f"team-{number}",
            {"keys": keys, "limits": limits, "budget": {"cost": "1000"}},
        )
    last = f"modelcaller/team-{CALLERS - 1}"
    cluster.run("kubectl", "wait", "--for=condition=Ready", last, "--timeout=300s")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    folder = fetch(parser.parse_args().model)
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    multiprocessing.Process(target=_instant_pod, args=(pod_address(0),), daemon=True).start()
    with operated_cluster(1) as (cluster, _), ExitStack() as stack:
        apply(cluster, "ModelImport", "model", SOURCE)
        deploy(cluster, "instant", {"requireCaller": True, "price": {"input": "0.1", "output": "0.4"}})
        deploy(cluster, "chat", {"replicas": 2})
        _add_callers(cluster)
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
