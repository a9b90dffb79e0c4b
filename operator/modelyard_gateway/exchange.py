"""One request from its arrival to its line in the log, with what it is charged."""

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from aiohttp import web

from modelyard.wire.base import FINGERPRINT_HEADER, LIMIT_HEADER
from modelyard_gateway.callers.accounts import Charge
from modelyard_gateway.meters import Reading
from modelyard_gateway.splitting import Destination
from modelyard_gateway.streams import ClientStream
from modelyard_gateway.tallies import TargetTallies

ACCESS_LOG = logging.getLogger("modelyard_gateway.access")
CLIENT_GONE = 499
LONGEST_TEXT = 200


@dataclass
class Exchange:
    request: web.Request
    tallies: TargetTallies
    began: float = field(default_factory=time.monotonic)
    # The destination that is being tried, or that has answered.
    to: Destination | None = None
    charge: Charge | None = None
    # The count of the try that is under way. A try that a pod has failed is dropped, and costs nothing.
    reading: Reading | None = None
    held_seconds: float = 0
    status: int = CLIENT_GONE
    # Whether the client is sent a pod's response, and whether that broke off.
    is_answered: bool = False
    is_cut: bool = False
    headers: Mapping[str, str] = field(default_factory=dict)

    # Whether the client waits for a pod, or for the next record of a stream that can be resumed.
    is_held: bool = False
    is_between_records: bool = False
    stream: ClientStream = field(init=False)

    def __post_init__(self) -> None:
        self.stream = ClientStream(self.request)

    def count_with(self, reading: Reading) -> None:
        """The pod that resumes a stream counts it from its start, so the counts go on from the last ones."""
        if self.is_answered and (before := self.reading):
            reading.take((*before.tokens, before.first_token_ms, before.at_limit), False)
            reading.on_change = self._charge
            before.close()
        self.reading = reading

    def drop_try(self) -> None:
        if self.reading:
            self.reading.close()
        self.reading = None

    def _charge(self) -> None:
        if self.charge and self.reading:
            is_served = self.is_cut or self.status < 300 or self.status == CLIENT_GONE
            self.charge.raise_to(int(is_served), self.reading.tokens)

    def answered(self, status: int) -> None:
        """From here on, tokens are charged as the pod counts them."""
        self.status, self.is_answered = status, True
        if self.reading:
            self.reading.on_change = self._charge
        self._charge()

    def _outcome(self) -> str:
        if self.status == CLIENT_GONE:
            return "client_left"
        if self.is_cut:
            return "cut"
        if limit := self.headers.get(LIMIT_HEADER):
            return "over_budget" if limit == "budget" else "over_limit"
        return "answered" if self.status < 400 else "refused" if self.status < 500 else "failed"

    def _log(self, seconds: float) -> None:
        to, headers = self.to, self.request.headers
        identity, (prompt, cached, completion) = (
            to and to.identity,
            self.reading.tokens if self.reading else (0, 0, 0),
        )
        line = {
            "id": self.headers.get("x-request-id"),
            "method": self.request.method,
            "path": self.request.rel_url.raw_path[:LONGEST_TEXT],
            "namespace": to and to.model.namespace,
            "caller": identity and identity.caller.name,
            "key": identity and identity.key,
            "subject": identity and identity.subject,
            "route": to and to.route and to.route.name,
            "model": to and to.model.name,
            "adapter": (to and to.adapter) or None,
            "source": self.request.remote,
            "forwarded_for": headers.get("X-Forwarded-For", "")[:LONGEST_TEXT] or None,
            "prompt_tokens": prompt,
            "cached_tokens": cached,
            "completion_tokens": completion,
            "held_seconds": round(self.held_seconds, 3),
            "seconds": round(seconds, 4),
            "status": self.status,
            "outcome": self._outcome(),
        }
        ACCESS_LOG.info("request", extra=line)

    def note_fallback(self) -> None:
        self.drop_try()
        if self.to and self.request.method == "POST":
            self.tallies.of(self.to).add(has_failed=True)

    def _tally(self) -> None:
        """Counts the request for its route's target, unless the gateway itself has refused the caller."""
        outcome, reading = self._outcome(), self.reading
        if self.to and self.request.method == "POST" and (self.is_answered or outcome == "failed"):
            self.tallies.of(self.to, self.headers.get(FINGERPRINT_HEADER)).add(
                has_failed=outcome in ("cut", "failed"),
                first_token_ms=reading.first_token_ms if reading else 0,
                is_at_limit=bool(reading and reading.at_limit),
            )

    async def _settle(self, seconds: float) -> None:
        if self.reading:
            await self.reading.finish()
        self._charge()
        self._tally()
        self._log(seconds)
        # The reading refers back to this, and collections of cycles are rare.
        self.reading = None

    def end(self) -> asyncio.Task[None]:
        """Frees the request's place at once. The task charges and logs it when the pod has counted."""
        if self.charge:
            self.charge.end()
        if not (self.is_answered or self.status == CLIENT_GONE):
            self.drop_try()
        return asyncio.create_task(self._settle(time.monotonic() - self.began))
