"""Rate limits that hold over all replicas of the gateway, or of a model.

Each caller belongs to one replica, which the others ask before they admit its request. A replica that gets no
answer goes on alone, with an Nth of the limits.
"""

import asyncio
import hashlib
import itertools
import secrets
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import aiohttp
from pydantic import ValidationError

from modelyard.resources.rate_limits import CallerLimits
from modelyard.resources.schema import Schema
from modelyard_common.callers.allowance import Allowance
from modelyard_common.callers.token_bucket import OverLimitError
from modelyard_common.launch import Peers
from modelyard_common.pod_client import pod_url

LIMITS_PATH = "/modelyard/limits"
ANSWER_SECONDS, SKIP_SECONDS, REPORT_SECONDS, RECALL_SECONDS = 1, 2, 0.5, 0.25


class _Update(Schema):
    """What a replica says of one request."""

    caller: str
    limits: CallerLimits
    id: str
    reserved: int
    # The tokens that it has used since the last update.
    tokens: int = 0
    opens: bool = False
    has_ended: bool = False


class _Message(Schema):
    sender: str
    updates: tuple[_Update, ...] = ()
    # The callers of which a new owner wants to know what they have used.
    asks_about: tuple[str, ...] = ()


class _Answer(Schema):
    responder: str
    # By caller: the requests and tokens that it has used.
    used: dict[str, tuple[float, float]]
    refusal: tuple[str, str, int] | None = None


@dataclass(eq=False)
class Permit:
    """One admitted request. Tokens may still be counted after its end."""

    caller: str
    allowance: Allowance
    id: str
    # Called when the caller's owner should hear of a change. With True, that must not wait.
    changed: Callable[["Permit", bool], None]
    reserved: int = 0
    weight: int = 1
    untold_tokens: int = 0
    has_ended: bool = False

    def reserve(self, tokens: int) -> None:
        """Changes the reserved tokens by this many, so that a burst cannot overrun the limit."""
        if tokens and not self.has_ended:
            self.reserved = max(0, self.reserved + tokens)
            self.allowance.hold(self.id, self.reserved)
            self.changed(self, tokens > 0)

    def count(self, tokens: int) -> None:
        self.allowance.tokens.used += tokens * self.weight
        self.untold_tokens += tokens
        self.reserve(-min(tokens, self.reserved))
        self.changed(self, self.has_ended)

    def end(self) -> None:
        if not self.has_ended:
            self.has_ended, self.reserved = True, 0
            self.allowance.release(self.id)
            self.changed(self, True)

    def update(self, **more: object) -> _Update:
        tokens, self.untold_tokens = self.untold_tokens, 0
        fields = {"reserved": self.reserved, "tokens": tokens, "has_ended": self.has_ended, **more}
        return _Update.model_validate(
            {"caller": self.caller, "limits": self.allowance.limits, "id": self.id, **fields}
        )


