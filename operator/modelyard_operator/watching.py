"""Feeds the cache from kopf's watches. Event handlers alone put no finalizer or annotation on anything."""

from collections.abc import Callable, Coroutine
from typing import Any, cast

import kopf

from modelyard.resources.schema import Json
from modelyard_operator.cache import Cache
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.labels import MANAGER

WATCH_SECONDS = 300


def _handler(kind: Kind, cache: Cache) -> Callable[..., Coroutine[Any, Any, None]]:
    async def observe(event: kopf.RawEvent, **_: object) -> None:
        cache.observe(kind, cast(Json, event["object"]), gone=event["type"] == "DELETED")

    return observe


async def watch(cache: Cache, health_address: str) -> None:
    """Runs until SIGTERM or SIGINT."""
    registry, settings = kopf.OperatorRegistry(), kopf.OperatorSettings()
    settings.posting.enabled = False
    # Scanning needs to list namespaces and CRDs, which the operator has no other use for.
    settings.scanning.disabled = True
    settings.watching.server_timeout = WATCH_SECONDS
    settings.watching.client_timeout = WATCH_SECONDS + 30
    settings.watching.connect_timeout = 30

    @kopf.on.login(registry=registry)
    def login(**arguments: Any) -> kopf.ConnectionInfo | None:
        return kopf.login_with_service_account(**arguments) or kopf.login_with_kubeconfig(**arguments)

    for kind in Kind:
        group, _, version = kind.api_version.rpartition("/")
        kopf.on.event(group, version, kind.plural, id=kind.plural, registry=registry)(_handler(kind, cache))
        if kind.selector:
            settings.watching.label_selectors[group, version, kind.plural] = kind.selector
    await kopf.operator(
        clusterwide=True,
        standalone=True,
        # kopf would look up the user's name, and a pod's user has none.
        identity=cast(Any, MANAGER),
        registry=registry,
        settings=settings,
        liveness_endpoint=f"http://{health_address}/healthz",
    )
