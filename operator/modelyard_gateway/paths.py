"""The gateway's paths: finds the model or the route that a request names, and forwards it."""

from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler

from modelyard.resources.schema import Json
from modelyard_common.playground import page
from modelyard_common.playground.listing import CALLERS_ID, entry, route_reason
from modelyard_gateway.access import Access, key_needed
from modelyard_gateway.bodies import Body
from modelyard_gateway.callers.accounts import Accounts
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.clients import Client
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.forwarding import Find, Forwarder
from modelyard_gateway.outliers import OutlierDetector
from modelyard_gateway.resources import Model, Route
from modelyard_gateway.sleeping_info import model_entry
from modelyard_gateway.splitting import Destination, destinations

MAX_LISTED = 100
PATHS = (
    "/NAMESPACE/v1/models, /NAMESPACE/v1/… with model in the body, /NAMESPACE/deployments/NAME/… and "
    "/NAMESPACE/routes/NAME/…"
)


def _after(request: web.Request, segments: int) -> str:
    path = "/".join(["", *request.rel_url.raw_path.split("/")[segments + 1 :]]) or "/"
    return f"{path}?{query}" if (query := request.rel_url.raw_query_string) else path


def _refuse_adapter(name: object, targets: list[Destination]) -> None:
    """A route replaces `model` with its target, so another model would answer for a named adapter."""
    named = {one.model.adapter_in(name) for one in targets} - {""}
    if named and named != {one.adapter for one in targets}:
        message = (
            f"model names the adapter {min(named)}, but a route's targets decide. Send the route's name."
        )
        raise GatewayError(400, message, "model")


@web.middleware
async def _answering_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except GatewayError as error:
        return error.response(request)


