"""Forwards a request to a pod. If the pod does not answer, tries another, and then a route's next model."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from http import HTTPStatus
from urllib.parse import unquote

import aiohttp
from aiohttp import web
from multidict import CIMultiDict
from yarl import URL

from modelyard.wire import base
from modelyard.wire.base import INFO_PATHS, PROBE_PATHS
from modelyard_common.callers.metering import METER_HEADER
from modelyard_common.resuming import JOURNAL_MARK, RESUME_HEADER, Position
from modelyard_common.signing import Signer, pod_audience
from modelyard_common.tracing import TRACER
from modelyard_gateway import metrics
from modelyard_gateway.access import RefusedError
from modelyard_gateway.balancing import choose
from modelyard_gateway.bodies import MAX_BUFFERED_BYTES, Body, BodyBuffer
from modelyard_gateway.callers.accounts import Accounts, lacks_price
from modelyard_gateway.clients import Client
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.exchange import CLIENT_GONE, Exchange
from modelyard_gateway.holding import RequestHolder
from modelyard_gateway.keys import KnownKeys
from modelyard_gateway.relaying import FAULTS, HOP_BY_HOP, Answer, Resumable, record, relay, without
from modelyard_gateway.replicas import Replica
from modelyard_gateway.resuming import MAX_KEPT_BYTES, KeptStream
from modelyard_gateway.shares import Owner, Shares
from modelyard_gateway.sleeping_info import sleeping_info
from modelyard_gateway.splitting import Destination
from modelyard_gateway.tallies import TargetTallies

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
# The statuses after which a route tries its next model: faults, overload, and unsupported features.
PASSED_ON = FAULTS | {429, 501}
FOR_STRANGERS = "The model cannot answer this request. Only a key that it has accepted is told why."

# Gives the models to try for a request, in order.
Find = Callable[[Body], Awaitable[Sequence[Destination]]]


def _path_of(target: str) -> str:
    return unquote(target.partition("?")[0])


@dataclass(frozen=True)
class _Call:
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
        return _path_of(self.target)

    def content_for(self, to: Destination) -> bytes:
        return self.body.for_pod(to.model, to.adapter) if to.names_model else self.body.content

    @property
    def is_probe(self) -> bool:
        return self.body.is_probe

    @property
    def is_info(self) -> bool:
        return self.request.method == "GET" and self.path in INFO_PATHS


@contextmanager
def _counted(replica: Replica) -> Iterator[None]:
    replica.in_flight += 1
    try:
        yield
    finally:
        replica.in_flight -= 1


def _check_key(call: _Call, to: Destination) -> None:
    if not (to.model.secret or to.model.requires_caller):
        return
    # A custom image may expose its callers' usage on /metrics.
    if call.path == "/metrics":
        raise GatewayError(404, f"The metrics of {to.model.name} are not served here, since it has keys.")
    if not (call.client.keys or call.is_probe):
        message = f"Send one of the keys of {to.model.name} in the header Authorization: Bearer KEY."
        raise GatewayError(401, message, code="invalid_api_key")


def _check_resumable(to: Destination, kept: KeptStream, lost: Replica) -> None:
    if not kept.may_resume(lost):
        cause = "The reply has met too many crashes to be resumed, or is too large."
        raise GatewayError(502, f"A pod of {to.model.name} was lost. {cause}")


def _headers(call: _Call, to: Destination) -> CIMultiDict[str]:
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


class Forwarder:
    def __init__(
        self,
        session: aiohttp.ClientSession,
        holder: RequestHolder,
        keys: KnownKeys,
        accounts: Accounts,
        signer: Signer,
        tallies: TargetTallies,
        hold_seconds: float,
    ) -> None:
        self._session, self._holder, self._keys, self._hold_seconds = session, holder, keys, hold_seconds
        self._accounts, self._signer, self._buffers = accounts, signer, Shares(MAX_BUFFERED_BYTES)
        self._tallies, self._kept = tallies, Shares(MAX_KEPT_BYTES)
        self._settling: set[asyncio.Task[None]] = set()

    async def settled(self) -> None:
        """Waits until every request that has ended is charged."""
        await asyncio.gather(*self._settling)

    async def _replicas(self, call: _Call, to: Destination, has_fallback: bool) -> list[Replica]:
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
        self, call: _Call, to: Destination, replica: Replica, stack: ExitStack, kept: KeptStream | None = None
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

    async def _open(self, call: _Call, to: Destination, stack: ExitStack, *, has_fallback: bool) -> Answer:
        """Sends the request to one of the model's pods, and retries until a response's first byte arrives."""
        failed, attempts = set[Replica](), 0
        while attempts < MAX_ATTEMPTS:
            replicas = await self._replicas(call, to, has_fallback)
            replica = choose([one for one in replicas if one not in failed] or replicas, call.body.prefix)
            with ExitStack() as attempt:
                try:
                    answer = await self._send(call, to, replica, attempt)
                except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
                    replica.skip_until = time.monotonic() + SKIP_SECONDS
                    attempts += time.monotonic() > call.deadline
                except (aiohttp.ClientError, TimeoutError):
                    failed.add(replica)
                    attempts += 1
                else:
                    failed.add(replica)
                    # One pod may lack an adapter that the others have.
                    is_lacking = to.adapter and answer.status == HTTPStatus.SERVICE_UNAVAILABLE
                    if not is_lacking or failed.issuperset(replicas):
                        stack.push(attempt.pop_all())
                        return answer
            call.exchange.drop_try()
            metrics.RETRIES.labels(to.model.namespace, to.model.name).inc()
        raise GatewayError(
            502, f"{MAX_ATTEMPTS} tries to reach a pod of {to.model.name} ended with no answer."
        )

    async def _resume_on(
        self, call: _Call, to: Destination, replica: Replica, stack: ExitStack, kept: KeptStream
    ) -> Answer | None:
        """None if the pod gave no answer."""
        try:
            return await self._send(call, to, replica, stack, kept)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            replica.skip_until = time.monotonic() + SKIP_SECONDS
        except (aiohttp.ClientError, TimeoutError):
            _check_resumable(to, kept, replica)
        return None

    async def _resume(
        self, call: _Call, to: Destination, stack: ExitStack, kept: KeptStream, lost: Replica
    ) -> Answer:
        """Finds a pod for the rest of a stream. It also waits for a model whose only pod has crashed."""
        call, tried = replace(call, deadline=time.monotonic() + self._hold_seconds), {lost}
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
            if refusing and refusing.issuperset(one for one in replicas if one != lost):
                raise GatewayError(
                    502, f"A pod of {to.model.name} was lost, and another could not resume the reply."
                )
            if untried := [one for one in replicas if one not in tried | refusing]:
                tried.add(replica := choose(untried, call.body.prefix))
                answer = await self._resume_on(call, to, replica, stack, kept)
                if answer and answer.response.status == HTTPStatus.OK:
                    metrics.RESUMED.labels(to.model.namespace, to.model.name).inc()
                    return answer
                if answer and answer.response.status not in BUSY:
                    refusing.add(replica)
            else:
                tried.clear()
                await asyncio.sleep(RESUME_SECONDS)
        raise GatewayError(
            503, f"A pod of {to.model.name} was lost, and no other was ready to resume the reply."
        )

    def _is_waiting(self, call: _Call) -> bool:
        """Whether the stream needs signs of life. A key that may be made up gets no 200 ahead of its 401."""
        exchange, to = call.exchange, call.exchange.to
        if exchange.is_answered or not to:
            return exchange.is_between_records
        has_begun = exchange.stream.response is not None
        is_waking = exchange.is_held or self._holder.is_on_standby(to)
        return has_begun or (is_waking and not self._has_unknown_key(call.client, to))

    def _has_unknown_key(self, client: Client, to: Destination) -> bool:
        return self._keys.caller(to.model, client) is None

    def _record_error(self, client: Client, to: Destination, error: GatewayError) -> None:
        """Counts the error against the target, unless the key is unverified: such a key preempts no model."""
        if not self._has_unknown_key(client, to):
            record(to, error.status)

    def _is_stranger(self, client: Client, to: Destination) -> bool:
        """Whether the client is external and has no verified key, and so must not learn a route's targets."""
        return client.is_external and self._has_unknown_key(client, to)

    async def _try(
        self, call: _Call, to: Destination, later: Sequence[Destination], stack: ExitStack
    ) -> Answer | None:
        """Tries one destination. Returns None to fall back, but never for a caller's own rate limit."""
        has_fallback = any(map(self._holder.may_answer, later))
        with ExitStack() as attempt:
            try:
                answer = await self._open(call, to, attempt, has_fallback=has_fallback)
            except GatewayError as error:
                self._record_error(call.client, to, error)
            else:
                # Bulk work waits for room. It would otherwise spill onto a fallback, which may be paid for.
                must_wait = call.body.is_flex and answer.status == HTTPStatus.TOO_MANY_REQUESTS
                if answer.status not in PASSED_ON or answer.is_over_limit or must_wait:
                    stack.push(attempt.pop_all())
                    return answer
                record(to, answer.status)
        call.exchange.note_fallback()
        metrics.FALLBACKS.labels(to.model.namespace, to.model.name).inc()
        return None

    async def _info_without_waking(self, call: _Call, to: Destination) -> web.Response | None:
        """Answers an info request for a sleeping model, so that a polling dashboard does not wake it."""
        can_wake = to.model.wake_port and to.model.without_pod != "Refuse"
        is_asleep = call.is_info and can_wake and not self._holder.ready_replicas(to)
        if is_asleep and await self._keys.is_good(to.model, call.client):
            return web.json_response(sleeping_info(to.model, call.path))
        return None

    async def _admit(self, call: _Call, to: Destination) -> None:
        """Holds a ModelCaller to its budget and limits. A request counts once, whatever models it tries."""
        exchange, identity = call.exchange, to.identity
        if not identity or call.is_probe or call.is_info:
            return
        self._accounts.check_budget(identity.caller, to.billed_name, to.price)
        if call.request.method != "POST":
            return
        if not exchange.charge or exchange.charge.identity.caller.uid != identity.caller.uid:
            if exchange.charge:
                exchange.charge.end()
            exchange.charge = await self._accounts.open(
                identity, len(call.body.content), to.model.context_length
            )
        exchange.charge.model, exchange.charge.price = to.billed_name, to.price

    async def forward(
        self, request: web.Request, client: Client, namespace: str, target: str, find: Find
    ) -> web.StreamResponse:
        """`target` is the path and query for the pod. The body counts toward `namespace` while it is read."""
        exchange, buffer = (
            Exchange(request, self._tallies),
            BodyBuffer(self._buffers, (namespace, "", client.address)),
        )
        is_probe = request.method in ("GET", "HEAD") and _path_of(target) in PROBE_PATHS
        with TRACER.span(request.method, "SERVER", request.headers) as span:
            try:
                body = await buffer.read(request, is_probe=is_probe)
                call = _Call(exchange, client, target, body, time.monotonic() + self._hold_seconds)
                if body.wants_stream:
                    exchange.stream.keep_alive(partial(self._is_waiting, call))
                response = await self._answer(call, buffer, await find(body))
            except RefusedError as refused:
                exchange.to, exchange.status, response = (
                    refused.to,
                    refused.error.status,
                    refused.error.response(request),
                )
            except GatewayError as error:
                response = await exchange.stream.with_error(self._refuse(exchange, client, error))
            except (aiohttp.ClientError, ConnectionError):
                response = web.Response(status=CLIENT_GONE)
            finally:
                exchange.stream.close()
                buffer.release()
                self._end(exchange, is_probe=is_probe)
            span.describe({"http.request.method": request.method})
            span.set_status(response.status)
            return response

    def _refuse(self, exchange: Exchange, client: Client, error: GatewayError) -> web.Response:
        exchange.status, exchange.headers = error.status, error.headers
        if to := exchange.to:
            self._record_error(client, to, error)
            if self._is_stranger(client, to) and error.status != HTTPStatus.UNAUTHORIZED:
                error = GatewayError(error.status, FOR_STRANGERS)
        return error.response(exchange.request)

    def _end(self, exchange: Exchange, *, is_probe: bool) -> None:
        if to := exchange.to:
            route = to.route.name if to.route else ""
            metrics.REQUESTS.labels(
                to.model.namespace, to.model.name, to.adapter, route, exchange.status
            ).inc()
        if not is_probe:
            self._settling.add(task := exchange.end())
            task.add_done_callback(self._settling.remove)

    def _owner(self, call: _Call, to: Destination) -> Owner:
        return to.model.namespace, to.model.name, self._keys.caller(to.model, call.client)

    async def _answer(
        self, call: _Call, buffer: BodyBuffer, ordered: Sequence[Destination]
    ) -> web.StreamResponse:
        exchange = call.exchange
        priced = (
            one for one in ordered[1:] if not (one.identity and lacks_price(one.identity.caller, one.price))
        )
        ordered = [ordered[0], *priced]
        if call.is_probe or call.is_info:
            # Outlier detection ignores these requests, since a sleeping target fails its probes.
            ordered = [replace(one, record=lambda _: None) for one in ordered]
        with ExitStack() as stack, ExitStack() as keeping:
            for tried, to in enumerate(ordered, 1):
                exchange.to = to
                if to.identity:
                    call = replace(call, client=replace(call.client, caller=to.identity.caller.uid))
                _check_key(call, to)
                await self._admit(call, to)
                buffer.pass_to(self._owner(call, to))
                if (info := await self._info_without_waking(call, to)) is not None:
                    exchange.status = info.status
                    return info
                if tried == len(ordered):
                    answer = await self._open(call, to, stack, has_fallback=False)
                elif found := await self._try(call, to, ordered[tried:], stack):
                    answer = found
                    break
            resumable = None
            if call.body.wants_stream and answer.first.startswith(JOURNAL_MARK):
                kept = KeptStream(self._kept, self._owner(call, to), call.path, call.content_for(to))
                keeping.callback(kept.release)
                resumable = Resumable(kept, partial(self._resume, call, to, stack, kept))
            call.body.content = b""
            buffer.release()
            return await relay(
                exchange,
                answer,
                replace(to, target=None) if self._is_stranger(call.client, to) else to,
                resumable,
            )
