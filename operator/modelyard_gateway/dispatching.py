"""Sends a request to one of a model's pods, and to another if that does not answer or is lost."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from http import HTTPStatus
from urllib.parse import unquote

import aiohttp
from aiohttp import web
from multidict import CIMultiDict
from yarl import URL

from modelyard.wire import base
from modelyard.wire.base import INFO_PATHS, PROBE_PATHS
from modelyard_common.callers.metering import METER_HEADER
from modelyard_common.resuming import RESUME_HEADER, Position
from modelyard_common.signing import Signer, pod_audience
from modelyard_common.tracing import TRACER
from modelyard_gateway import metrics
from modelyard_gateway.balancing import choose
from modelyard_gateway.bodies import Body
from modelyard_gateway.clients import Client
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.exchange import Exchange
from modelyard_gateway.holding import RequestHolder
from modelyard_gateway.keys import KnownKeys
from modelyard_gateway.relaying import HOP_BY_HOP, Answer, without
from modelyard_gateway.replicas import Replica
from modelyard_gateway.resuming import KeptStream
from modelyard_gateway.splitting import Destination

# Kept low, since the request itself may be what crashes the pods.
MAX_ATTEMPTS = 3
POD_TIMEOUT = aiohttp.ClientTimeout(None, sock_connect=3)
SKIP_SECONDS = 2
# After these, a stream that is to be resumed tries again, with a pause once it has tried every pod.
BUSY, RESUME_SECONDS = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE), 1
NOT_TO_PODS = HOP_BY_HOP | {"host", "content-length", "expect"}
# Only the gateway may send a header that begins so.
OWN_HEADERS = "x-modelyard-"
KEY_HEADERS = {"authorization", base.KEY_HEADER.lower()}


def path_of(target: str) -> str:
    return unquote(target.partition("?")[0])


@dataclass(frozen=True)
class Call:
    exchange: Exchange
    client: Client
    # The path and query for the pod, as they are on the wire.
    target: str
    body: Body
    # When holding the request must end. The deadline covers all of its destinations together.
    deadline: float

    @property
    def request(self) -> web.Request:
        return self.exchange.request

    @property
    def path(self) -> str:
        return path_of(self.target)

    def content_for(self, to: Destination) -> bytes:
        return self.body.for_pod(to.model, to.adapter) if to.names_model else self.body.content

    @property
    def is_probe(self) -> bool:
        return self.body.is_probe

    @property
    def is_info(self) -> bool:
        return self.request.method == "GET" and self.path in INFO_PATHS


@dataclass(frozen=True)
class _NoAnswer:
    replica: Replica
    # Whether the pod got the request, which may then be what has crashed it.
    was_reached: bool


@contextmanager
def _counted(replica: Replica) -> Iterator[None]:
    replica.in_flight += 1
    try:
        yield
    finally:
        replica.in_flight -= 1


def _check_resumable(to: Destination, kept: KeptStream, lost: Replica) -> None:
    if not kept.may_resume(lost):
        cause = "The reply has met too many crashes to be resumed, or is too large."
        raise GatewayError(502, f"A pod of {to.model.name} was lost. {cause}")


def _headers(call: Call, to: Destination) -> CIMultiDict[str]:
    given = call.request.headers
    forged = {name for name in map(str.lower, given) if name.startswith(OWN_HEADERS)}
    headers = without(given, NOT_TO_PODS | forged | (KEY_HEADERS if to.hides_keys else set()))
    headers[base.MODEL_HEADER] = to.model.name
    if to.route:
        headers[base.ROUTE_HEADER] = to.route.name
    if to.adapter:
        headers[base.ADAPTER_HEADER] = to.adapter
    if to.identity and to.model.requires_caller:
        headers[base.CALLER_HEADER] = to.identity.caller.name
        headers[base.PRIORITY_HEADER] = str(to.identity.caller.spec.priority)
    return headers


class Dispatcher:
    def __init__(
        self,
        session: aiohttp.ClientSession,
        holder: RequestHolder,
        keys: KnownKeys,
        signer: Signer,
        hold_seconds: float,
    ) -> None:
        self._session, self._holder, self._keys, self._signer = session, holder, keys, signer
        self.hold_seconds = hold_seconds

    async def _replicas(self, call: Call, to: Destination, has_fallback: bool) -> list[Replica]:
        if not call.is_probe:
            size, began = len(call.body.content), time.monotonic()
            call.exchange.is_held = True
            try:
                return await self._holder.replicas(
                    to, call.client, size, call.deadline, has_fallback=has_fallback
                )
            finally:
                call.exchange.is_held = False
                call.exchange.held_seconds += time.monotonic() - began
        if not (replicas := self._holder.ready_replicas(to)):
            raise self._holder.unavailable(to, call.client, "has no ready pod")
        return replicas

    async def _send(
        self,
        call: Call,
        to: Destination,
        replica: Replica,
        stack: ExitStack,
        *,
        has_others: bool,
        kept: KeptStream | None = None,
    ) -> Answer:
        """Sends the request to one replica, and waits for the response's first byte."""
        model, headers = to.model, _headers(call, to)
        if model.requires_caller:
            headers[base.SENDER_HEADER] = self._signer.proof(
                pod_audience(model.namespace, replica.origin.host or "")
            )
        if call.request.method == "POST":
            call.exchange.count_with(reading := replica.meter.start(self._session))
            headers[METER_HEADER] = reading.label
        if len(self._holder.ready_replicas(to)) > 1:
            headers[base.IF_AWAKE_HEADER] = "now" if has_others else base.SOON
        if call.body.wants_stream:
            headers[RESUME_HEADER] = str(kept.position if kept else Position())
        stack.enter_context(_counted(replica))
        span = stack.enter_context(TRACER.span("forwarded", "CLIENT"))
        route = to.route.name if to.route else None
        span.describe(
            {
                "k8s.namespace.name": model.namespace,
                "modelyard.deployment": model.name,
                "modelyard.adapter": to.adapter or None,
                "modelyard.route": route,
            }
        )
        span.inject(headers)
        url = URL(f"{replica.origin}{call.target}", encoded=True)
        content = kept.content if kept else call.content_for(to)
        async with replica.unless_lost(has_begun=False):
            response = await self._session.request(
                call.request.method, url, headers=headers, data=content or None, allow_redirects=False
            )
            # Closing the connection of an unfinished response cancels the work in the pod.
            stack.callback(response.close)
            span.set_status(response.status)
            # A pod checks the key on info requests and POSTs, but not on probes or web pages.
            is_checked = call.is_info or (call.request.method == "POST" and call.path not in PROBE_PATHS)
            if response.status == HTTPStatus.UNAUTHORIZED or (
                is_checked and response.status == HTTPStatus.OK
            ):
                self._keys.note(model, call.client, is_accepted=response.ok)
            return Answer(response, await response.content.readany(), replica)

    async def _try(
        self,
        call: Call,
        to: Destination,
        among: Sequence[Replica],
        stack: ExitStack,
        kept: KeptStream | None = None,
    ) -> Answer | _NoAnswer:
        """Sends the request to one of these pods. Those on standby pass it on, and the last waits briefly."""
        replica = choose(among, call.body.prefix)
        others = [one for one in among if one != replica]
        with ExitStack() as attempt:
            try:
                answer = await self._send(call, to, replica, attempt, has_others=bool(others), kept=kept)
            except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
                replica.skip_until = time.monotonic() + SKIP_SECONDS
                return _NoAnswer(replica, was_reached=False)
            except (aiohttp.ClientError, TimeoutError):
                return _NoAnswer(replica, was_reached=True)
            if not (others and answer.is_on_standby):
                stack.push(attempt.pop_all())
                return answer
        if not kept:
            call.exchange.drop_try()
        return await self._try(call, to, others, stack, kept)

    async def open(self, call: Call, to: Destination, stack: ExitStack, *, has_fallback: bool) -> Answer:
        """Sends the request to one of the model's pods, and retries until a response's first byte arrives."""
        failed, lost, attempts = set[Replica](), list[Replica](), 0
        while attempts < MAX_ATTEMPTS:
            replicas = await self._replicas(call, to, has_fallback)
            with ExitStack() as attempt:
                answer = await self._try(
                    call, to, [one for one in replicas if one not in failed] or replicas, attempt
                )
                if isinstance(answer, Answer) and answer.is_on_standby:
                    if time.monotonic() > call.deadline:
                        raise self._holder.unavailable(to, call.client, "got no room to wake")
                    call.exchange.drop_try()
                    continue
                if isinstance(answer, Answer):
                    failed.add(answer.replica)
                    # One pod may lack an adapter that the others have, or be ready with a dead engine.
                    if answer.status != HTTPStatus.SERVICE_UNAVAILABLE or failed.issuperset(replicas):
                        stack.push(attempt.pop_all())
                        return replace(answer, lost=tuple(lost))
                elif answer.was_reached:
                    lost.append(answer.replica)
                    failed.add(answer.replica)
                    attempts += 1
                else:
                    attempts += time.monotonic() > call.deadline
            call.exchange.drop_try()
            metrics.RETRIES.labels(to.model.namespace, to.model.name).inc()
        raise GatewayError(
            502, f"{MAX_ATTEMPTS} tries to reach a pod of {to.model.name} ended with no answer."
        )

    async def resume(
        self, call: Call, to: Destination, stack: ExitStack, kept: KeptStream, lost: Replica
    ) -> Answer:
        """Finds a pod for the rest of a stream. It also waits for a model whose only pod has crashed."""
        call, tried = replace(call, deadline=time.monotonic() + self.hold_seconds), {lost}
        _check_resumable(to, kept, lost)
        # While an adapter is being replaced, only some pods have the stream's weights.
        refusing = set[Replica]()
        while time.monotonic() < call.deadline and not self._holder.is_paused(to):
            stack.close()
            try:
                replicas = await self._replicas(call, to, False)
            except GatewayError as error:
                if error.status not in BUSY:
                    raise
                replicas = []
            if refusing and replicas and refusing.issuperset(one for one in replicas if one != lost):
                raise GatewayError(
                    502, f"A pod of {to.model.name} was lost, and another could not resume the reply."
                )
            if not (untried := [one for one in replicas if one not in tried | refusing]):
                tried.clear()
                await asyncio.sleep(RESUME_SECONDS)
                continue
            answer = await self._try(call, to, untried, stack, kept)
            tried.add(answer.replica)
            if isinstance(answer, _NoAnswer):
                if answer.was_reached:
                    _check_resumable(to, kept, answer.replica)
            elif answer.response.status == HTTPStatus.OK:
                metrics.RESUMED.labels(to.model.namespace, to.model.name).inc()
                return answer
            elif answer.response.status not in BUSY and not answer.is_on_standby:
                refusing.add(answer.replica)
        raise GatewayError(
            503, f"A pod of {to.model.name} was lost, and no other was ready to resume the reply."
        )