class Paths:
    def __init__(
        self,
        catalog: Catalog,
        access: Access,
        forwarder: Forwarder,
        outliers: OutlierDetector,
        accounts: Accounts,
        *,
        is_external: bool,
    ) -> None:
        self._catalog, self._access, self._forwarder, self._outliers = catalog, access, forwarder, outliers
        self._accounts = accounts
        self._client = partial(Client.of, is_external=is_external)

    def _requires_caller(self, namespace: str) -> bool:
        every: list[Model | Route] = [*self._catalog.models(namespace), *self._catalog.routes(namespace)]
        return any(one.requires_caller for one in every)

    async def _visible(self, request: web.Request) -> list[Model | Route]:
        namespace, client = request.match_info["namespace"], self._client(request)
        visible = await self._access.visible(client, namespace)
        # An empty list would hide that the key is what is missing.
        if not visible and self._requires_caller(namespace):
            await self._access.identity(client, namespace)
        elif client.is_external and not visible:
            raise key_needed()
        if not self._catalog.knows(namespace):
            raise GatewayError(404, f"There is no ModelDeployment in a namespace called {namespace[:80]}.")
        return visible

    def _ids(self, visible: list[Model | Route]) -> list[str]:
        """The model ids to list. A name is left out if it leads to a different resource."""
        return sorted(
            {name for one in visible for name in one.names if self._catalog.named(one.namespace, name) is one}
        )

    async def _known(self, client: Client, namespace: str) -> str:
        if client.is_external:
            return f"/{namespace[:80]}/v1/models lists those that your key opens."
        ids = self._ids(await self._access.visible(client, namespace))
        more = f" and {len(ids) - MAX_LISTED} more" if len(ids) > MAX_LISTED else ""
        return (
            f"There are: {', '.join(ids[:MAX_LISTED])}{more}."
            if ids
            else "This namespace has none for you on the gateway."
        )

    async def _not_found(self, client: Client, namespace: str, id_: str) -> GatewayError:
        if client.is_external and not client.keys:
            return key_needed()
        message = f"No model is called {id_[:320]}. {await self._known(client, namespace)}"
        return GatewayError(404, message, "model", "model_not_found")

    async def _destinations(
        self, client: Client, namespace: str, name: str, found: Route | Destination | None, body: Body
    ) -> list[Destination]:
        """The destinations to try. One that the client may not reach is reported as not found."""
        if isinstance(found, Route):
            every = destinations(found, body.conversation, self._catalog, self._outliers)
            if not every and await self._access.sees_broken_route(client, found):
                raise GatewayError(
                    503, f"The route {found.name} leads to no model on the gateway. Its status says why."
                )
        else:
            every = [found] if found else []
        if admitted := await self._access.admitted(client, every, is_probe=body.is_probe):
            return admitted
        raise await self._not_found(client, namespace, name)

    async def _named_in_path(
        self, client: Client, namespace: str, kind: str, name: str, body: Body
    ) -> list[Destination]:
        found: Route | Destination | None = None
        if kind == "routes":
            found = self._catalog.route(namespace, name)
        elif model := self._catalog.model(namespace, name):
            found = Destination(model, model.adapter_in(body.model))
        admitted = await self._destinations(client, namespace, name, found, body)
        if isinstance(found, Route) and body.model not in found.names:
            _refuse_adapter(body.model, admitted)
        return admitted

    async def _named_in_body(self, client: Client, namespace: str, body: Body) -> list[Destination]:
        if not isinstance(name := body.model, str):
            known = await self._known(client, namespace)
            raise GatewayError(400, f"The body must be a JSON object or a form, with model. {known}", "model")
        named = self._catalog.named(namespace, name)
        found = (
            Destination(named, name.partition(":")[2], names_model=True)
            if isinstance(named, Model)
            else named
        )
        return await self._destinations(client, namespace, name, found, body)

    def _model_entry(self, namespace: str, id_: str) -> Json:
        """A route has the shortest context of its models."""
        named = self._catalog.named(namespace, id_)
        assert named
        models = [named] if isinstance(named, Model) else self._catalog.models_of(named)
        lengths = filter(None, (one.context_length for one in models))
        return model_entry(id_) | {"task": named.task, "max_model_len": min(lengths, default=None)}

    async def usage(self, request: web.Request) -> web.Response:
        identity = await self._access.identity(self._client(request), request.match_info["namespace"])
        return web.json_response(self._accounts.usage(identity.caller))

    async def models(self, request: web.Request) -> web.Response:
        ids = self._ids(await self._visible(request))
        return web.json_response(
            {
                "object": "list",
                "data": [self._model_entry(request.match_info["namespace"], one) for one in ids],
            }
        )

    def _entry(self, one: Model | Route) -> Json:
        if isinstance(one, Model):
            return entry(
                f"deployments/{one.name}",
                CALLERS_ID if one.requires_caller else one.uid,
                one.task,
                one.reason,
                one.served_adapters,
            )
        targets = [self._catalog.target(one, each) for each in one.targets]
        reason = route_reason(one.reason, [target.reason for target in targets if target])
        is_closed = one.requires_caller or any(
            model.requires_caller for model in self._catalog.models_of(one)
        )
        return entry(f"routes/{one.name}", CALLERS_ID if is_closed else one.uid, one.task, reason)

    async def status(self, request: web.Request) -> web.Response:
        """Lists the models for the playground."""
        visible = sorted(await self._visible(request), key=lambda one: (isinstance(one, Route), one.name))
        return web.json_response(
            {
                "models": list(map(self._entry, visible)),
                "hasCallers": self._requires_caller(request.match_info["namespace"]),
            }
        )

    async def model(self, request: web.Request) -> web.Response:
        client, namespace, id_ = (
            self._client(request),
            request.match_info["namespace"],
            request.match_info["id"],
        )
        if id_ not in self._ids(await self._access.visible(client, namespace)):
            raise await self._not_found(client, namespace, id_)
        return web.json_response(self._model_entry(namespace, id_))

    async def _forward(
        self, request: web.Request, client: Client, target: str, find: Find
    ) -> web.StreamResponse:
        # All unknown namespaces count as one, so that inventing names gains no buffer memory.
        namespace = request.match_info["namespace"]
        return await self._forwarder.forward(
            request, client, namespace if self._catalog.knows(namespace) else "", target, find
        )

    async def by_model(self, request: web.Request) -> web.StreamResponse:
        find = partial(self._named_in_body, client := self._client(request), request.match_info["namespace"])
        return await self._forward(request, client, _after(request, 1), find)

    async def by_name(self, request: web.Request) -> web.StreamResponse:
        client, parts = self._client(request), request.match_info
        find = partial(self._named_in_path, client, parts["namespace"], parts["kind"], parts["name"])
        return await self._forward(request, client, _after(request, 3), find)

    async def unknown(self, request: web.Request) -> web.Response:
        if request.method == "GET" and (found := page(request.path, lambda: {"namespace": "default"})):
            return web.Response(status=found.status, body=found.content, headers=found.headers)
        return GatewayError(
            404, f"{request.method} {request.rel_url.raw_path[:200]} is no route. There are: {PATHS}"
        ).response(request)

    def application(self) -> web.Application:
        app = web.Application(middlewares=[_answering_errors])
        app.add_routes(
            [
                web.get("/{namespace}/v1/models", self.models),
                web.get("/{namespace}/v1/models/{id:.+}", self.model),
                web.get("/{namespace}/v1/usage", self.usage),
                web.get("/{namespace}/status", self.status),
                web.post("/{namespace}/classify", self.by_model),
                web.post("/{namespace}/{version:v[12]}/{rest:.+}", self.by_model),
                web.route(
                    "*", "/{namespace}/{kind:deployments|routes}/{name:[^/:]+}/{rest:.*}", self.by_name
                ),
                web.route("*", "/{rest:.*}", self.unknown),
            ]
        )
        return app