class Limiter:
    def __init__(self, peers: Callable[[], Peers], session: Callable[[], aiohttp.ClientSession]) -> None:
        self._peers, self._session = peers, session
        self._name, self._numbers = secrets.token_hex(8), itertools.count()
        self._allowances = defaultdict[str, Allowance](Allowance)
        # This replica learns its own address when it finds that it has asked itself.
        self._own_address: str | None = None
        self._skipped_until: dict[str, float] = {}
        # By caller: the ready replicas at the time when this one asked them about it, and that asking.
        self._recalled: dict[str, tuple[tuple[str, ...], asyncio.Task[None]]] = {}
        # The requests of which an owner is still to hear.
        self._reported: set[Permit] = set()
        self._is_urgent = asyncio.Event()
        self._reporting: asyncio.Task[None] | None = None

    def _owner(self, caller: str) -> str | None:
        """The address of the caller's replica, by rendezvous hashing. None if it is this one."""
        peers = self._peers()
        if len(peers.addresses) < 2:
            return None
        owner = max(
            peers.ready, key=lambda one: hashlib.sha256(f"{caller} {one}".encode()).digest(), default=None
        )
        return None if owner == self._own_address else owner

    async def _send(self, owner: str, message: _Message) -> _Answer | None:
        if time.monotonic() < self._skipped_until.get(owner, 0):
            return None
        url = pod_url(owner, self._peers().port, LIMITS_PATH)
        try:
            async with (
                asyncio.timeout(ANSWER_SECONDS),
                self._session().post(url, data=message.model_dump_json(), raise_for_status=True) as response,
            ):
                answer = _Answer.model_validate_json(await response.read(), extra="ignore")
        except (aiohttp.ClientError, TimeoutError, ValidationError):
            skipped = self._skipped_until.items()
            self._skipped_until = {one: until for one, until in skipped if until > time.monotonic()}
            self._skipped_until[owner] = time.monotonic() + SKIP_SECONDS
            return None
        if answer.responder == self._name:
            self._own_address = owner
            return None
        return answer

    async def _ask(self, owner: str, updates: list[_Update]) -> _Answer | None:
        if answer := await self._send(owner, _Message(sender=self._name, updates=tuple(updates))):
            for caller, used in answer.used.items():
                allowance = self._allowances[caller]
                allowance.requests.used, allowance.tokens.used = used
        return answer

    async def _ask_all(self, caller: str) -> None:
        allowance, message = self._allowances[caller], _Message(sender=self._name, asks_about=(caller,))

        async def ask(address: str) -> None:
            if (answer := await self._send(address, message)) and (used := answer.used.get(caller)):
                for bucket, amount in zip((allowance.requests, allowance.tokens), used, strict=True):
                    bucket.used = max(bucket.used, amount)

        with suppress(TimeoutError):
            async with asyncio.timeout(RECALL_SECONDS):
                await asyncio.gather(*map(ask, set(self._peers().addresses) - {self._own_address or ""}))

    async def _recall(self, caller: str) -> None:
        """Learns what a caller has used, if the replicas have changed since this one last decided for it."""
        if len((peers := self._peers()).addresses) < 2:
            return
        if caller not in self._recalled or self._recalled[caller][0] != peers.ready:
            self._recalled[caller] = peers.ready, asyncio.create_task(self._ask_all(caller))
        await asyncio.shield(self._recalled[caller][1])

    def allowance(self, caller: str) -> Allowance:
        return self._allowances[caller]

    async def admit(self, caller: str, limits: CallerLimits, reserved: int = 0) -> Permit:
        """Opens a request, or raises OverLimitError."""
        (allowance := self._allowances[caller]).configure(limits)
        permit = Permit(caller, allowance, f"{self._name}-{next(self._numbers)}", self._note_change, reserved)
        if owner := self._owner(caller):
            try:
                answer = await self._ask(owner, [permit.update(opens=True)])
            except asyncio.CancelledError:
                permit.end()
                raise
            if answer and answer.refusal:
                raise OverLimitError(*answer.refusal)
            if answer:
                allowance.hold(permit.id, reserved)
                self._note_change(permit, False)
                return permit
        if self._owner(caller):
            permit.weight = len(self._peers().ready)
        else:
            await self._recall(caller)
        await allowance.admit(permit.id, reserved, weight=permit.weight)
        self._note_change(permit, False)
        return permit

    def _note_change(self, permit: Permit, is_urgent: bool) -> None:
        if len(self._peers().addresses) < 2 and permit not in self._reported:
            permit.untold_tokens = 0
            return
        self._reported.add(permit)
        if is_urgent:
            self._is_urgent.set()
        if not self._reporting or self._reporting.done():
            self._reporting = asyncio.create_task(self._report())

    async def _report(self) -> None:
        """Tells the owners of ended requests at once, and of all open ones from time to time."""
        all_told_at = time.monotonic()
        while self._reported:
            with suppress(TimeoutError):
                async with asyncio.timeout(REPORT_SECONDS):
                    await self._is_urgent.wait()
            self._is_urgent.clear()
            if tells_all := time.monotonic() >= all_told_at + REPORT_SECONDS:
                all_told_at = time.monotonic()
            due = [one for one in self._reported if tells_all or one.has_ended or one.reserved]
            self._reported -= {one for one in due if one.has_ended}
            owners, by_owner = (
                {one: self._owner(one) for one in {one.caller for one in due}},
                defaultdict(list),
            )
            for permit in due:
                if owner := owners[permit.caller]:
                    by_owner[owner].append(permit.update())
                permit.untold_tokens = 0
            await asyncio.gather(*(self._ask(owner, updates) for owner, updates in by_owner.items()))

    async def _apply(self, update: _Update) -> None:
        (allowance := self._allowances[update.caller]).configure(update.limits)
        allowance.tokens.used += update.tokens
        if update.opens:
            await self._recall(update.caller)
            await allowance.admit(update.id, update.reserved, is_remote=True)
        elif update.has_ended:
            allowance.release(update.id)
        else:
            allowance.hold(update.id, update.reserved, is_remote=True)

    def is_peer(self, address: str) -> bool:
        return address in self._peers().addresses

    async def answer(self, content: bytes) -> str:
        """Answers a POST to LIMITS_PATH. Check `is_peer` first."""
        message, refusal = _Message.model_validate_json(content, extra="ignore"), None
        updates = () if message.sender == self._name else message.updates
        for update in updates:
            try:
                await self._apply(update)
            except OverLimitError as error:
                refusal = str(error), error.limit, error.seconds
        callers = {*message.asks_about, *(one.caller for one in updates)} & self._allowances.keys()
        allowances = {one: self._allowances[one] for one in callers}
        used = {caller: (one.requests.used, one.tokens.used) for caller, one in allowances.items()}
        return _Answer(responder=self._name, used=used, refusal=refusal).model_dump_json()
