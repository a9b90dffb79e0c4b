"""Puts the gateway together around a catalog, and serves until it is told to stop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from modelyard_common import process
from modelyard_common.pod_client import pod_session
from modelyard_gateway.access import Access
from modelyard_gateway.activator import Activator
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.demand import Demand
from modelyard_gateway.forwarding import POD_TIMEOUT, Forwarder
from modelyard_gateway.holding import RequestHolder
from modelyard_gateway.keys import KnownKeys
from modelyard_gateway.outliers import OutlierDetector
from modelyard_gateway.paths import Paths
from modelyard_gateway.relaying import BUFFER_BYTES, pod_socket, tune_client_socket
from modelyard_gateway.settings import Settings
from modelyard_gateway.sources import SourceNamespaces

# Longer than the idle timeout of common proxies and connection pools, so that they close first.
KEEP_ALIVE_SECONDS = 650
# In effect no timeout: the pod's termination grace period ends the drain first.
DRAIN_SECONDS = 3600
DEBOUNCE_SECONDS = 0.1


@dataclass(frozen=True)
class Addresses:
    """Where to listen: HOST:PORT, or :PORT for every interface. The activator uses the host of `internal`."""

    internal: str
    external: str
    health: str


async def _runner(app: web.Application, stopping: asyncio.Event) -> web.AppRunner:
    async def prepare(request: web.Request, response: web.StreamResponse) -> None:
        if request.transport and not request.transport.is_closing():
            tune_client_socket(request.transport.get_extra_info("socket"))
        # During shutdown, a client that kept its connection could send a request just as it closes.
        if stopping.is_set():
            response.headers["Connection"] = "close"
            response.force_close()

    app.on_response_prepare.append(prepare)
    runner = web.AppRunner(
        app,
        access_log=None,
        handler_cancellation=True,
        auto_decompress=False,
        keepalive_timeout=KEEP_ALIVE_SECONDS,
        shutdown_timeout=DRAIN_SECONDS,
    )
    await runner.setup()
    return runner


@asynccontextmanager
async def serving(
    catalog: Catalog,
    sources: SourceNamespaces,
    settings: Settings,
    addresses: Addresses,
    stopping: asyncio.Event,
) -> AsyncIterator[None]:
    """Serves for the duration of the block, and then drains the open requests."""
    host, changed = addresses.internal.rpartition(":")[0], asyncio.Event()
    demand, outliers = Demand(), OutlierDetector(catalog, settings.eject_seconds)
    outliers.listeners.append(demand.announce)
    catalog.listeners.append(lambda _: changed.set())

    async def held(request: web.Request) -> web.Response:
        known = request.query.get("version", "")
        report = await demand.report(int(known) if known.isdecimal() else -1)
        return web.json_response(report.model_copy(update={"ejected": outliers.report()}).to_json())

    async def follow_catalog() -> None:
        while await changed.wait():
            await asyncio.sleep(DEBOUNCE_SECONDS)
            changed.clear()
            outliers.forget_deleted()
            await activator.open_ports(waking, host)

    async with (
        pod_session(pod_socket, timeout=POD_TIMEOUT, read_bufsize=BUFFER_BYTES) as session,
        asyncio.TaskGroup() as tasks,
    ):
        keys = KnownKeys(session)
        holder = RequestHolder(catalog, session, keys, demand, settings)
        forwarder = Forwarder(session, holder, keys, settings.hold_seconds)
        access = Access(catalog, keys, sources, settings.isolated_namespaces)
        activator = Activator(catalog, access, forwarder)
        runners = [waking := await _runner(activator.application(), stopping)]
        await activator.open_ports(waking, host)
        for address, is_external in ((addresses.internal, False), (addresses.external, True)):
            paths = Paths(catalog, access, forwarder, outliers, is_external=is_external)
            runners.append(await _runner(paths.application(), stopping))
            await process.listen(runners[-1], address)
        probes = await process.serve_probes(addresses.health, web.get("/held", held))
        following = tasks.create_task(follow_catalog())
        try:
            yield
        finally:
            following.cancel()
            await asyncio.gather(*(one.cleanup() for one in runners))
            await probes.cleanup()
