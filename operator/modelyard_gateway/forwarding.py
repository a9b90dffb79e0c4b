"""Proxies a request to a pod, and streams its response back."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from modelyard.wire.base import KEY_HEADER, MODEL_HEADER, PROBE_PATHS
from modelyard_gateway import metrics
from modelyard_gateway.balancing import choose
from modelyard_gateway.bodies import Body, BodyBuffers
from modelyard_gateway.catalog import Model, Replica
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.holding import RequestHolder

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
NOT_TO_PODS = HOP_BY_HOP | {"host", "content-length", "expect"}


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


async def _relay(request: web.Request, answer: aiohttp.ClientResponse, first: bytes) -> web.StreamResponse:
    headers = _forwarded_headers(answer.headers, HOP_BY_HOP)
    if answer.content.at_eof() and request.method != "HEAD":
        return web.Response(status=answer.status, headers=headers, body=first)
    response = web.StreamResponse(status=answer.status, headers=headers)
    await response.prepare(request)
    await response.write(first)
    async for chunk in answer.content.iter_any():
        await response.write(chunk)
    return response


class Forwarder:
    def __init__(self, session: aiohttp.ClientSession, holder: RequestHolder, hold_seconds: float) -> None:
        self._session, self._holder, self._hold_seconds = session, holder, hold_seconds
        self._buffers = BodyBuffers()

    async def _open(
        self, request: web.Request, model: Model, target: str, body: Body, stack: ExitStack
    ) -> tuple[aiohttp.ClientResponse, bytes]:
        """Sends the request and waits for the response's first byte. Until then, it can retry another pod."""
        deadline, attempts = time.monotonic() + self._hold_seconds, 0
        headers = _forwarded_headers(request.headers, NOT_TO_PODS)
        headers[MODEL_HEADER] = model.name
        while attempts < MAX_ATTEMPTS:
            if _is_probe(request, target):
                replicas = self._holder.ready_replicas(model)
            else:
                replicas = await self._holder.replicas(model, len(body.content), deadline)
            replica = choose(replicas, body.prefix)
            url = URL(f"{replica.origin}{target}", encoded=True)
            with ExitStack() as attempt:
                attempt.enter_context(_counted(replica))
                try:
                    answer = await self._session.request(
                        request.method, url, headers=headers, data=body.content or None, allow_redirects=False
                    )
                    # Closing an unfinished answer's connection is what cancels the work in the pod.
                    attempt.callback(answer.close)
                    first = await answer.content.readany()
                except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
                    replica.skip_until = time.monotonic() + SKIP_SECONDS
                    attempts += time.monotonic() > deadline
                except aiohttp.ClientError:
                    attempts += 1
                else:
                    stack.push(attempt.pop_all())
                    return answer, first
            metrics.RETRIES.labels(model.namespace, model.name).inc()
        raise GatewayError(502, f"{MAX_ATTEMPTS} tries to reach a pod of {model.name} ended with no answer.")

    async def forward(
        self, request: web.Request, target: str, find: Callable[[Body], Model]
    ) -> web.StreamResponse:
        """`target` is the path and query for the pod, as they are on the wire."""
        model, status = None, CLIENT_GONE
        try:
            with ExitStack() as stack:
                async with self._buffers.read(request) as body:
                    model = find(body)
                    has_key = any(name in request.headers for name in KEY_HEADERS)
                    if model.requires_key and not (has_key or _is_probe(request, target)):
                        message = (
                            f"Send one of the keys of {model.name} in the header Authorization: Bearer KEY."
                        )
                        raise GatewayError(401, message, code="invalid_api_key")
                    answer, first = await self._open(request, model, target, body, stack)
                response = await _relay(request, answer, first)
            status = response.status
            return response
        except GatewayError as error:
            status = error.status
            return error.response(request)
        except (aiohttp.ClientError, ConnectionError) as error:
            status = CLIENT_GONE if isinstance(error, ConnectionError) else 502
            # Aborts the connection, so that a truncated response never looks complete.
            if request.transport:
                request.transport.close()
            return web.Response(status=status)
        finally:
            if model:
                metrics.REQUESTS.labels(model.namespace, model.name, status).inc()
