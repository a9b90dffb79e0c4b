"""Sends a request to a pod, and its answer back as it comes."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from modelyard.wire.base import KEY_HEADER
from modelyard_gateway import metrics
from modelyard_gateway.balancing import choose
from modelyard_gateway.bodies import Body, Buffers
from modelyard_gateway.catalog import Model, Replica
from modelyard_gateway.errors import RefusalError
from modelyard_gateway.holding import Holding

# Few, since a request may itself be what kills a pod.
MOST_SENT = 3
POD_TIMEOUT = aiohttp.ClientTimeout(None, sock_connect=3)
REST_SECONDS = 2
CLIENT_GONE = 499
KEY_HEADERS = ("Authorization", KEY_HEADER)
ONE_HOP = {"connection", "keep-alive", "proxy-authorization", "te", "trailer", "transfer-encoding", "upgrade"}
NOT_TO_PODS = ONE_HOP | {"host", "content-length", "expect"}


def _passed_on(headers: CIMultiDictProxy[str], dropped: set[str]) -> CIMultiDict[str]:
    return CIMultiDict((name, value) for name, value in headers.items() if name.lower() not in dropped)


@contextmanager
def _counted(replica: Replica) -> Iterator[None]:
    replica.outstanding += 1
    try:
        yield
    finally:
        replica.outstanding -= 1


async def _relay(request: web.Request, answer: aiohttp.ClientResponse, first: bytes) -> web.StreamResponse:
    headers = _passed_on(answer.headers, ONE_HOP)
    if answer.content.at_eof() and request.method != "HEAD":
        return web.Response(status=answer.status, headers=headers, body=first)
    response = web.StreamResponse(status=answer.status, headers=headers)
    await response.prepare(request)
    await response.write(first)
    async for chunk in answer.content.iter_any():
        await response.write(chunk)
    return response


class Forwarder:
    def __init__(self, session: aiohttp.ClientSession, holding: Holding, hold_seconds: float) -> None:
        self._session, self._holding, self._hold_seconds = session, holding, hold_seconds
        self._buffers = Buffers()

    async def _open(
        self, request: web.Request, model: Model, target: str, body: Body, stack: ExitStack
    ) -> tuple[aiohttp.ClientResponse, bytes]:
        """Up to the answer's first byte, until which another pod can take over."""
        deadline, headers, sent = (
            time.monotonic() + self._hold_seconds,
            _passed_on(request.headers, NOT_TO_PODS),
            0,
        )
        while sent < MOST_SENT:
            replica = choose(await self._holding.replicas(model, len(body.content), deadline), body.prefix)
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
                    replica.resting_until = time.monotonic() + REST_SECONDS
                    sent += time.monotonic() > deadline
                except aiohttp.ClientError:
                    sent += 1
                else:
                    stack.push(attempt.pop_all())
                    return answer, first
            metrics.RETRIES.labels(model.namespace, model.name).inc()
        raise RefusalError(502, f"{MOST_SENT} tries to reach a pod of {model.name} ended with no answer.")

    async def forward(
        self, request: web.Request, target: str, find: Callable[[Body], Model]
    ) -> web.StreamResponse:
        """`target` is the path and query for the pod, as they are on the wire."""
        model, status = None, CLIENT_GONE
        try:
            with ExitStack() as stack:
                async with self._buffers.read(request) as body:
                    model = find(body)
                    if model.wants_key and not any(name in request.headers for name in KEY_HEADERS):
                        message = (
                            f"Send one of the keys of {model.name} in the header Authorization: Bearer KEY."
                        )
                        raise RefusalError(401, message, code="invalid_api_key")
                    answer, first = await self._open(request, model, target, body, stack)
                response = await _relay(request, answer, first)
            status = response.status
            return response
        except RefusalError as refusal:
            status = refusal.status
            return refusal.response()
        except (aiohttp.ClientError, ConnectionError) as error:
            status = CLIENT_GONE if isinstance(error, ConnectionError) else 502
            # Without its proper end, so that a cut answer never looks whole.
            if request.transport:
                request.transport.close()
            return web.Response(status=status)
        finally:
            if model:
                metrics.REQUESTS.labels(model.namespace, model.name, status).inc()
