"""The ASGI application: a task app's routes, and those that every app has."""

import time
from dataclasses import dataclass
from functools import partial

from fastapi import APIRouter, FastAPI, Response
from fastapi.openapi.docs import get_swagger_ui_html
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modelyard.resources.schema import Json
from modelyard.tasks import ROUTES
from modelyard.wire.base import ErrorBody
from modelyard_common.body_limits import largest_body
from modelyard_common.launch import KEYS_PATH
from modelyard_common.served import SERVED_PATH
from modelyard_common.standby import STANDBY_PATH
from modelyard_serving.admission.callers import Callers
from modelyard_serving.errors import NotReadyError
from modelyard_serving.responses.errors import answer_unknown_routes, error_response
from modelyard_serving.server.api_keys import ApiKeyAuth, ApiKeys
from modelyard_serving.server.ignored_fields import IgnoredFields
from modelyard_serving.server.meters import Meters
from modelyard_serving.server.metrics_port import WithoutUsage, metrics_response, reporting, with_metrics_port
from modelyard_serving.server.open_requests import OpenRequests
from modelyard_serving.server.playground import with_playground
from modelyard_serving.server.request_metrics import RequestMetrics
from modelyard_serving.server.standby.turns import Turns
from modelyard_serving.server.task_route import TaskRoute
from modelyard_serving.server.updates import Updates
from modelyard_serving.task_app import TaskApp


@dataclass
class Lifecycle:
    loaded: bool = False
    draining: bool = False
    # The model's fingerprint, which is known once it is loaded.
    fingerprint: str | None = None
    # While `modelyard run` checks the model, only those checks are answered.
    checking: bool = False
    # `create_api` sets these for the process to use: the task's routes alone, and what a pod follows.
    routes: ASGIApp | None = None
    updates: Updates | None = None
    # Only for a pod that has standby or shares a GPU.
    turns: Turns | None = None


def _probe(problem: str | None) -> Response:
    return (
        error_response(NotReadyError(problem))
        if problem
        else Response('{"status":"ok"}', media_type="application/json")
    )


def _add_shared_routes(api: FastAPI, app: TaskApp, lifecycle: Lifecycle) -> None:
    spec, started = app.spec, int(time.time())

    def adapter_names() -> list[str]:
        adapters = app.lora_adapters() if lifecycle.loaded else None
        return list(adapters.served) if adapters else [one.name for one in spec.adapters]

    @api.get("/healthz")
    async def healthz() -> Response:
        """Succeeds while the process can work, also while it loads."""
        return _probe(app.problem() if lifecycle.loaded else None)

    @api.get("/readyz")
    async def readyz() -> Response:
        """Succeeds once the model is loaded and warm, until the process is told to stop."""
        if lifecycle.draining:
            return _probe("The server is stopping.")
        if not lifecycle.loaded or lifecycle.checking:
            return _probe("The model is still loading.")
        return _probe(app.problem() or (lifecycle.updates.lacking() if lifecycle.updates else None))

    @api.get("/metrics")
    async def metrics() -> Response:
        """Prometheus metrics."""
        is_private = spec.caller_keys_secret or spec.trust_file
        return metrics_response(WithoutUsage(app.metrics) if is_private else app.metrics)

    @api.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        # A relative URL, so that it works behind the gateway too.
        return get_swagger_ui_html(openapi_url="openapi.json", title=api.title)

    @api.get("/info")
    async def info() -> Json:
        """What is served, and how."""
        loaded = app.describe() if lifecycle.loaded else {}
        return {
            "model": spec.model,
            "revision": spec.revision,
            "fingerprint": lifecycle.fingerprint,
            "task": spec.task,
            "config": spec.config.to_json(),
            "adapters": adapter_names(),
            **loaded,
            "limits": {"body_bytes": largest_body(ROUTES[spec.task][0]), **loaded.get("limits", {})},
        }

    @api.get("/v1/models")
    async def models() -> Json:
        """The model and its adapters, in OpenAI's form."""
        model = {"id": spec.model, "object": "model", "created": started, "owned_by": "modelyard"}
        adapters = [{**model, "id": name, "parent": spec.model} for name in adapter_names()]
        return {"object": "list", "data": [model, *adapters]}


def _closing_when_draining(api: ASGIApp, lifecycle: Lifecycle) -> ASGIApp:
    """Adds `Connection: close` while draining, so that no request races the connection's close."""

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_closing(message: Message) -> None:
            if lifecycle.draining and message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"connection", b"close")]
            await send(message)

        await api(scope, receive, send_closing)

    return call


def _with_middleware(api: ASGIApp, app: TaskApp, lifecycle: Lifecycle, metrics_port: int | None) -> ASGIApp:
    """Wraps the API in its middleware, from the innermost to the outermost."""
    spec, limits = app.spec, None
    callers = Callers(
        app.metrics, are_named=spec.names_callers, share_caches=bool(spec.config.share_prefix_cache)
    )
    keys = ApiKeys(spec, spec.caller_keys_secret, callers) if spec.caller_keys_secret else None
    api = OpenRequests(api, app.metrics)
    # These are imported only where they are used, since their libraries would slow every start.
    if spec.limits_file:
        from modelyard_serving.server.rate_limits import RateLimits

        api = limits = RateLimits(api, spec.limits_file)
    if spec.trust_file:
        from modelyard_serving.server.gateway_auth import GatewayAuth

        api = GatewayAuth(api, spec.trust_file, callers)
    if keys:
        api = ApiKeyAuth(api, keys)
    meters = Meters(api, lambda: lifecycle.draining)
    api = meters.with_readers(with_playground(RequestMetrics(meters, app.metrics, callers, spec.model), spec))
    if limits:
        api = limits.with_peers(api)
    routes = {KEYS_PATH: reporting(keys.report)} if keys else {}
    if updates := lifecycle.updates:
        routes[SERVED_PATH] = reporting(updates.report)
    if updates and (turns := lifecycle.turns):
        from modelyard_serving.server.standby.keep_alive import with_keep_alive
        from modelyard_serving.server.standby.orders import Orders

        api, routes[STANDBY_PATH] = with_keep_alive(api, turns), Orders(turns, updates.operator).answer
    return with_metrics_port(api, metrics_port, app.metrics, routes) if metrics_port else api


def _has_adapter(app: TaskApp, name: str) -> bool:
    return adapters.knows(name) if (adapters := app.lora_adapters()) else False


def create_api(
    app: TaskApp, lifecycle: Lifecycle, metrics_port: int | None = None, served_file: str | None = None
) -> ASGIApp:
    api = FastAPI(
        title=f"Modelyard: {app.spec.model}", docs_url=None, redoc_url=None, telemetry={"tracing": False}
    )
    api.state.lifecycle, api.state.ignored_fields = lifecycle, IgnoredFields(app.metrics)
    api.state.has_adapter = partial(_has_adapter, app)
    api.state.check_capacity = app.check_capacity
    router = APIRouter(route_class=TaskRoute, responses={"default": {"model": ErrorBody}})
    app.add_routes(router)
    api.include_router(router)
    _add_shared_routes(api, app, lifecycle)
    answer_unknown_routes(api)
    lifecycle.routes = api
    if served_file:
        lifecycle.turns = Turns(app) if app.spec.standby else None
        lifecycle.updates = Updates(served_file, app, api, lambda: lifecycle.loaded, lifecycle.turns)
    return _closing_when_draining(_with_middleware(api, app, lifecycle, metrics_port), lifecycle)
