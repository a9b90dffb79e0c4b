"""Admits a request, has a model answer it, and falls back to a route's next model."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from http import HTTPStatus

import aiohttp
from aiohttp import web

from modelyard.wire.base import PROBE_PATHS
from modelyard_common.resuming import JOURNAL_MARK
from modelyard_common.tracing import TRACER
from modelyard_gateway import metrics
from modelyard_gateway.access import RefusedError
from modelyard_gateway.bodies import MAX_BUFFERED_BYTES, Body, BodyBuffer
from modelyard_gateway.callers.accounts import Accounts, lacks_price
from modelyard_gateway.clients import Client
from modelyard_gateway.dispatching import Call, Dispatcher, path_of
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.exchange import CLIENT_GONE, Exchange
from modelyard_gateway.holding import RequestHolder
from modelyard_gateway.keys import KnownKeys
from modelyard_gateway.relaying import FAULTS, Answer, Resumable, record, relay
from modelyard_gateway.resuming import MAX_KEPT_BYTES, KeptStream
from modelyard_gateway.shares import Owner, Shares
from modelyard_gateway.sleeping_info import sleeping_info
from modelyard_gateway.splitting import Destination
from modelyard_gateway.tallies import TargetTallies

# The statuses after which a route tries its next model: faults, overload, and unsupported features.
PASSED_ON = FAULTS | {429, 501}
FOR_STRANGERS = "The model cannot answer this request. Only a key that it has accepted is told why."

# Gives the models to try for a request, in order.
Find = Callable[[Body], Awaitable[Sequence[Destination]]]


def _check_key(call: Call, to: Destination) -> None:
    if not (to.model.secret or to.model.requires_caller):
        return
    # A custom image may expose its callers' usage on /metrics.
    if call.path == "/metrics":
        raise GatewayError(404, f"The metrics of {to.model.name} are not served here, since it has keys.")
    if not (call.client.keys or call.is_probe):
        message = f"Send one of the keys of {to.model.name} in the header Authorization: Bearer KEY."
        raise GatewayError(401, message, code="invalid_api_key")


class Forwarder:
    def __init__(
        self,
        dispatcher: Dispatcher,
        holder: RequestHolder,
        keys: KnownKeys,
        accounts: Accounts,
        tallies: TargetTallies,
    ) -> None:
        self._dispatcher, self._holder, self._keys = dispatcher, holder, keys
        self._accounts, self._buffers = accounts, Shares(MAX_BUFFERED_BYTES)
        self._tallies, self._kept = tallies, Shares(MAX_KEPT_BYTES)
        self._settling: set[asyncio.Task[None]] = set()

    async def settled(self) -> None:
        """Waits until every request that has ended is charged."""
        await asyncio.gather(*self._settling)

    def _is_waiting(self, call: Call) -> bool:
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
        self, call: Call, to: Destination, later: Sequence[Destination], stack: ExitStack
    ) -> Answer | None:
        """Tries one destination. Returns None to fall back, but never for a caller's own rate limit."""
        has_fallback = any(map(self._holder.may_answer, later))
        with ExitStack() as attempt:
            try:
                answer = await self._dispatcher.open(call, to, attempt, has_fallback=has_fallback)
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

    async def _info_without_waking(self, call: Call, to: Destination) -> web.Response | None:
        """Answers an info request for a sleeping model, so that a polling dashboard does not wake it."""
        can_wake = to.model.wake_port and to.model.without_pod != "Refuse"
        is_asleep = call.is_info and can_wake and not self._holder.ready_replicas(to)
        if is_asleep and await self._keys.is_good(to.model, call.client):
            return web.json_response(sleeping_info(to.model, call.path))
        return None

    async def _admit(self, call: Call, to: Destination) -> None:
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
        is_probe = request.method in ("GET", "HEAD") and path_of(target) in PROBE_PATHS
        with TRACER.span(request.method, "SERVER", request.headers) as span:
            try:
                body = await buffer.read(request, is_probe=is_probe)
                call = Call(exchange, client, target, body, time.monotonic() + self._dispatcher.hold_seconds)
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

    def _owner(self, call: Call, to: Destination) -> Owner:
        return to.model.namespace, to.model.name, self._keys.caller(to.model, call.client)

    async def _answer(
        self, call: Call, buffer: BodyBuffer, ordered: Sequence[Destination]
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
                    answer = await self._dispatcher.open(call, to, stack, has_fallback=False)
                elif found := await self._try(call, to, ordered[tried:], stack):
                    answer = found
                    break
            resumable = None
            if call.body.wants_stream and answer.first.startswith(JOURNAL_MARK):
                kept = KeptStream(
                    self._kept, self._owner(call, to), call.path, call.content_for(to), answer.lost
                )
                keeping.callback(kept.release)
                resumable = Resumable(kept, partial(self._dispatcher.resume, call, to, stack, kept))
            call.body.content = b""
            buffer.release()
            return await relay(
                exchange,
                answer,
                replace(to, target=None) if self._is_stranger(call.client, to) else to,
                resumable,
            )
