"""The gateway's routes: finds the model that a request names, and forwards it."""

from functools import partial

from aiohttp import web

from modelyard.resources.schema import Json
from modelyard_gateway.bodies import Body
from modelyard_gateway.catalog import Catalog, Model
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.forwarding import Forwarder

MAX_LISTED = 100
ROUTES = "/NAMESPACE/v1/models, /NAMESPACE/v1/… with model in the body, and /NAMESPACE/deployments/NAME/…"


def _after(request: web.Request, segments: int) -> str:
    path = "/".join(["", *request.rel_url.raw_path.split("/")[segments + 1 :]]) or "/"
    return f"{path}?{query}" if (query := request.rel_url.raw_query_string) else path


class Routes:
    def __init__(self, catalog: Catalog, forwarder: Forwarder) -> None:
        self._catalog, self._forwarder = catalog, forwarder

    def _ids(self, namespace: str) -> list[str]:
        models = self._catalog.models(namespace)
        return sorted(
            name for one in models for name in (one.name, *(f"{one.name}:{own}" for own in one.adapters))
        )

    def _known(self, namespace: str) -> str:
        ids = self._ids(namespace)
        more = f" and {len(ids) - MAX_LISTED} more" if len(ids) > MAX_LISTED else ""
        return (
            f"There are: {', '.join(ids[:MAX_LISTED])}{more}."
            if ids
            else "This namespace has none on the gateway."
        )

    def _find(self, namespace: str, id_: str) -> Model:
        name, colon, adapter = id_.partition(":")
        model = self._catalog.model(namespace, name)
        if model is None or (colon and adapter not in model.adapters):
            raise GatewayError(
                404, f"No model is called {id_[:320]}. {self._known(namespace)}", "model", "model_not_found"
            )
        return model

    def _named_in(self, namespace: str, body: Body) -> Model:
        if not isinstance(body.model, str):
            raise GatewayError(
                400,
                f"The body must be a JSON object or a form, with model. {self._known(namespace)}",
                "model",
            )
        model, adapter = self._find(namespace, body.model), body.model.partition(":")[2]
        # To a pod, `model` is an adapter's name, and any other name is its own model.
        if adapter or model.name in model.adapters:
            body.rename_model(adapter or model.model_ref)
        return model

    @staticmethod
    def _entry(id_: str) -> Json:
        return {"id": id_, "object": "model", "created": 0, "owned_by": "modelyard"}

    async def models(self, request: web.Request) -> web.Response:
        if not self._catalog.has_deployments(namespace := request.match_info["namespace"]):
            return GatewayError(
                404, f"There is no ModelDeployment in a namespace called {namespace[:80]}."
            ).response(request)
        return web.json_response({"object": "list", "data": list(map(self._entry, self._ids(namespace)))})

    async def model(self, request: web.Request) -> web.Response:
        try:
            self._find(request.match_info["namespace"], request.match_info["id"])
        except GatewayError as error:
            return error.response(request)
        return web.json_response(self._entry(request.match_info["id"]))

    async def by_model(self, request: web.Request) -> web.StreamResponse:
        find = partial(self._named_in, request.match_info["namespace"])
        return await self._forwarder.forward(request, _after(request, 1), find)

    async def by_name(self, request: web.Request) -> web.StreamResponse:
        namespace, name = request.match_info["namespace"], request.match_info["name"]
        return await self._forwarder.forward(
            request, _after(request, 3), lambda _: self._find(namespace, name)
        )

    async def unknown(self, request: web.Request) -> web.Response:
        return GatewayError(
            404, f"{request.method} {request.rel_url.raw_path[:200]} is no route. There are: {ROUTES}"
        ).response(request)

    def application(self) -> web.Application:
        app = web.Application()
        app.add_routes(
            [
                web.get("/{namespace}/v1/models", self.models),
                web.get("/{namespace}/v1/models/{id}", self.model),
                web.post("/{namespace}/{version:v[12]}/{rest:.+}", self.by_model),
                web.route("*", "/{namespace}/deployments/{name:[^/:]+}/{rest:.*}", self.by_name),
                web.route("*", "/{rest:.*}", self.unknown),
            ]
        )
        return app
