"""Proxies a request to a pod, and streams its response back."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from modelyard._internal.tracing import TRACER
from modelyard.wire.base import (
    KEY_HEADER,
    LIMIT_HEADER,
    MODEL_HEADER,
    PROBE_PATHS,
    ROUTE_HEADER,
    TARGET_HEADER,
)
from modelyard_gateway import metrics
from modelyard_gateway.balancing import choose
from modelyard_gateway.bodies import Body, BodyBuffers
from modelyard_gateway.catalog import Model, Replica
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.holding import RequestHolder
from modelyard_gateway.splitting import Destination

# Few, since a request may itself be what kills a pod.
MAX_ATTEMPTS = 3
POD_TIMEOUT = aiohttp.ClientTimeout(None, sock_connect=3)
SKIP_SECONDS = 2
CLIENT_GONE = 499
KEY_HEADERS = ("Authorization", KEY_HEADER)
HOP_BY_HOP = {
    "connection",
    "keep-alive",
    "proxy-authorization",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
}
NOT_TO_PODS = HOP_BY_HOP | {"host", "content-length", "expect", ROUTE_HEADER.lower()}
FAULTS = {500, 502, 503, 504}
# A route also passes on what a model has no room for, or cannot do.
PASSED_ON = FAULTS | {429, 501}
ERROR_RECORD = re.compile(rb'^(?:(?:data: )?\{"error":\{|event: (?:error|response\.failed)$)', re.MULTILINE)


def _forwarded_headers(headers: CIMultiDictProxy[str], dropped: set[str]) -> CIMultiDict[str]:
    return CIMultiDict((name, value) for name, value in headers.items() if name.lower() not in dropped)


def _is_probe(request: web.Request, target: str) -> bool:
    return request.method in ("GET", "HEAD") and target.partition("?")[0] in PROBE_PATHS


@contextmanager
def _counted(replica: Replica) -> Iterator[None]:
    replica.in_flight += 1
    try:
        yield
    finally:
        replica.in_flight -= 1


def _is_over_limit(answer: aiohttp.ClientResponse) -> bool:
    return LIMIT_HEADER in answer.headers


def _has_error_record(chunk: bytes) -> bool:
    """A stream that fails after it began still has the status 200."""
    return ERROR_RECORD.search(chunk) is not None and b"invalid_request_error" not in chunk


def _check_key(request: web.Request, model: Model, target: str) -> None:
    has_key = any(name in request.headers for name in KEY_HEADERS)
    if model.requires_key and not (has_key or _is_probe(request, target)):
        message = f"Send one of the keys of {model.name} in the header Authorization: Bearer KEY."
        raise GatewayError(401, message, code="invalid_api_key")


def _record(destination: Destination, status: int) -> None:
    """Only an answer or a fault of the model counts, and not a refusal of this request."""
    if status < 400 or status in FAULTS:
        destination.record(status in FAULTS)


@dataclass(frozen=True)
class _Answer:
    response: aiohttp.ClientResponse
    first: bytes

    @property
    def status(self) -> int:
        is_broken = self.response.status == 200 and _has_error_record(self.first)
        return 500 if is_broken else self.response.status


async def _relay(request: web.Request, answer: _Answer, destination: Destination) -> web.StreamResponse:
    source, last = answer.response, answer.first
    headers = _forwarded_headers(source.headers, HOP_BY_HOP)
    if destination.target:
        headers[TARGET_HEADER] = destination.target
    if source.content.at_eof() and request.method != "HEAD":
        _record(destination, answer.status)
        return web.Response(status=source.status, headers=headers, body=last)
    response = web.StreamResponse(status=source.status, headers=headers)
    await response.prepare(request)
    await response.write(last)
    async for last in source.content.iter_any():
        await response.write(last)
    _record(destination, _Answer(source, last).status)
    return response


class Forwarder:
    def __init__(self, session: aiohttp.ClientSession, holder: RequestHolder, hold_seconds: float) -> None:
        self._session, self._holder, self._hold_seconds = session, holder, hold_seconds
        self._buffers = BodyBuffers()

    async def _open(
        self,
        request: web.Request,
        to: Destination,
        target: str,
        body: Body,
        stack: ExitStack,
        *,
        has_fallback: bool,
    ) -> _Answer:
        """Sends the request and waits for the response's first byte. Until then, it can retry another pod."""
        model, deadline, attempts = to.model, time.monotonic() + self._hold_seconds, 0
        headers = _forwarded_headers(request.headers, NOT_TO_PODS)
        headers[MODEL_HEADER] = model.name
        if to.route:
            headers[ROUTE_HEADER] = to.route
        content = body.for_pod(model, to.adapter) if to.names_model else body.content
        # Each replica keeps its own share of a caller's limits, so another may have some left.
        used_up: set[Replica] = set()
        while attempts < MAX_ATTEMPTS:
            if _is_probe(request, target):
                replicas = self._holder.ready_replicas(model)
            else:
                replicas = await self._holder.replicas(
                    model, len(content), deadline, has_fallback=has_fallback
                )
            replica = choose([one for one in replicas if one not in used_up] or replicas, body.prefix)
            url = URL(f"{replica.origin}{target}", encoded=True)
            with ExitStack() as attempt:
                attempt.enter_context(_counted(replica))
                span = attempt.enter_context(TRACER.span("forwarded", "CLIENT"))
                span.describe(
                    {
                        "k8s.namespace.name": model.namespace,
                        "modelyard.deployment": model.name,
                        "modelyard.route": to.route,
                    }
                )
                span.inject(headers)
                try:
                    response = await self._session.request(
                        request.method, url, headers=headers, data=content or None, allow_redirects=False
                    )
                    # Closing an unfinished answer's connection is what cancels the work in the pod.
                    attempt.callback(response.close)
                    span.set_status(response.status)
                    first = await response.content.readany()
                except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
                    replica.skip_until = time.monotonic() + SKIP_SECONDS
                    attempts += time.monotonic() > deadline
                except aiohttp.ClientError:
                    attempts += 1
                else:
                    if _is_over_limit(response) and not used_up.issuperset(set(replicas) - {replica}):
                        used_up.add(replica)
                        continue
                    stack.push(attempt.pop_all())
                    return _Answer(response, first)
            metrics.RETRIES.labels(model.namespace, model.name).inc()
        raise GatewayError(502, f"{MAX_ATTEMPTS} tries to reach a pod of {model.name} ended with no answer.")

    async def _try(
        self, request: web.Request, to: Destination, target: str, body: Body, stack: ExitStack
    ) -> _Answer | None:
        """None if the next destination is to answer. A caller's own limit is no reason for that."""
        with ExitStack() as attempt:
            try:
                answer = await self._open(request, to, target, body, attempt, has_fallback=True)
            except GatewayError as error:
                status = error.status
            else:
                if (status := answer.status) not in PASSED_ON or _is_over_limit(answer.response):
                    stack.push(attempt.pop_all())
                    return answer
        _record(to, status)
        metrics.FALLBACKS.labels(to.model.namespace, to.model.name).inc()
        return None

    async def forward(
        self, request: web.Request, target: str, find: Callable[[Body], Sequence[Destination]]
    ) -> web.StreamResponse:
        """`target` is the path and query for the pod, as they are on the wire."""
        with TRACER.span(request.method, "SERVER", request.headers) as span:
            response = await self._forward(request, target, find)
            span.describe({"http.request.method": request.method})
            span.set_status(response.status)
            return response

    async def _forward(
        self, request: web.Request, target: str, find: Callable[[Body], Sequence[Destination]]
    ) -> web.StreamResponse:
        to, status = None, CLIENT_GONE
        try:
            with ExitStack() as stack:
                async with self._buffers.read(request) as body:
                    for to in (ordered := find(body)):
                        _check_key(request, to.model, target)
                        if to is ordered[-1]:
                            answer = await self._open(request, to, target, body, stack, has_fallback=False)
                        elif found := await self._try(request, to, target, body, stack):
                            answer = found
                            break
                assert to
                response = await _relay(request, answer, to)
            status = response.status
            return response
        except GatewayError as error:
            status = error.status
            if to:
                _record(to, status)
            return error.response(request)
        except (aiohttp.ClientError, ConnectionError) as error:
            status = CLIENT_GONE if isinstance(error, ConnectionError) else 502
            if to:
                _record(to, status)
            # Aborts the connection, so that a truncated response never looks complete.
            if request.transport:
                request.transport.close()
            return web.Response(status=status)
        finally:
            if to:
                metrics.REQUESTS.labels(to.model.namespace, to.model.name, status).inc()
