"""Ten times the requests that a replica can serve, arriving whether or not the earlier ones are answered."""

import argparse
import asyncio
import random
import time
from collections import defaultdict
from statistics import quantiles

import aiohttp

from benchmarks import servers
from benchmarks.workloads import TOKEN_IDS
from hack.hub import fetch
from modelyard.resources.settings import Config

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CLIENTS, ROUNDS, TIMES = 64, 3, 10


def _spread(seconds: list[float]) -> str:
    cuts = quantiles(seconds, n=100, method="inclusive")
    return f"{len(seconds)}, in {1000 * cuts[49]:.0f} ms at the median and {1000 * cuts[98]:.0f} ms at p99"


class Trial:
    def __init__(self, server: servers.Server, session: aiohttp.ClientSession) -> None:
        self._server, self._session = server, session
        self.seconds: dict[str, list[float]] = defaultdict(list)

    async def ask(self, path: str = "/v1/completions") -> float:
        body = {"prompt": random.choices(TOKEN_IDS, k=32), "max_tokens": 16, "ignore_eos": True}
        began, is_probe = time.perf_counter(), path == "/healthz"
        method, url = "GET" if is_probe else "POST", self._server.url + path
        async with self._session.request(method, url, json=None if is_probe else body) as answer:
            await answer.read()
        self.seconds[f"{path} {answer.status}"].append(taken := time.perf_counter() - began)
        return taken

    async def capacity(self) -> float:
        began = time.perf_counter()
        await asyncio.gather(*(self.ask() for _ in range(CLIENTS * ROUNDS)))
        return CLIENTS * ROUNDS / (time.perf_counter() - began)

    async def flood(self, rate: float, seconds: int) -> list[int | None]:
        """Returns the server's size at each tenth of the time. Then the clients that still wait leave."""
        self.seconds.clear()
        tasks, sizes, began = set(), [], time.perf_counter()
        for number in range(total := int(rate * seconds)):
            await asyncio.sleep(began + number / rate - time.perf_counter())
            for path in ["/v1/completions", *(["/healthz"] if number % 10 == 0 else [])]:
                tasks.add(asyncio.create_task(self.ask(path)))
            if (number + 1) % (total // 10) == 0:
                sizes.append(servers.resident_mebibytes(self._server.pid))
        for task in tasks:
            task.cancel()
        ends = await asyncio.gather(*tasks, return_exceptions=True)
        print("Requests with no HTTP answer:", sum(isinstance(end, Exception) for end in ends))
        return sizes


async def measure(server: servers.Server, seconds: int) -> None:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        trial = Trial(server, session)
        capacity, alone = await trial.capacity(), await trial.ask()
        print(f"It serves {capacity:.1f} requests/s, and one alone in {alone:.2f} s.")
        print("Resident MiB:", *await trial.flood(TIMES * capacity, seconds))
        for outcome, taken in sorted(trial.seconds.items()):
            print(f"{outcome}: {_spread(taken)}")
        trial.seconds.clear()
        await asyncio.sleep(0.1)
        print(f"The next request: {await trial.ask():.2f} s,", *trial.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=120)
    with servers.modelyard(fetch(MODEL), Config()) as server:
        asyncio.run(measure(server, parser.parse_args().seconds))


if __name__ == "__main__":
    main()
