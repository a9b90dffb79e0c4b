"""Leader election with a Lease, so that only one replica works at a time.

The Kubernetes client's election neither releases the Lease on shutdown nor times out a hung renewal.
kopf's peering needs a CRD of its own, and its new leader does not wait for the old one to stop.
"""

import asyncio
import logging
import time
from datetime import UTC, datetime

from modelyard.resources.schema import Json
from modelyard_operator.api import LEASE_REQUEST_SECONDS, Api
from modelyard_operator.settings import Lease

logger = logging.getLogger(__name__)

# As shares of the Lease's duration. A leader that cannot renew has stopped well before another can begin.
RENEW_WITHIN, RENEW_EVERY = 2 / 3, 1 / 5
POLL_SECONDS = 1


class LeaseLostError(Exception):
    """The Lease was lost, and another replica may be leading by now."""


class Candidate:
    def __init__(self, api: Api, lease: Lease, identity: str) -> None:
        self._api, self._lease, self._identity = api, lease, identity
        # Expiry is measured on the local clock alone, since machines' clocks differ.
        self._seen: Json | None = None
        self._seen_at = self._renewed_at = 0.0

    async def _try(self, holder: str) -> bool:
        """Writes `holder` if the Lease is free, expired or ours. The resource version settles a race."""
        began = time.monotonic()
        current = await self._api.get_lease(self._lease.namespace, self._lease.name)
        spec = (current or {}).get("spec", {})
        if spec != self._seen:
            self._seen, self._seen_at = spec, time.monotonic()
        is_taken = spec.get("holderIdentity", "") not in ("", self._identity)
        if is_taken and not (holder and time.monotonic() - self._seen_at >= self._lease.seconds):
            return False
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        renewed = {"holderIdentity": holder, "leaseDurationSeconds": self._lease.seconds, "renewTime": now}
        metadata = current["metadata"] if current else {"name": self._lease.name}
        await self._api.put_lease(self._lease.namespace, {"metadata": metadata, "spec": renewed})
        self._renewed_at = began
        return True

    async def _attempt(self, holder: str) -> bool | None:
        """Like `_try`, but returns None if the request fails or times out."""
        try:
            async with asyncio.timeout(LEASE_REQUEST_SECONDS):
                return await self._try(holder)
        except Exception as error:
            logger.warning("The Lease was not written: %r", error)
            return None

    async def win(self) -> None:
        while not await self._attempt(self._identity):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
        logger.info("Leading as %s", self._identity)

    async def hold(self) -> None:
        within, every = RENEW_WITHIN * self._lease.seconds, RENEW_EVERY * self._lease.seconds
        try:
            async with asyncio.timeout(None) as deadline:
                held: bool | None = True
                while held is not False:
                    left = self._renewed_at + within - time.monotonic()
                    deadline.reschedule(asyncio.get_running_loop().time() + left)
                    await asyncio.sleep(every if held else POLL_SECONDS)
                    held = await self._attempt(self._identity)
        except TimeoutError:
            raise LeaseLostError(f"The Lease was not renewed for {within:g} s.") from None
        raise LeaseLostError("Another replica holds the Lease.")

    async def resign(self) -> None:
        await self._attempt("")
