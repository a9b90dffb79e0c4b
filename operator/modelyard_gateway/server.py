"""Puts the gateway together around a catalog, and serves until it is told to stop."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from modelyard_common import process
from modelyard_common.callers.limiter import LIMITS_PATH, Limiter
from modelyard_common.certificate import Mint, keep_certified
from modelyard_common.pod_client import pod_session
from modelyard_common.signing import Signer
from modelyard_common.tallies import TALLIES_PATH
from modelyard_gateway.access import Access
from modelyard_gateway.activator import Activator
from modelyard_gateway.callers.accounts import Accounts
from modelyard_gateway.callers.authentication import Authenticator
from modelyard_gateway.callers.ledger import Ledger, Write
from modelyard_gateway.callers.tokens import Fetch, Tokens
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.demand import Demand
from modelyard_gateway.dispatching import POD_TIMEOUT, Dispatcher
from modelyard_gateway.forwarding import Forwarder
from modelyard_gateway.holding import RequestHolder
from modelyard_gateway.keys import KnownKeys
from modelyard_gateway.outliers import OutlierDetector
from modelyard_gateway.paths import Paths
from modelyard_gateway.relaying import BUFFER_BYTES, pod_socket, tune_client_socket
from modelyard_gateway.settings import Settings
from modelyard_gateway.sources import SourceNamespaces
from modelyard_gateway.tallies import TargetTallies

# Longer than the idle timeout of common proxies and connection pools, so that they close first.
KEEP_ALIVE_SECONDS = 650
# In effect no timeout: the pod's termination grace period ends the drain first.
DRAIN_SECONDS = 3600
DEBOUNCE_SECONDS = 0.1
# An OIDC token lists its user's groups.
LONGEST_HEADER = 32 * 1024


@dataclass(frozen=True)
class Addresses:
    """Where to listen: HOST:PORT, or :PORT for every interface. The activator uses the host of `internal`."""

    internal: str
    external: str
    health: str


@dataclass(frozen=True)
class ApiRequests:
    """What the gateway asks of the API server, beside its watches."""

    namespace_at: Callable[[str], str | None]
    mint_token: Mint
    fetch_keys: Fetch
    write_record: Write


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
        max_field_size=LONGEST_HEADER,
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
    api: ApiRequests,
    settings: Settings,
    addresses: Addresses,
    stopping: asyncio.Event,
) -> AsyncIterator[None]:
    """Serves for the duration of the block, and then drains the open requests."""
    host, changed = addresses.internal.rpartition(":")[0], asyncio.Event()
    demand, outliers = Demand(), OutlierDetector(catalog, settings.eject_seconds)
    tallies = TargetTallies(catalog)
    outliers.listeners.append(demand.announce)
    catalog.listeners.append(lambda _: changed.set())

    async def held(request: web.Request) -> web.Response:
        known = request.query.get("version", "")
        report = await demand.report(int(known) if known.isdecimal() else -1)
        return web.json_response(report.model_copy(update={"ejected": outliers.report()}).to_json())

    async def report_tallies(_: web.Request) -> web.Response:
        return web.json_response(tallies.report().to_json())

    async def answer_peer(request: web.Request) -> web.Response:
        if not limiter.is_peer(request.remote or ""):
            return web.Response(status=403)
        return web.Response(text=await limiter.answer(await request.content.read()))

    async def follow_catalog() -> None:
        while await changed.wait():
            await asyncio.sleep(DEBOUNCE_SECONDS)
            changed.clear()
            outliers.forget_deleted()
            tallies.forget_changed()
            await activator.open_ports(waking, host)

    async with (
        pod_session(pod_socket, timeout=POD_TIMEOUT, read_bufsize=BUFFER_BYTES) as session,
        # The other gateways know this one by its address.
        pod_session(source=host) as peer_session,
        asyncio.TaskGroup() as tasks,
    ):
        keys = KnownKeys(session)
        holder = RequestHolder(catalog, session, keys, demand, settings)
        limiter, signer = Limiter(lambda: catalog.gateways, lambda: peer_session), Signer()
        accounts = Accounts(ledger := Ledger(catalog, api.write_record, settings), limiter)
        tasks.create_task(ledger.run())
        certifying = tasks.create_task(keep_certified(signer, api.mint_token))
        dispatcher = Dispatcher(session, holder, keys, signer, settings.hold_seconds)
        forwarder = Forwarder(dispatcher, holder, keys, accounts, tallies)
        authenticator = Authenticator(catalog, Tokens(api.fetch_keys, settings.oidc))
        sources = SourceNamespaces(api.namespace_at)
        access = Access(catalog, keys, authenticator, sources, settings.isolated_namespaces)
        activator = Activator(catalog, access, forwarder)
        runners = [waking := await _runner(activator.application(), stopping)]
        await activator.open_ports(waking, host)
        for address, is_external in ((addresses.internal, False), (addresses.external, True)):
            paths = Paths(catalog, access, forwarder, outliers, accounts, is_external=is_external)
            runners.append(await _runner(paths.application(), stopping))
            await process.listen(runners[-1], address)
        probes = await process.serve_probes(
            addresses.health,
            web.get("/held", held),
            web.get(TALLIES_PATH, report_tallies),
            web.post(LIMITS_PATH, answer_peer),
        )
        following = tasks.create_task(follow_catalog())
        try:
            yield
        finally:
            following.cancel()
            await asyncio.gather(*(one.cleanup() for one in runners))
            await forwarder.settled()
            certifying.cancel()
            ledger.stop()
            await probes.cleanup()
