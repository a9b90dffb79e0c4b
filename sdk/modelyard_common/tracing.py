"""OpenTelemetry traces of the gateway and the pods. With no endpoint, its libraries are not even imported."""

import os
import time
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from typing import Any

ENDPOINT_VARIABLE = "OTEL_EXPORTER_OTLP_ENDPOINT"
FLUSH_MILLISECONDS = 2000

Attributes = Mapping[str, str | int | float | None]


def _set(attributes: Attributes) -> dict[str, Any]:
    return {name: value for name, value in attributes.items() if value not in (None, "")}


class Span:
    """A span that records nothing, for when tracing is off."""

    def describe(self, attributes: Attributes) -> None:
        pass

    def set_status(self, status: int) -> None:
        pass

    def rename(self, name: str) -> None:
        pass

    def add_child(self, name: str, start: float | None, end: float | None) -> None:
        """Adds a child span that has already ended. The times are from the monotonic clock."""

    def inject(self, headers: MutableMapping[str, str]) -> None:
        pass


class _RecordedSpan(Span):
    def __init__(self, tracer: Any, span: Any) -> None:
        self._tracer, self._span = tracer, span

    def describe(self, attributes: Attributes) -> None:
        self._span.set_attributes(_set(attributes))

    def set_status(self, status: int) -> None:
        from opentelemetry.trace import StatusCode

        self._span.set_attribute("http.response.status_code", status)
        if status >= 500:
            self._span.set_status(StatusCode.ERROR)

    def rename(self, name: str) -> None:
        self._span.update_name(name)

    def add_child(self, name: str, start: float | None, end: float | None) -> None:
        if start is not None and end is not None:
            began, ended = (time.time_ns() + int(1e9 * (one - time.monotonic())) for one in (start, end))
            self._tracer.start_span(name, start_time=began).end(max(began, ended))

    def inject(self, headers: MutableMapping[str, str]) -> None:
        from opentelemetry.propagate import inject

        inject(headers)


class Tracer:
    def __init__(self) -> None:
        self._provider: Any = None

    def start(self, service: str) -> None:
        """Starts exporting spans if OpenTelemetry's standard variables name an endpoint."""
        if not (os.environ.get(ENDPOINT_VARIABLE) or os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")):
            return
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        resource = Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME", service)})
        self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(timeout=2)))
        self._tracer = self._provider.get_tracer("modelyard")

    @contextmanager
    def span(
        self, name: str, kind: str = "INTERNAL", headers: Mapping[str, str] | None = None
    ) -> Iterator[Span]:
        """Opens a span. With a request's `headers`, it continues the caller's trace."""
        if self._provider is None:
            yield Span()
            return
        from opentelemetry.propagate import extract
        from opentelemetry.trace import SpanKind

        # Exceptions are not recorded, since their text may quote a prompt.
        quiet = {"record_exception": False, "set_status_on_exception": False}
        parent = None if headers is None else extract(headers)
        with self._tracer.start_as_current_span(name, parent, SpanKind[kind], **quiet) as span:
            yield _RecordedSpan(self._tracer, span)

    def flush(self) -> None:
        if self._provider:
            self._provider.force_flush(FLUSH_MILLISECONDS)


TRACER = Tracer()
