"""Holds a provider's API key, limits the calls in flight, and maps its errors to ours."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import HostedSource
from modelyard_serving.errors import (
    BadRequestError,
    NotReadyError,
    ProviderError,
    QueueFullError,
    RequestError,
    TooLargeError,
)
from modelyard_serving.secret_files import WORD, read_text
from modelyard_serving.server.callers import request_usage

MAX_RUNNING = 256
TIMEOUT_SECONDS = 600
BY_STATUS: dict[int, type[RequestError]] = {
    400: BadRequestError,
    413: TooLargeError,
    429: QueueFullError,
    503: NotReadyError,
    529: NotReadyError,
}


class Account:
    def __init__(self, source: HostedSource, key_file: str) -> None:
        self.source, self._file = source, Path(key_file)
        self.running, self._by_caller = 0, Counter[str]()
        # Every key so far, to redact from errors: a call that began before a rotation fails with the old one.
        self._seen: set[str] = set()
        reference = source.api_key_secret_ref
        self._where = f"the entry {reference.key} of the Secret {reference.name}"
        try:
            self.key()
        except NotReadyError as error:
            raise ModelError(Reason.SECRET_MISSING, str(error)) from None

    def key(self) -> str:
        """Read for each call, so that it follows the Secret."""
        key = read_text(self._file)
        if not WORD.fullmatch(key):
            raise NotReadyError(f"There is no key in {self._where}: it is missing, empty, or not one word.")
        self._seen.add(key)
        return key

    @contextmanager
    def call(self) -> Iterator[None]:
        caller = request_usage().caller
        if not caller.has_room(self._by_caller[caller.name], 1, self.running, MAX_RUNNING):
            raise QueueFullError(f"{self.running} requests are running. Try again shortly, or add replicas.")
        self.running += 1
        self._by_caller[caller.name] += 1
        try:
            yield
        finally:
            self.running -= 1
            self._by_caller[caller.name] -= 1

    def failure(self, status: int | None, words: str, retry_after: str | None = None) -> RequestError:
        """A refused key is a 502, since a 401 would send the caller looking at their own."""
        for key in self._seen:
            words = words.replace(key, "[key]")
        provider = self.source.provider.capitalize()
        if status in (401, 403):
            return ProviderError(
                f"{provider} refuses the key in {self._where}: {words[:500]}", code="provider_key_refused"
            )
        what = f"answered {status}" if status else "failed"
        error = BY_STATUS.get(status or 0, ProviderError)(
            f"{provider} {what}: {words[:1000]}", code=f"provider_{status or 'error'}"
        )
        if error.headers and (seconds := re.fullmatch(r"(\d{1,6}(\.\d+)?)s?", retry_after or "")):
            error.headers = {"Retry-After": str(math.ceil(float(seconds[1])))}
        return error
