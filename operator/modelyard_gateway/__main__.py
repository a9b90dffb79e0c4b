import argparse
import asyncio
import gc
import os
import resource
from contextlib import suppress
from functools import partial

from modelyard_common import process
from modelyard_common.apiserver import ApiServer
from modelyard_common.certificate import mint_token
from modelyard_common.heap import trim_heap
from modelyard_common.kubeconfig import load_context
from modelyard_common.tracing import TRACER
from modelyard_gateway.callers.ledger import write_record
from modelyard_gateway.callers.tokens import fetch_from_cluster
from modelyard_gateway.catalog import CALLERS, DEPLOYMENTS, GATEWAYS, PODS, RECORDS, ROUTES, Catalog
from modelyard_gateway.server import Addresses, ApiRequests, serving
from modelyard_gateway.settings import SETTINGS_VARIABLE, Settings
from modelyard_gateway.sources import namespace_at
from modelyard_gateway.watching import Watch

# The gateway starts after this long anyway, so that a namespace that cannot be listed blocks no other.
FIRST_LIST_SECONDS = 30
COLLECT_SECONDS = 30


async def _list_first(watches: list[Watch]) -> None:
    lists = [asyncio.create_task(watch.listed.wait()) for watch in watches]
    await asyncio.wait(lists, return_when=asyncio.FIRST_COMPLETED)
    await asyncio.wait(lists, timeout=FIRST_LIST_SECONDS)


async def _collect_until(stop: asyncio.Event) -> None:
    """A broken connection leaves its request in a reference cycle, and Python collects those too rarely."""
    while not stop.is_set():
        gc.collect()
        trim_heap()
        with suppress(TimeoutError):
            async with asyncio.timeout(COLLECT_SECONDS):
                await stop.wait()


async def serve(addresses: Addresses, stop: asyncio.Event) -> None:
    settings = Settings.model_validate_json(os.environ.get(SETTINGS_VARIABLE, "{}"))
    api, catalog = ApiServer(load_context()), Catalog()
    scopes: list[str | None] = [*settings.namespaces] or [None]
    watches = [
        Watch(api, catalog, kind, scope) for kind in (DEPLOYMENTS, PODS, ROUTES, CALLERS) for scope in scopes
    ]
    own = [Watch(api, catalog, kind, settings.namespace, settings.release) for kind in (GATEWAYS, RECORDS)]
    for watch in (*watches, *own):
        watch.start(settings.resync_seconds)
    await _list_first(watches + own)
    requests = ApiRequests(
        partial(namespace_at, api, scopes),
        partial(mint_token, api, settings.namespace, settings.account),
        partial(fetch_from_cluster, api),
        partial(write_record, api, settings),
    )
    async with serving(catalog, requests, settings, addresses, stop):
        await _collect_until(stop)
        await asyncio.sleep(settings.linger_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Modelyard's gateway. Reads {SETTINGS_VARIABLE}.")
    parser.add_argument("--address", default=":8000", help="where the models answer")
    parser.add_argument(
        "--external-port", type=int, default=8001, help="for the chart's Ingress and HTTPRoute"
    )
    parser.add_argument("--health-address", default=":8080", help="where /healthz, /metrics and /held answer")
    arguments = parser.parse_args()
    # A stream takes two file descriptors, and some container runtimes allow only 1,024 by default.
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    TRACER.start("modelyard-gateway")
    external = f"{arguments.address.rpartition(':')[0]}:{arguments.external_port}"
    # Collections then pass over what the imports have made.
    gc.freeze()
    process.run(partial(serve, Addresses(arguments.address, external, arguments.health_address)))
    TRACER.flush()


if __name__ == "__main__":
    main()
