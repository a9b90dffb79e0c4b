"""The activator: answers at the own URL of a model that sleeps or requires a caller."""

import logging
from collections import defaultdict
from functools import partial

from aiohttp import web

from modelyard.resources.reasons import Reason
from modelyard_common.process import listen
from modelyard_gateway.access import Access
from modelyard_gateway.bodies import Body
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.clients import Client
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.forwarding import Forwarder
from modelyard_gateway.resources import Model
from modelyard_gateway.splitting import Destination

logger = logging.getLogger(__name__)

# A monitor that asks for these must not keep a model awake.
PROBE_RESPONSES = {"/healthz": '{"status":"asleep"}', "/readyz": '{"status":"asleep"}', "/metrics": ""}


class Activator:
    def __init__(self, catalog: Catalog, access: Access, forwarder: Forwarder) -> None:
        self._catalog, self._access, self._forwarder = catalog, access, forwarder
        self._by_port: dict[int, Model] = {}
        self._sites: dict[int, web.TCPSite] = {}

    async def _destinations(self, client: Client, known: Model, body: Body) -> list[Destination]:
        model = self._catalog.model(known.namespace, known.name) or known
        if admitted := await self._access.admitted(
            client, [Destination(model, model.adapter_in(body.model))], is_probe=body.is_probe
        ):
            return admitted
        raise GatewayError(
            403, "This model has no keys, and its allowedNamespaces does not list the caller's."
        )

    async def _answer(self, request: web.Request) -> web.StreamResponse:
        model = self._by_port.get(request.transport.get_extra_info("sockname")[1] if request.transport else 0)
        is_awake = model and model.requires_caller and model.reason != Reason.SLEEPING
        if request.path in PROBE_RESPONSES and not is_awake:
            return web.Response(text=PROBE_RESPONSES[request.path])
        if model is None:
            # The connection was opened while the model could sleep. A new connection goes to a pod.
            response = GatewayError(503, "This URL no longer leads through the gateway. Try again.").response(
                request
            )
            response.force_close()
            return response
        find = partial(self._destinations, client := Client.of(request), model)
        return await self._forwarder.forward(
            request, client, model.namespace, request.rel_url.raw_path_qs, find
        )

    def application(self) -> web.Application:
        app = web.Application()
        app.router.add_route("*", "/{rest:.*}", self._answer)
        return app

    async def open_ports(self, runner: web.BaseRunner, host: str) -> None:
        """Listens on each model's wake port, even while it has pods: a client may keep its connection."""
        by_port = defaultdict(list)
        for model in self._catalog.models():
            by_port[model.wake_port].append(model)
        # A port that two models claim stays closed until the operator moves one, so no request is misrouted.
        self._by_port = {port: models[0] for port, models in by_port.items() if port and len(models) == 1}
        for port in self._sites.keys() - self._by_port.keys():
            await self._sites.pop(port).stop()
        for port in self._by_port.keys() - self._sites.keys():
            try:
                self._sites[port] = await listen(runner, f"{host}:{port}")
            except OSError as error:
                logger.warning("Cannot listen for %s: %r", self._by_port[port].name, error)
