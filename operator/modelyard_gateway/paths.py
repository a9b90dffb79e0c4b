"""The gateway's paths: finds the model or the route that a request names, and forwards it."""

from collections.abc import Iterable
from functools import partial

from aiohttp import web

from modelyard._internal.playground import page
from modelyard.resources.schema import Json
from modelyard_gateway.bodies import Body
from modelyard_gateway.catalog import Catalog, Model, Route
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.forwarding import Forwarder
from modelyard_gateway.outliers import OutlierDetector
from modelyard_gateway.splitting import Destination, destinations

MAX_LISTED = 100
PATHS = (
    "/NAMESPACE/v1/models, /NAMESPACE/v1/… with model in the body, /NAMESPACE/deployments/NAME/… and "
    "/NAMESPACE/routes/NAME/…"
)


def _after(request: web.Request, segments: int) -> str:
    path = "/".join(["", *request.rel_url.raw_path.split("/")[segments + 1 :]]) or "/"
    return f"{path}?{query}" if (query := request.rel_url.raw_query_string) else path


def _unknown_namespace(request: web.Request) -> web.Response:
    message = f"There is no ModelDeployment in a namespace called {request.match_info['namespace'][:80]}."
    return GatewayError(404, message).response(request)


class Paths:
    def __init__(self, catalog: Catalog, forwarder: Forwarder, outliers: OutlierDetector) -> None:
        self._catalog, self._forwarder, self._outliers = catalog, forwarder, outliers

    def _ids(self, namespace: str) -> list[str]:
        models = self._catalog.models(namespace)
        names = {
            name for one in models for name in (one.name, *(f"{one.name}:{own}" for own in one.adapters))
        }
        return sorted(names.union(*(one.names for one in self._catalog.routes(namespace))))

    def _known(self, namespace: str) -> str:
        ids = self._ids(namespace)
        more = f" and {len(ids) - MAX_LISTED} more" if len(ids) > MAX_LISTED else ""
        return (
            f"There are: {', '.join(ids[:MAX_LISTED])}{more}."
            if ids
            else "This namespace has none on the gateway."
        )

    def _not_found(self, namespace: str, id_: str) -> GatewayError:
        message = f"No model is called {id_[:320]}. {self._known(namespace)}"
        return GatewayError(404, message, "model", "model_not_found")

    def _deployment(self, namespace: str, name: str, _: Body) -> list[Destination]:
        if model := self._catalog.model(namespace, name):
            return [Destination(model)]
        raise self._not_found(namespace, name)

    def _route(self, namespace: str, name: str, body: Body) -> list[Destination]:
        if route := self._catalog.route(namespace, name):
            return destinations(route, body.conversation, self._catalog, self._outliers)
        raise self._not_found(namespace, name)

    def _named_in(self, namespace: str, body: Body) -> list[Destination]:
        if not isinstance(body.model, str):
            raise GatewayError(
                400,
                f"The body must be a JSON object or a form, with model. {self._known(namespace)}",
                "model",
            )
        name, colon, adapter = body.model.partition(":")
        if (model := self._catalog.model(namespace, name)) and (not colon or adapter in model.adapters):
            return [Destination(model, adapter, names_model=True)]
        if route := next((one for one in self._catalog.routes(namespace) if body.model in one.names), None):
            return self._route(namespace, route.name, body)
        raise self._not_found(namespace, body.model)

    @staticmethod
    def _entry(id_: str) -> Json:
        return {"id": id_, "object": "model", "created": 0, "owned_by": "modelyard"}

    async def models(self, request: web.Request) -> web.Response:
        if not self._catalog.knows(namespace := request.match_info["namespace"]):
            return _unknown_namespace(request)
        return web.json_response({"object": "list", "data": list(map(self._entry, self._ids(namespace)))})

    async def status(self, request: web.Request) -> web.Response:
        """For the playground. It has no message, which says more than a caller with no key should learn."""
        if not self._catalog.knows(namespace := request.match_info["namespace"]):
            return _unknown_namespace(request)
        kinds: dict[str, Iterable[Model | Route]] = {
            "deployments": self._catalog.models(namespace),
            "routes": self._catalog.routes(namespace),
        }
        listed = [
            {"name": one.name, "path": f"{kind}/{one.name}", "task": one.task, "state": one.reason}
            for kind, own in kinds.items()
            for one in sorted(own, key=lambda one: one.name)
        ]
        return web.json_response({"models": listed})

    async def model(self, request: web.Request) -> web.Response:
        namespace, id_ = request.match_info["namespace"], request.match_info["id"]
        if id_ not in self._ids(namespace):
            return self._not_found(namespace, id_).response(request)
        return web.json_response(self._entry(id_))

    async def by_model(self, request: web.Request) -> web.StreamResponse:
        find = partial(self._named_in, request.match_info["namespace"])
        return await self._forwarder.forward(request, _after(request, 1), find)

    async def by_name(self, request: web.Request) -> web.StreamResponse:
        namespace, kind, name = (request.match_info[part] for part in ("namespace", "kind", "name"))
        find = partial(self._route if kind == "routes" else self._deployment, namespace, name)
        return await self._forwarder.forward(request, _after(request, 3), find)

    async def unknown(self, request: web.Request) -> web.Response:
        if request.method == "GET" and (found := page(request.path, {"namespace": "default"})):
            return web.Response(status=found.status, body=found.content, headers=found.headers)
        return GatewayError(
            404, f"{request.method} {request.rel_url.raw_path[:200]} is no route. There are: {PATHS}"
        ).response(request)

    def application(self) -> web.Application:
        app = web.Application()
        app.add_routes(
            [
                web.get("/{namespace}/v1/models", self.models),
                web.get("/{namespace}/v1/models/{id:.+}", self.model),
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
