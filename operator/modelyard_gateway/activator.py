"""The activator: holds requests to the URL of a model with zero replicas, whose Service then points here."""

import asyncio
import logging
from collections import defaultdict

from aiohttp import web
from yarl import URL

from modelyard._internal.waking import wake_port
from modelyard_gateway.catalog import Catalog, Model
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.forwarding import Forwarder
from modelyard_gateway.splitting import Destination
from modelyard_kube.process import listen

logger = logging.getLogger(__name__)

# A monitor that asks for these must not keep a model awake.
PROBE_RESPONSES = {"/healthz": '{"status":"asleep"}', "/readyz": '{"status":"asleep"}', "/metrics": ""}
DEBOUNCE_SECONDS = 0.1


class Activator:
    def __init__(self, catalog: Catalog, forwarder: Forwarder) -> None:
        self._catalog, self._forwarder = catalog, forwarder
        self._by_port: dict[int, list[Model]] = {}
        self._sites: dict[int, web.TCPSite] = {}
        self._changed = asyncio.Event()
        catalog.listeners.append(lambda _: self._changed.set())

    def _model_for(self, request: web.Request) -> Model:
        port = request.transport.get_extra_info("sockname")[1] if request.transport else 0
        models = self._by_port.get(port, [])
        if len(models) > 1:
            # Two uids gave the same port.
            asked = f"{request.host.partition(':')[0]}."
            models = [
                one
                for one in models
                if (own := f"{URL(one.url).host}.").startswith(asked) or asked.startswith(own)
            ]
        if len(models) != 1:
            raise GatewayError(
                503, "It is not clear which sleeping model is meant. Use the whole of its status.url."
            )
        return models[0]

    async def _answer(self, request: web.Request) -> web.StreamResponse:
        if request.path in PROBE_RESPONSES:
            return web.Response(text=PROBE_RESPONSES[request.path])
        return await self._forwarder.forward(
            request, request.rel_url.raw_path_qs, lambda _: [Destination(self._model_for(request))]
        )

    def application(self) -> web.Application:
        app = web.Application()
        app.router.add_route("*", "/{rest:.*}", self._answer)
        return app

    async def open_ports(self, runner: web.BaseRunner, host: str) -> None:
        """Opens each model's port, also while it has pods, since a client may keep its connection."""
        by_port = defaultdict(list)
        for model in self._catalog.models():
            if model.scales_to_zero:
                by_port[wake_port(model.uid)].append(model)
        self._by_port = by_port
        for port in self._sites.keys() - by_port.keys():
            await self._sites.pop(port).stop()
        for port in by_port.keys() - self._sites.keys():
            try:
                self._sites[port] = await listen(runner, f"{host}:{port}")
            except OSError as error:
                logger.warning("Cannot listen for %s: %r", by_port[port][0].url, error)

    async def follow(self, runner: web.BaseRunner, host: str) -> None:
        while True:
            await self._changed.wait()
            await asyncio.sleep(DEBOUNCE_SECONDS)
            self._changed.clear()
            await self.open_ports(runner, host)
