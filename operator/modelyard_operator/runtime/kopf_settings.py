"""Overrides the kopf defaults that do not fit this operator."""

import logging
from collections.abc import Iterable, Iterator
from itertools import count

import kopf

from modelyard_common.apiserver import CONNECT_SECONDS, PAGE_SIZE, SILENCE_SECONDS, TIMEOUT_SECONDS
from modelyard_common.backoff import backoff
from modelyard_common.labels import MANAGER
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.runtime.memo import Memo


class _Forever:
    """Endless backoffs. When they run out, kopf exits, even if only one namespace is unreadable."""

    def __iter__(self) -> Iterator[float]:
        return map(backoff, count())


def configure(settings: kopf.OperatorSettings, kinds: Iterable[Kind], memo: Memo) -> None:
    for kind in kinds:
        if kind.label_selector:
            settings.watching.label_selectors[kind.selector] = kind.label_selector
        if kind.field_selector:
            settings.watching.field_selectors[kind.selector] = kind.field_selector
    settings.watching.chunk_size = PAGE_SIZE
    settings.watching.inactivity_timeout = SILENCE_SECONDS
    # Scanning needs a permission on CRDs, and peering is the Lease's job.
    settings.scanning.disabled = settings.peering.standalone = True
    # By default kopf keeps each object's worker for 5 s, which makes memory peak during a large list.
    settings.queueing.idle_timeout = 0.01
    # After an error inside kopf, the object's events wait for this many seconds.
    settings.queueing.error_delays = [1]
    settings.execution.default_backoff = 1
    settings.networking.error_backoffs = _Forever()
    settings.networking.request_timeout = TIMEOUT_SECONDS
    settings.networking.connect_timeout = CONNECT_SECONDS
    settings.persistence.diffbase_storage = memo.diffbase
    settings.persistence.progress_storage = memo.progress
    settings.posting.reporting_component, settings.posting.reporting_instance = (
        MANAGER,
        memo.controller.identity,
    )
    settings.posting.event_name_prefix = f"{MANAGER}-"
    settings.posting.default_backoffs = [1, 2]


def _in_our_format(record: logging.LogRecord) -> bool:
    fields = vars(record)
    if reference := fields.pop("k8s_ref", None):
        record.namespace = reference["namespace"]
        record.object = f"{reference['kind'].lower()}s/{reference['name']}"
        del fields["settings"], fields["k8s_skip"]
    # kopf logs at ERROR even for a request or handler that it is going to retry.
    if record.name.startswith("kopf") and record.levelno == logging.ERROR and not record.exc_info:
        record.levelno, record.levelname = logging.WARNING, "WARNING"
    return True


def configure_logging() -> None:
    # At INFO, kopf logs every handler that succeeds, and its server every probe.
    for name in ("kopf", "aiohttp.access"):
        logging.getLogger(name).setLevel(logging.WARNING)
    for handler in logging.getLogger().handlers:
        handler.addFilter(_in_our_format)
