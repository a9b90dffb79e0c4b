"""The base of the clients: sends calls over a connection pool, with retries."""

import asyncio
import time
from collections.abc import AsyncGenerator, Generator, Iterator, Mapping
from contextlib import aclosing, closing, contextmanager
from typing import Any, ClassVar, Generic, Self

import httpx2
from pydantic_core import from_json, to_json

from modelyard.clients.calls import Call, Result, Stream
from modelyard.clients.failures import Retries, raise_if_error
from modelyard.errors import ModelyardError, ResponseError, StreamCutError
from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.base import KEY_HEADER

INFO = Call[Json]("/info", None, from_json)
CONNECT_SECONDS = 10


def _plain(value: Any) -> object:
    """Converts numpy's numbers and arrays for JSON."""
    return value.tolist() if hasattr(value, "tolist") else dict(value)


@contextmanager
def _understood(response: httpx2.Response) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError) as error:
        message = f"The answer from {response.url} is not one of Modelyard's."
        raise ResponseError(message, response.status_code) from error


class _Records(Generic[Result]):
    """Splits NDJSON. httpx2's own line reader also splits at characters that JSON strings may hold."""

    def __init__(self, stream: Stream[Result], response: httpx2.Response) -> None:
        self._stream, self._response = stream, response
        self._held, self._count = bytearray(), 0
        self._latest: Result | None = None

    def feed(self, data: bytes) -> Iterator[Result]:
        *ends, rest = data.split(b"\n")
        for end in ends:
            line, self._held = bytes(self._held + end), bytearray()
            with _understood(self._response):
                raise_if_error(line, self._response)
                self._latest, self._count = self._stream.read(line), self._count + 1
            yield self._latest
        self._held += rest

    @contextmanager
    def to_the_end(self) -> Iterator[None]:
        cause = None
        try:
            yield
        except httpx2.RequestError as error:
            cause = error
        if not self._stream.is_whole(self._count, self._latest):
            raise StreamCutError(f"The answer from {self._response.url} was cut short.") from cause


class _Endpoint:
    task: ClassVar[Task | None] = None

    def __init__(
        self,
        url: str,
        api_key: str | None = None,
        *,
        timeout: float | None = 600,
        retries: int = 6,
        http: Mapping[str, Any] | None = None,
    ) -> None:
        """`timeout` is the longest wait for data, in seconds. `http` has further arguments for httpx2."""
        # A trailing /v1 is dropped, since users of OpenAI's client will paste its base URL.
        self.url = (url if "://" in url else f"http://{url}").strip().rstrip("/").removesuffix("/v1")
        self._retries, key = retries, (api_key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ModelyardError("The API key has a character that no header can hold.")
        self._headers = {"Content-Type": "application/json"}
        if key:
            self._headers |= (
                {KEY_HEADER: key} if "auth" in (http or {}) else {"Authorization": f"Bearer {key}"}
            )
        limits = httpx2.Timeout(timeout, connect=CONNECT_SECONDS, pool=None)
        try:
            self._open({"base_url": self.url, "timeout": limits, **(http or {})})
        except httpx2.InvalidURL as error:
            raise ModelyardError(f"{url!r} is no URL: {error}") from None

    def _open(self, options: Json) -> None:
        raise NotImplementedError

    def _request(self, call: Call[Any] | Stream[Any]) -> Json:
        content = None if call.body is None else to_json(call.body, fallback=_plain)
        method = "POST" if content else "GET"
        return {"method": method, "url": call.path, "content": content, "headers": self._headers}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.url!r})"


class Client(_Endpoint):
    """A blocking client. Threads may share one instance."""

    def _open(self, options: Json) -> None:
        self._http = httpx2.Client(**options)

    def _send(self, call: Call[Any] | Stream[Any]) -> httpx2.Response:
        retries, request = Retries(self._retries), self._http.build_request(**self._request(call))
        while True:
            try:
                response = self._http.send(request, stream=isinstance(call, Stream))
                if response.is_success:
                    return response
                response.read()
                time.sleep(retries.after_refusal(response))
            except httpx2.RequestError as error:
                time.sleep(retries.after_silence(error, self.url))

    def call(self, call: Call[Result]) -> Result:
        with _understood(response := self._send(call)):
            return call.read(response.content)

    def stream(self, stream: Stream[Result]) -> Generator[Result, None, None]:
        with closing(self._send(stream)) as response, (records := _Records(stream, response)).to_the_end():
            for data in response.iter_bytes():
                yield from records.feed(data)

    def info(self) -> Json:
        """What the server serves, and its limits, from /info."""
        return self.call(INFO)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(_Endpoint):
    """An asyncio client. The tasks of one event loop may share one instance."""

    def _open(self, options: Json) -> None:
        self._http = httpx2.AsyncClient(**options)

    async def _send(self, call: Call[Any] | Stream[Any]) -> httpx2.Response:
        retries, request = Retries(self._retries), self._http.build_request(**self._request(call))
        while True:
            try:
                response = await self._http.send(request, stream=isinstance(call, Stream))
                if response.is_success:
                    return response
                await response.aread()
                await asyncio.sleep(retries.after_refusal(response))
            except httpx2.RequestError as error:
                await asyncio.sleep(retries.after_silence(error, self.url))

    async def call(self, call: Call[Result]) -> Result:
        with _understood(response := await self._send(call)):
            return call.read(response.content)

    async def stream(self, stream: Stream[Result]) -> AsyncGenerator[Result, None]:
        async with aclosing(await self._send(stream)) as response:
            with (records := _Records(stream, response)).to_the_end():
                async for data in response.aiter_bytes():
                    for record in records.feed(data):
                        yield record

    async def info(self) -> Json:
        """What the server serves, and its limits, from /info."""
        return await self.call(INFO)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
