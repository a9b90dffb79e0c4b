"""Holds a provider's API key, caps the calls in flight, and maps the provider's errors to ours."""

import math
import re
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import HostedSource
from modelyard_common.launch import RESTART_ADVICE
from modelyard_serving.admission.capacity import Capacity
from modelyard_serving.errors import (
    BadRequestError,
    NotReadyError,
    ProviderError,
    QueueFullError,
    RequestError,
    TooLargeError,
)
from modelyard_serving.secret_files import WORD, read_text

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
        self.places = Capacity(MAX_RUNNING, "{used} requests are running.")
        # Every key so far, to redact from errors: a call that began before a rotation fails with the old one.
        self._seen: set[str] = set()
        reference = source.api_key_secret_ref
        self._where = f"the entry {reference.key} of the Secret {reference.name}"
        try:
            self.key()
        except NotReadyError as error:
            raise ModelError(Reason.SECRET_MISSING, f"{error} {RESTART_ADVICE}") from None

    def key(self) -> str:
        """Reads the key for each call, so that a rotation of the Secret takes effect."""
        key = read_text(self._file)
        if not WORD.fullmatch(key):
            raise NotReadyError(f"There is no key in {self._where}: it is missing, empty, or not one word.")
        self._seen.add(key)
        return key

    def failure(self, status: int | None, words: str, retry_after: str | None = None) -> RequestError:
        """Maps a provider's error. A refused key is a 502, since a 401 would blame the caller's own key."""
        for key in self._seen:
            words = words.replace(key, "[key]")
        provider = "The provider" if self.source.provider == "openai" else self.source.provider.capitalize()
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
