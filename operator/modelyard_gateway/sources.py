"""Finds a caller's namespace by looking up the pod that has its IP address."""

import asyncio
import time
from collections.abc import Callable, Sequence
from http import HTTPStatus

from modelyard.errors import ClusterError
from modelyard_common.apiserver import ApiServer, path_of
from modelyard_gateway.errors import GatewayError

# Lookups are cached only briefly: pod IPs are reused, and a new pod's IP reaches its status late.
FOUND_SECONDS, NOT_FOUND_SECONDS = 5, 1
LOOKUP_SECONDS = 5
MOST_ADDRESSES = 10_000


def namespace_at(api: ApiServer, scopes: Sequence[str | None], address: str) -> str | None:
    query = {
        "fieldSelector": f"status.podIP={address},status.phase!=Succeeded,status.phase!=Failed",
        "resourceVersion": "0",
    }
    for scope in scopes:
        try:
            listed = api.request("GET", path_of("v1", "pods", scope), params=query, timeout=LOOKUP_SECONDS)
        except ClusterError as error:
            # When a watched namespace is deleted, the gateway's Role in it is deleted too.
            if error.status == HTTPStatus.FORBIDDEN:
                continue
            raise
        # A hostNetwork pod has its node's address, which does not identify the caller.
        if pod := next((one for one in listed["items"] or () if not one["spec"].get("hostNetwork")), None):
            return str(pod["metadata"]["namespace"])
    return None


class SourceNamespaces:
    """Caches the namespace of each address. `find` blocks, and raises ClusterError."""

    def __init__(self, find: Callable[[str], str | None]) -> None:
        self._find = find
        # The namespace of each address, and the time at which the entry expires.
        self._known: dict[str, tuple[str | None, float]] = {}
        self._lookups: dict[str, asyncio.Task[None]] = {}

    async def _look_up(self, address: str) -> None:
        try:
            namespace = await asyncio.to_thread(self._find, address)
            if namespace is None and address not in self._known:
                await asyncio.sleep(NOT_FOUND_SECONDS)
                namespace = await asyncio.to_thread(self._find, address)
        except ClusterError:
            # Pods cannot come or go while the API server is down, so the cached answer still holds.
            if address not in self._known:
                return
            namespace = self._known[address][0]
        finally:
            del self._lookups[address]
        self._known.pop(address, None)
        self._known[address] = (
            namespace,
            time.monotonic() + (FOUND_SECONDS if namespace else NOT_FOUND_SECONDS),
        )
        if len(self._known) > MOST_ADDRESSES:
            del self._known[next(iter(self._known))]

    async def of(self, address: str) -> str | None:
        if address not in self._known or self._known[address][1] < time.monotonic():
            if address not in self._lookups:
                self._lookups[address] = asyncio.create_task(self._look_up(address))
            await asyncio.shield(self._lookups[address])
        if address not in self._known:
            raise GatewayError(
                503, "The API server does not say which namespace is calling. Try again shortly."
            )
        return self._known[address][0]
