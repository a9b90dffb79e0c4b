"""Feeds the cache from kopf's watches. Event handlers alone put no finalizer or annotation on anything."""

from collections.abc import Callable, Coroutine
from typing import Any, cast

import kopf

from modelyard.resources.schema import Json
from modelyard_operator.api import PAGE_SIZE
from modelyard_operator.cache import Cache
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.labels import MANAGER
from modelyard_operator.settings import Settings

WATCH_SECONDS = 300


def _handler(kind: Kind, cache: Cache) -> Callable[..., Coroutine[Any, Any, None]]:
    async def observe(event: kopf.RawEvent, **_: object) -> None:
        cache.observe(kind, cast(Json, event["object"]), gone=event["type"] == "DELETED")

    return observe


async def watch(cache: Cache, own: Settings, on_stop: Callable[[], None]) -> None:
    """kopf takes over SIGTERM and SIGINT, and calls `on_stop` for them."""
    registry, settings = kopf.OperatorRegistry(), kopf.OperatorSettings()
    settings.posting.enabled = False
    # Scanning needs to list namespaces and CRDs, which the operator has no other use for.
    settings.scanning.disabled = True
    settings.watching.server_timeout = WATCH_SECONDS
    settings.watching.client_timeout = WATCH_SECONDS + 30
    settings.watching.connect_timeout = 30
    settings.watching.chunk_size = PAGE_SIZE

    @kopf.on.login(registry=registry)
    def login(**arguments: Any) -> kopf.ConnectionInfo | None:
        return kopf.login_with_service_account(**arguments) or kopf.login_with_kubeconfig(**arguments)

    @kopf.on.cleanup(registry=registry)
    async def stop(**_: object) -> None:
        on_stop()

    for kind in Kind:
        group, _, version = kind.api_version.rpartition("/")
        kopf.on.event(group, version, kind.plural, id=kind.plural, registry=registry)(_handler(kind, cache))
        if kind.label_selector:
            settings.watching.label_selectors[group, version, kind.plural] = kind.label_selector
        if kind.field_selector:
            settings.watching.field_selectors[group, version, kind.plural] = kind.field_selector
    await kopf.operator(
        clusterwide=not own.namespaces,
        namespaces=own.namespaces,
        standalone=True,
        # kopf would look up the user's name, and a pod's user has none.
        identity=cast(Any, MANAGER),
        registry=registry,
        settings=settings,
    )
