"""Paces the writes that add the gateways' usage records to the callers' statuses, and deletes old ones."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice

from modelyard.errors import ClusterError
from modelyard_common.callers import bills
from modelyard_operator.api import Api
from modelyard_operator.cache import Cache
from modelyard_operator.cache.snapshot import usage_records
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.settings import Settings

USAGE_SECONDS, CALLERS_AT_ONCE = 3, 60
# How long after its day a record stays, since a gateway's clock may be behind.
KEPT = timedelta(hours=1)


def _is_counted(record: bills.Record, cache: Cache) -> bool:
    for uid in record.callers.keys() & cache.callers.by_uid.keys():
        status = cache.callers.by_uid[uid].status
        if any(record.beyond(uid, bills.rows_of(status.counted if status else None).get(record.name, {}))):
            return False
    return True


async def add_up_usage(
    cache: Cache,
    api: Api,
    settings: Settings,
    is_synced: Callable[[str], bool],
    enqueue: Callable[[str, list[str]], None],
) -> None:
    for uid in list(islice(cache.callers.with_new_usage, CALLERS_AT_ONCE)):
        del cache.callers.with_new_usage[uid]
        if caller := cache.callers.by_uid.get(uid):
            enqueue(caller.metadata.namespace or "", [uid])
    # Until every namespace is listed, a caller that is not known may still exist.
    if not (settings.gateway and all(map(is_synced, settings.namespaces or [""]))):
        return
    for one in usage_records(cache.store, settings):
        if one.record.day < bills.day_of(datetime.now(UTC) - KEPT) and _is_counted(one.record, cache):
            with suppress(ClusterError):
                await api.delete(
                    Kind.USAGE, settings.gateway.namespace, one.record.name, one.uid, one.version
                )
