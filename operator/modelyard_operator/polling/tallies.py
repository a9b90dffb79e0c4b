"""Adds up what the gateways have counted for the routes' targets."""

import asyncio
from collections import defaultdict
from collections.abc import Callable

import aiohttp

from modelyard_common.pod_client import get_text, pod_url
from modelyard_common.tallies import TALLIES_PATH, Tallies, Tally, target_status
from modelyard_operator.cache import Cache
from modelyard_operator.cache.snapshot import gateway_pods
from modelyard_operator.observed.identity import parsed
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.settings import Settings

TALLIES_SECONDS, ANSWER_SECONDS = 3, 2


async def add_up_tallies(
    cache: Cache,
    session: aiohttp.ClientSession,
    settings: Settings,
    enqueue: Callable[[str, list[str]], None],
) -> None:
    if not any(cache.store.views(Kind.ROUTE)):
        return
    gateways = [one for one in gateway_pods(cache.store, settings) if one.health_port]
    urls = (pod_url(one.address, one.health_port or 0, TALLIES_PATH) for one in gateways)
    texts = await asyncio.gather(*(get_text(session, url, ANSWER_SECONDS) for url in urls))
    answers = [parsed(Tallies, text or "") for text in texts]
    # A sum without one gateway would go down, and up again.
    if any(gateway.ready and not answer for gateway, answer in zip(gateways, answers, strict=True)):
        return
    reports = list(filter(None, answers))
    for namespace, route in cache.store.items(Kind.ROUTE):
        uid, generation, found = (
            route.metadata.uid,
            route.metadata.generation,
            defaultdict[str, list[Tally]](list),
        )
        for own in (one.routes[uid] for one in reports if uid in one.routes):
            for name, tally in own.targets.items() if own.generation == generation else ():
                found[name].append(tally)
        sums = generation, [target_status(name, tallies) for name, tallies in sorted(found.items())]
        if found and sums != cache.measurements.tallies.get(uid):
            cache.measurements.tallies[uid] = sums
            enqueue(namespace, [uid])
