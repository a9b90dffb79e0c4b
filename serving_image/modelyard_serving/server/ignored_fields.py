"""Tells the caller, and Prometheus, of the unknown fields that a request had."""

from collections.abc import Collection
from urllib.parse import quote

from fastapi import Response
from prometheus_client import CollectorRegistry, Counter

from modelyard.tasks import ROUTES
from modelyard.wire.base import IGNORED_HEADER
from modelyard.wire.unknown_fields import LONGEST_NAME

# The routes that copy another product's API ignore unknown fields. All other routes refuse them.
LENIENT_PATHS = frozenset(
    path for own in ROUTES.values() for path in own if path.startswith(("/v1/", "/v2/"))
)
# nginx allows only 4 KiB for all headers of a response.
LONGEST_HEADER = 1024


class IgnoredFields:
    def __init__(self, metrics: CollectorRegistry) -> None:
        # The field's name is not a label, since callers choose those names.
        self._count = Counter(
            "modelyard_ignored_fields", "Unknown fields that were ignored.", ["route"], registry=metrics
        )

    def report(self, route: str, names: Collection[str], response: Response) -> None:
        listed = ", ".join(quote(name[:LONGEST_NAME], safe="") for name in sorted(names))
        if len(listed) > LONGEST_HEADER:
            listed = listed[:LONGEST_HEADER].rpartition(", ")[0] + ", ..."
        response.headers[IGNORED_HEADER] = listed
        self._count.labels(route).inc(len(names))
