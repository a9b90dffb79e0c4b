"""Keeps a cache current: lists a kind, watches it from there, and begins again at every resync."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Collection
from http import HTTPStatus
from typing import Generic, Protocol, TypeVar

from modelyard.resources.schema import Json
from modelyard_kube.client import ApiError, Client, Listable

logger = logging.getLogger(__name__)

# The API server sends a bookmark every minute, so a longer silence is a dead connection.
SILENCE_SECONDS = 75
PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 8.0


Kind = TypeVar("Kind", bound=Listable, contravariant=True)


class Store(Protocol[Kind]):
    def observe(self, kind: Kind, raw: Json, *, gone: bool = False) -> None: ...

    def forget_others(
        self, kind: Kind, scope: str | None, present: Collection[tuple[str, str]], version: int
    ) -> None:
        """After a full list of one namespace or all. `present` has each object's namespace and name."""


class Watch(Generic[Kind]):
    def __init__(self, api: Client, cache: Store[Kind], kind: Kind, scope: str | None) -> None:
        self._api, self._cache, self._kind, self._scope = api, cache, kind, scope
        self._version = 0

    async def _list(self) -> None:
        present = set()
        async for page, self._version in self._api.pages(self._kind, self._scope):  # noqa: B020
            for raw in page:
                present.add((raw["metadata"].get("namespace", ""), raw["metadata"]["name"]))
                self._cache.observe(self._kind, raw)
        self._cache.forget_others(self._kind, self._scope, present, self._version)

    async def _follow(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):
                async with contextlib.aclosing(
                    self._api.changes(self._kind, self._scope, self._version, SILENCE_SECONDS)
                ) as changes:
                    async for type_, raw in changes:
                        self._version = int(raw["metadata"]["resourceVersion"])
                        if type_ != "BOOKMARK":
                            self._cache.observe(self._kind, raw, gone=type_ == "DELETED")
            await asyncio.sleep(PAUSE_SECONDS / 10)

    async def run(
        self, resync_seconds: float, on_listed: Callable[[], None], on_error: Callable[[], None]
    ) -> None:
        pause = PAUSE_SECONDS
        while True:
            try:
                await self._list()
                on_listed()
                pause = PAUSE_SECONDS
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._follow(), resync_seconds)
            except Exception as error:
                # The API server keeps only a few minutes of history to go on from.
                if not (isinstance(error, ApiError) and error.status == HTTPStatus.GONE):
                    on_error()
                    logger.warning(
                        "Watching %s failed: %r", self._kind.plural, error, extra={"namespace": self._scope}
                    )
                await asyncio.sleep(pause)
                pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
