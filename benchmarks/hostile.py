"""Searches for each task's costliest requests, beside a probe and one steady client.

From the costliest known request of a family, it varies one choice at a time and keeps what costs more.
Then it tries a few at random, and lets the costliest run for longer.
"""

import argparse
import asyncio
import io
import itertools
import json
import random
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import aiohttp

from benchmarks import servers
from benchmarks.costly_requests import CASES, ORDINARY, Case, Family
from hack.hub import fetch
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard.tasks import Task

# How long a request is left to run before its client gives up: in the search, and the costliest once more.
PATIENCE_SECONDS, LAST_PATIENCE_SECONDS = 3, 20
RANDOM_TRIES = 2
HEADING = (
    "| case | family | answers | slowest probe, s | longest gap, s | of the ordinary gap | that request |"
)


@dataclass(frozen=True)
class Outcome:
    statuses: Sequence[str]
    seconds: float
    probe: float
    gap: float

    @property
    def cost(self) -> float:
        return self.seconds + self.probe + self.gap


async def _send(http: aiohttp.ClientSession, route: str, content: bytes, patience: float) -> str:
    with suppress(TimeoutError):
        async with asyncio.timeout(patience), http.post(route, data=io.BytesIO(content)) as answer:
            await answer.read()
            return str(answer.status)
    return "left running"


async def _measure(
    http: aiohttp.ClientSession,
    case: Case,
    route: str,
    bodies: list[Json],
    patience: float = PATIENCE_SECONDS,
) -> Outcome:
    async def probe() -> None:
        while True:
            began = time.perf_counter()
            async with http.get("/healthz", raise_for_status=True):
                probes.append(time.perf_counter() - began)
            await asyncio.sleep(0.05)

    async def steady() -> None:
        while True:
            async with http.post(case.route, json=case.usual, raise_for_status=True) as answer:
                # A stream's every chunk, and another answer's end.
                async for _ in answer.content.iter_any():
                    if answer.content_type == "text/event-stream" or answer.content.at_eof():
                        arrivals.append(time.perf_counter())
                        arrived.set()

    async def next_arrival() -> None:
        arrived.clear()
        await arrived.wait()

    contents = [json.dumps(one, ensure_ascii=False).encode() for one in bodies]
    probes, arrivals, arrived = [0.0], list[float](), asyncio.Event()
    async with asyncio.TaskGroup() as group:
        watchers = [group.create_task(probe()), group.create_task(steady())]
        await next_arrival()
        began = time.perf_counter()
        statuses = await asyncio.gather(*(_send(http, route, one, patience) for one in contents))
        seconds = time.perf_counter() - began
        await next_arrival()
        for one in watchers:
            one.cancel()
    gap = max(later - earlier for earlier, later in itertools.pairwise(arrivals))
    return Outcome(statuses, seconds, max(probes), gap)


async def _search(http: aiohttp.ClientSession, case: Case, family: Family) -> dict[str, Outcome]:
    found, chance = dict[str, Outcome](), random.Random(0)

    async def cost(chosen: Json) -> float:
        if (label := repr(chosen)) not in found:
            found[label] = await _measure(http, case, family.route, [family.body(**chosen)])
        return found[label].cost

    worst = {name: values[0] for name, values in family.choices.items()}
    for name, values in family.choices.items():
        costs = [await cost(worst | {name: value}) for value in values]
        worst[name] = values[costs.index(max(costs))]
    for _ in range(RANDOM_TRIES):
        await cost({name: chance.choice(values) for name, values in family.choices.items()})
    found[f"{worst}, for longer"] = await _measure(
        http, case, family.route, [family.body(**worst)], LAST_PATIENCE_SECONDS
    )
    return found


async def report(name: str, url: str) -> Counter[str]:
    """Prints a row for each family, and returns how many requests got which answer."""
    case, answers = CASES[name], Counter[str]()
    prompts = ({"prompt": f"{at} {ORDINARY}"} if "prompt" in case.usual else {} for at in range(case.batch))
    async with aiohttp.ClientSession(url, timeout=aiohttp.ClientTimeout(600)) as http:
        usual = await _measure(http, case, case.route, [case.usual | one for one in prompts])
        print(f"| {name} | an ordinary full batch | | {usual.probe:.2f} | {usual.gap:.2f} | 1.0 | |")
        for family in case.families:
            found = await _search(http, case, family)
            answers += (own := Counter(one.statuses[0] for one in found.values()))
            statuses = ", ".join(f"{count} x {status}" for status, count in sorted(own.items()))
            label, worst = max(found.items(), key=lambda pair: pair[1].gap)
            probe = max(one.probe for one in found.values())
            figures = f"{probe:.2f} | {worst.gap:.2f} | {worst.gap / usual.gap:.1f}"
            print(f"| {name} | {family.name} | {statuses} | {figures} | {label} |", flush=True)
    return answers


def main() -> None:
    repos = {name: case.repo for name, case in CASES.items() if case.repo}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(repos), help=", ".join(CASES))
    parser.add_argument("--url", help="a server of the one case named, such as a pod with its memory limit")
    arguments = parser.parse_args()
    print(HEADING)
    for name in arguments.cases:
        if arguments.url:
            asyncio.run(report(name, arguments.url))
            continue
        if name not in repos:
            parser.error(f"{name} needs --url")
        config = Config(max_total_tokens=4096 if (task := CASES[name].task) == Task.TEXT2TEXT else 512)
        with servers.modelyard(fetch(repos[name]), config, task) as server:
            asyncio.run(report(name, server.url))
            print(f"| {name} | peak MiB | {server.peak_mebibytes()} |", flush=True)


if __name__ == "__main__":
    main()
