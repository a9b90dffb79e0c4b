"""Keeps the catalog current: lists a kind, watches from that version, and lists again at every resync."""

import asyncio
import json
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus

from modelyard.errors import ClusterError
from modelyard.resources.schema import Json
from modelyard_common.apiserver import SILENCE_SECONDS, ApiServer, path_of
from modelyard_common.backoff import backoff
from modelyard_gateway import metrics
from modelyard_gateway.catalog import Catalog, WatchedKind

logger = logging.getLogger(__name__)

RECONNECT_SECONDS = 0.1
# The API server may send no bookmarks, so each watch ends before the client would time out on it.
WATCH_SECONDS = SILENCE_SECONDS - 15


class Watch:
    """Watches one kind in a thread, since the client blocks. Only the event loop touches the catalog."""

    def __init__(
        self, api: ApiServer, catalog: Catalog, kind: WatchedKind, namespace: str | None, release: str = ""
    ) -> None:
        self._api, self._catalog, self._kind, self._namespace = api, catalog, kind, namespace
        self._path = path_of(kind.api_version, kind.plural, namespace)
        self._selectors, self._version = (
            {"labelSelector": (kind.label_selector or "").format(release=release)},
            0,
        )
        self._loop, self.listed = asyncio.get_running_loop(), asyncio.Event()

    def start(self, resync_seconds: float) -> None:
        threading.Thread(target=self._run, args=(resync_seconds,), daemon=True).start()

    def _in_loop(self, work: Callable[[], None]) -> None:
        # The loop is already closed if the process is exiting.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(work)

    def _observe_all(self, page: list[Json]) -> None:
        for raw in page:
            self._catalog.observe(self._kind, raw)

    def _list(self) -> None:
        present = set()
        for page, self._version in self._api.pages(self._path, self._selectors):  # noqa: B020
            present |= {(raw["metadata"]["namespace"], raw["metadata"]["name"]) for raw in page}
            self._in_loop(partial(self._observe_all, page))
        self._in_loop(partial(self._catalog.forget_others, self._kind, self._namespace, present))
        self._in_loop(self.listed.set)

    def _follow(self, seconds: float) -> None:
        """Applies events until the API server ends the watch. Raises if the watch goes silent."""
        options = {
            "watch": True,
            "allowWatchBookmarks": True,
            "timeoutSeconds": int(min(seconds, WATCH_SECONDS)) + 1,
        }
        query = self._selectors | options | {"resourceVersion": self._version}
        for line in self._api.lines(self._path, query, min(SILENCE_SECONDS, seconds + 5)):
            change = json.loads(line)
            type_, raw = change["type"], change["object"]
            if type_ == "ERROR":
                raise ClusterError(raw.get("message", ""), raw["code"])
            self._version = int(raw["metadata"]["resourceVersion"])
            if type_ != "BOOKMARK":
                self._in_loop(partial(self._catalog.observe, self._kind, raw, gone=type_ == "DELETED"))

    def _run(self, resync_seconds: float) -> None:
        failures = 0
        while True:
            try:
                self._list()
                failures, due = 0, time.monotonic() + resync_seconds
                while (left := due - time.monotonic()) > 0:
                    self._follow(left)
                    time.sleep(RECONNECT_SECONDS)
            except Exception as error:
                # 410 Gone is routine, since the API server keeps only a few minutes of history.
                if not (isinstance(error, ClusterError) and error.status == HTTPStatus.GONE):
                    metrics.WATCH_ERRORS.inc()
                    extra = {"namespace": self._namespace}
                    logger.warning("Watching %s failed: %r", self._kind.plural, error, extra=extra)
                time.sleep(backoff(failures))
                failures += 1
