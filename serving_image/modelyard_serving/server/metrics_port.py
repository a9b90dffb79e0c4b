"""Serves usage and the operator's reports, on a port that neither the Service nor the gateway exposes."""

from collections.abc import Awaitable, Callable, Iterator, Mapping

from fastapi import Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.metrics_core import Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Receive, Scope, Send

from modelyard.resources.schema import Schema
from modelyard_serving.admission.callers import TARGET_LABELS, TOKEN_METRICS

USAGE_METRICS = {"modelyard_requests", *TOKEN_METRICS}

Route = Callable[[Request], Awaitable[Response]]


class WithoutUsage(Collector):
    """The metrics without callers' usage, for the main port, where the autoscaler reads the load."""

    def __init__(self, metrics: CollectorRegistry) -> None:
        self._metrics = metrics

    def collect(self) -> Iterator[Metric]:
        for family in self._metrics.collect():
            if family.name not in USAGE_METRICS and not any("caller" in one.labels for one in family.samples):
                yield family


class _WithoutEmptyTargets(Collector):
    """A request for the base model, or through no route, has no such label."""

    def __init__(self, metrics: Collector) -> None:
        self._metrics = metrics

    def collect(self) -> Iterator[Metric]:
        for family in self._metrics.collect():
            for labels in (one.labels for one in family.samples):
                for name in (name for name in TARGET_LABELS if labels.get(name) == ""):
                    del labels[name]
            yield family


def metrics_response(metrics: Collector) -> Response:
    return Response(generate_latest(_WithoutEmptyTargets(metrics)), media_type=CONTENT_TYPE_LATEST)


def report_response(report: Schema) -> Response:
    return Response(report.model_dump_json(), media_type="application/json")


def reporting(report: Callable[[], Awaitable[Schema]]) -> Route:
    async def answer(_: Request) -> Response:
        return report_response(await report())

    return answer


def with_metrics_port(
    api: ASGIApp, port: int, metrics: CollectorRegistry, routes: Mapping[str, Route]
) -> ASGIApp:
    """`routes` are by their path."""

    async def answer(request: Request) -> Response:
        if route := routes.get(path := request.scope["path"]):
            return await route(request)
        return metrics_response(metrics) if path == "/metrics" else Response(status_code=404)

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        app = await answer(Request(scope, receive)) if scope["server"][1] == port else api
        await app(scope, receive, send)

    return call
