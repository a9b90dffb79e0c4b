"""Counts what callers use, stores that in ConfigMaps, and adds up a caller's total over all gateways."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from http import HTTPStatus

from modelyard.errors import ClusterError
from modelyard.resources.schema import Json
from modelyard_common.apiserver import ApiServer, path_of
from modelyard_common.callers import bills
from modelyard_common.callers.bills import Counts, Record, Rows
from modelyard_common.labels import USAGE_OF
from modelyard_gateway import metrics
from modelyard_gateway.callers.directory import Caller
from modelyard_gateway.catalog import Catalog
from modelyard_gateway.settings import Settings

logger = logging.getLogger(__name__)

FLUSH_SECONDS, WRITE_SECONDS = 2, 5
# A record with more rows is followed by a new one, so that each write stays small.
MOST_ROWS = 10_000

# Takes POST or PUT, and a ConfigMap. It blocks, and raises ClusterError.
Write = Callable[[str, Json], object]


def write_record(api: ApiServer, settings: Settings, method: str, config_map: Json) -> None:
    names = [config_map["metadata"]["name"]] if method == "PUT" else []
    api.request(
        method,
        path_of("v1", "configmaps", settings.namespace, *names),
        json=config_map,
        timeout=WRITE_SECONDS,
    )


@dataclass
class _Own:
    record: Record
    rows: int = 0
    has_news: bool = False
    exists: bool = False
    # What the API server has confirmed.
    stored: dict[str, Rows] = field(default_factory=dict)


class Ledger:
    def __init__(self, catalog: Catalog, write: Write, settings: Settings) -> None:
        self._catalog, self._write, self._settings = catalog, write, settings
        self._own: list[_Own] = []
        self._stopping = asyncio.Event()

    def _new(self, day: str) -> _Own:
        return _Own(Record(f"{self._settings.release}-usage-{secrets.token_hex(6)}", day))

    def add(self, caller: Caller, key: str, model: str, counts: Counts) -> None:
        day = bills.day_of(datetime.now(UTC))
        if not self._own or self._own[-1].record.day != day or self._own[-1].rows >= MOST_ROWS:
            self._own.append(self._new(day))
        own = self._own[-1]
        rows = own.record.callers.setdefault(caller.uid, {})
        own.rows, own.has_news = own.rows + ((key, model) not in rows), True
        bills.add(rows, (key, model), counts)

    def _uncounted(self, caller: Caller, period: str) -> Iterator[tuple[tuple[str, str], Counts]]:
        records = self._catalog.records(self._settings.namespace) | {
            one.record.name: one.record for one in self._own
        }
        for name, record in records.items():
            if caller.uid in record.callers and record.day.startswith(period):
                yield from record.beyond(caller.uid, caller.counted.get(name, {}))

    def spent(self, caller: Caller, period: str) -> tuple[int, Decimal]:
        tokens, cost = bills.spent_in(period, caller.months, caller.last_day)
        more = bills.total(counts for _, counts in self._uncounted(caller, period))
        return tokens + more.tokens, cost + more.cost

    def rows(self, caller: Caller, month: str) -> Rows:
        rows = dict(caller.months.get(month, {}))
        for row, counts in self._uncounted(caller, month):
            bills.add(rows, row, counts)
        return rows

    def _start_again(self, own: _Own) -> None:
        """After its ConfigMap has gone, a record goes on under a new name with what was not stored."""
        rest = {uid: dict(own.record.beyond(uid, own.stored.get(uid, {}))) for uid in own.record.callers}
        own.record = self._new(own.record.day).record
        own.record.callers, own.stored, own.exists = rest, {}, False

    async def _store(self, own: _Own) -> None:
        record = Record(
            own.record.name, own.record.day, {uid: dict(rows) for uid, rows in own.record.callers.items()}
        )
        metadata = {"name": record.name, "labels": {USAGE_OF: self._settings.release}}
        own.has_news = False
        try:
            await asyncio.to_thread(
                self._write, "PUT" if own.exists else "POST", {"metadata": metadata, **record.content()}
            )
            own.exists, own.stored = True, record.callers
        except ClusterError as error:
            own.has_news = True
            if error.status == HTTPStatus.CONFLICT:
                own.exists = True
            elif error.status == HTTPStatus.NOT_FOUND and own.exists:
                self._start_again(own)
            else:
                metrics.USAGE_ERRORS.inc()
                logger.warning("Storing the callers' usage failed, and is tried again: %s", error)

    async def _flush(self) -> None:
        # A record that was stored in an earlier round has reached the catalog by now.
        today = bills.day_of(datetime.now(UTC))
        self._own = [
            one for one in self._own if one.has_news or (one is self._own[-1] and one.record.day == today)
        ]
        for own in [one for one in self._own if one.has_news]:
            await self._store(own)

    async def run(self) -> None:
        """Stores what is new until `stop`, and then until nothing is left."""
        while not self._stopping.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(FLUSH_SECONDS):
                    await self._stopping.wait()
            await self._flush()
        while any(one.has_news for one in self._own):
            await asyncio.sleep(FLUSH_SECONDS)
            await self._flush()

    def stop(self) -> None:
        self._stopping.set()
