"""HTTP requests to a pod, whose response is not trusted."""

import asyncio
import contextlib
from collections.abc import Mapping

import aiohttp
from yarl import URL

from modelyard.quantities import MIB

LARGEST_ANSWER = MIB


def pod_url(host: str, port: int, path: str = "") -> URL:
    return URL.build(scheme="http", host=host, port=port, path=path)


def pod_session(
    socket_factory: aiohttp.SocketFactoryType | None = None, source: str = "", **options: object
) -> aiohttp.ClientSession:
    """A session with decompression off, since a few bytes can unpack to gigabytes."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(
            limit=0,
            keepalive_timeout=60,
            local_addr=(source, 0) if source else None,
            socket_factory=socket_factory,
        ),
        cookie_jar=aiohttp.DummyCookieJar(),
        skip_auto_headers=["Accept-Encoding", "Content-Type", "User-Agent"],
        auto_decompress=False,
        **options,  # type: ignore[arg-type]
    )


async def get_text(
    session: aiohttp.ClientSession,
    url: URL,
    seconds: float,
    body: str | None = None,
    headers: Mapping[str, str] | None = None,
) -> str | None:
    """The response's text, or None unless the pod answers 200 within `seconds`. With a body, it is a POST."""
    content, method = b"", "GET" if body is None else "POST"
    with contextlib.suppress(aiohttp.ClientError, TimeoutError):
        async with (
            asyncio.timeout(seconds),
            session.request(method, url, data=body, headers=headers, allow_redirects=False) as answer,
        ):
            while len(content) < LARGEST_ANSWER and (chunk := await answer.content.readany()):
                content += chunk
            return content.decode(errors="replace") if answer.status == 200 else None
    return None
