"""The gateway's size over time, while streams are cut, resumed and abandoned, and pods are replaced."""

import argparse
import asyncio
import hashlib
import random
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress

import aiohttp

from benchmarks import servers
from benchmarks.cluster import NAMESPACE, SOURCE, apply, deploy, operated_cluster, pod_address
from hack.components import Gateway
from hack.control_plane import ROOT, Cluster
from modelyard.resources.settings import Config

TINY_MODEL = ROOT / "tests/stored/0.1.0/volume/model"
SERVER, KEY = "127.0.9.2", "key"
REPLICAS, CLIENTS, REPLACE_SECONDS, RESYNC_SECONDS = 3, 8, 1, 5
# The chance that a pod's connection breaks, and that a client leaves, with each chunk.
BREAK_CHANCE = LEAVE_CHANCE = 0.01


async def _as_pod(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """One server answers for all pods, since starting one takes seconds."""

    async def pipe(source: asyncio.StreamReader, sink: asyncio.StreamWriter, chance: float) -> None:
        with closing(sink), suppress(ConnectionError):
            while (chunk := await source.read(65536)) and random.random() >= chance:
                sink.write(chunk)

    replies, requests = await asyncio.open_connection(SERVER, 8000)
    # asyncio logs each connection that is open at the end.
    with suppress(asyncio.CancelledError):
        await asyncio.gather(pipe(reader, requests, 0), pipe(replies, writer, BREAK_CHANCE))


async def _stream(http: aiohttp.ClientSession) -> str:
    body = {"model": "chat", "prompt": "Hello", "max_tokens": 32, "ignore_eos": True, "stream": True}
    with suppress(aiohttp.ClientError):
        async with http.post("v1/completions", json=body) as response:
            async for line in response.content:
                if line.startswith(b"data: [DONE]"):
                    return "whole"
                if random.random() < LEAVE_CHANCE:
                    return "abandoned"
    return "failed"


def _delete_pod(cluster: Cluster) -> None:
    pods = cluster.request("GET", "pods", NAMESPACE)["items"]
    running = [one["metadata"]["name"] for one in pods if one["status"]["phase"] == "Running"]
    if len(running) == REPLICAS:
        cluster.request("DELETE", "pods", NAMESPACE, random.choice(running), json={"gracePeriodSeconds": 0})


async def _soak(cluster: Cluster, gateway: Gateway, minutes: int) -> None:
    outcomes, end = Counter[str](), time.monotonic() + 60 * minutes
    addresses = list(map(pod_address, range(REPLICAS + 60 * minutes // REPLACE_SECONDS + 1)))

    async def client() -> None:
        url = f"{gateway.url}/{NAMESPACE}/"
        async with aiohttp.ClientSession(url, headers={"X-Api-Key": KEY}) as http:
            while time.monotonic() < end:
                outcomes[await _stream(http)] += 1

    async def replace_pods() -> None:
        while time.monotonic() < end:
            await asyncio.sleep(REPLACE_SECONDS)
            await asyncio.to_thread(_delete_pod, cluster)

    async def report() -> None:
        for minute in range(1, minutes + 1):
            await asyncio.sleep(60)
            size = servers.resident_mebibytes(gateway.process.pid, "RssAnon")
            resumed = gateway.metric("resumed_streams_total")
            print(f"Minute {minute}: {size} MiB, {dict(outcomes)}, {resumed} resumes", flush=True)

    with closing(await asyncio.start_server(_as_pod, addresses, 8000)):
        await asyncio.gather(report(), replace_pods(), *(client() for _ in range(CLIENTS)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=10)
    minutes = parser.parse_args().minutes
    with operated_cluster(1) as (cluster, _), ExitStack() as stack:
        keys = [{"name": "main", "sha256": hashlib.sha256(KEY.encode()).hexdigest()}]
        apply(cluster, "ModelCaller", "team", {"keys": keys, "limits": {"tokensPerMinute": 10**8}})
        apply(cluster, "ModelImport", "model", SOURCE)
        deploy(cluster, "chat", {"replicas": REPLICAS, "requireCaller": True})
        stack.enter_context(servers.modelyard(TINY_MODEL, Config(), pod=SERVER))
        stack.callback((gateway := Gateway(cluster, "127.0.9.1", resyncSeconds=RESYNC_SECONDS)).kill)
        gateway.start()
        asyncio.run(_soak(cluster, gateway, minutes))


if __name__ == "__main__":
    main()
