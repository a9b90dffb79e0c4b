import argparse
import asyncio
import os
import resource
from functools import partial

from aiohttp import web

from modelyard._internal.apiserver import ApiServer
from modelyard._internal.kubeconfig import load_context
from modelyard._internal.limits import drop_when_unread
from modelyard._internal.tracing import TRACER
from modelyard_gateway.activator import Activator
from modelyard_gateway.catalog import DEPLOYMENTS, PODS, ROUTES, Catalog
from modelyard_gateway.forwarding import POD_TIMEOUT, Forwarder
from modelyard_gateway.holding import RequestHolder
from modelyard_gateway.outliers import OutlierDetector
from modelyard_gateway.paths import Paths
from modelyard_gateway.settings import SETTINGS_VARIABLE, Settings
from modelyard_gateway.watching import Watch
from modelyard_kube import process
from modelyard_kube.pod_client import pod_session

# Longer than the idle time of common proxies and pools, so that they close first.
KEEP_ALIVE_SECONDS = 650
# The pod's grace period ends it first.
DRAIN_SECONDS = 3600
# For a namespace that cannot be listed, which must not keep the others from being served.
FIRST_LIST_SECONDS = 30


async def _runner(app: web.Application, stop: asyncio.Event) -> web.AppRunner:
    async def close_when_draining(request: web.Request, response: web.StreamResponse) -> None:
        if request.transport and not request.transport.is_closing():
            drop_when_unread(request.transport.get_extra_info("socket"))
        # A client that kept its connection could send a request just as it is closed.
        if stop.is_set():
            response.headers["Connection"] = "close"
            response.force_close()

    app.on_response_prepare.append(close_when_draining)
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


async def _start_watches(catalog: Catalog, settings: Settings) -> None:
    """Starts the watches, and returns once they have listed what there is."""
    api = ApiServer(load_context())
    scopes: list[str | None] = [*settings.namespaces] or [None]
    watches = [Watch(api, catalog, kind, scope) for kind in (DEPLOYMENTS, PODS, ROUTES) for scope in scopes]
    for watch in watches:
        watch.start(settings.resync_seconds)
    lists = [asyncio.create_task(watch.listed.wait()) for watch in watches]
    await asyncio.wait(lists, return_when=asyncio.FIRST_COMPLETED)
    await asyncio.wait(lists, timeout=FIRST_LIST_SECONDS)


async def serve(address: str, health_address: str, stop: asyncio.Event) -> None:
    settings, catalog = Settings.model_validate_json(os.environ.get(SETTINGS_VARIABLE, "{}")), Catalog()
    host = address.rpartition(":")[0]

    async def held(request: web.Request) -> web.Response:
        known = request.query.get("version", "")
        report = await holder.report(int(known) if known.isdecimal() else -1)
        return web.json_response(report.model_copy(update={"ejected": outliers.report()}).to_json())

    async with (
        pod_session(timeout=POD_TIMEOUT) as session,
        asyncio.TaskGroup() as tasks,
    ):
        holder = RequestHolder(catalog, session, settings)
        outliers = OutlierDetector(catalog, settings.eject_seconds)
        outliers.listeners.append(holder.announce)
        forwarder = Forwarder(session, holder, settings.hold_seconds)
        activator = Activator(catalog, forwarder)
        front, back = (
            await _runner(Paths(catalog, forwarder, outliers).application(), stop),
            await _runner(activator.application(), stop),
        )
        await _start_watches(catalog, settings)
        await activator.open_ports(back, host)
        await process.listen(front, address)
        await process.serve_probes(health_address, web.get("/held", held))
        following = tasks.create_task(activator.follow(back, host))
        await stop.wait()
        await asyncio.sleep(settings.linger_seconds)
        following.cancel()
        await asyncio.gather(front.cleanup(), back.cleanup())


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Modelyard's gateway. Reads {SETTINGS_VARIABLE}.")
    parser.add_argument("--address", default=":8000", help="where the models answer")
    parser.add_argument("--health-address", default=":8080", help="where /healthz, /metrics and /held answer")
    arguments = parser.parse_args()
    # A stream takes two descriptors, and some runtimes start a process with 1,024.
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    TRACER.start("modelyard-gateway")
    process.run(partial(serve, arguments.address, arguments.health_address))
    TRACER.flush()


if __name__ == "__main__":
    main()
