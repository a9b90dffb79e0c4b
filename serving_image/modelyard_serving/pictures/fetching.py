"""From a URL to a picture's bytes."""

import asyncio
import base64
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from typing import TypeVar
from urllib.parse import unquote_to_bytes

import httpx2
from PIL import Image

from modelyard.quantities import MIB
from modelyard_serving.errors import BadRequestError, TooLargeError
from modelyard_serving.pictures.decoding import PictureFile, decode

MOST_PICTURES = 32
# These two are for all of a request's pictures together.
MOST_BYTES = 32 * MIB
MOST_SECONDS = 10
MOST_REDIRECTS = 5
DEFAULT_PORTS = {"http": 80, "https": 443}
# A compressed answer could grow past any limit as it is unpacked.
HEADERS = {"Accept-Encoding": "identity", "Accept": "image/*", "User-Agent": "modelyard"}
URL_SAFE = bytes.maketrans(b"-_", b"+/")
# Each takes a hundred times its bytes to read.
MOST_ESCAPES = 500_000
_DECODER = ThreadPoolExecutor(1, "decoder")

Result = TypeVar("Result")


def embedded(text: str, param: str) -> PictureFile:
    """From a data URL, or from bare base64."""
    content = text.strip().encode()
    if content[:5].lower() == b"data:":
        header, _, data = content.partition(b",")
        if data.count(b"%") > MOST_ESCAPES:
            raise TooLargeError(
                f"{param} has over {MOST_ESCAPES:,} percent escapes. Send plain base64.", param
            )
        content = unquote_to_bytes(data)
        if not header.lower().endswith(b";base64"):
            return PictureFile(content, param)
    digits = content.translate(URL_SAFE, b" \t\r\n=")
    try:
        return PictureFile(base64.b64decode(digits + b"=" * (-len(digits) % 4), validate=True), param)
    except ValueError:
        raise BadRequestError(f"{param} is not valid base64.", param) from None


async def one_at_a_time(decoding: Callable[[], Result]) -> Result:
    """A small file can be a large picture."""
    return await asyncio.get_running_loop().run_in_executor(_DECODER, decoding)


async def read_embedded(text: str, param: str, shrink: Callable[[Image.Image], Image.Image]) -> Image.Image:
    return await one_at_a_time(lambda: shrink(decode(embedded(text, param))))


class Fetcher:
    def __init__(self, hosts: Sequence[str]) -> None:
        self._hosts = [host.lower() for host in hosts]
        # Making one takes too long for the event loop.
        self._tls = httpx2.create_ssl_context() if hosts else True

    def _check(self, url: httpx2.URL, param: str) -> None:
        if url.scheme not in DEFAULT_PORTS:
            raise BadRequestError(f"{param} must be a data URL, or lead to an http or https URL.", param)
        name = url.raw_host.decode().lower()
        host = f"[{name}]" if ":" in name else name
        forms = (host, f"{host}:{url.port or DEFAULT_PORTS[url.scheme]}")
        matches = (
            fnmatchcase(form, listed) if listed.startswith("*.") else form == listed
            for listed in self._hosts
            for form in forms
        )
        if not any(matches):
            raise BadRequestError(
                f"{param} leads to {forms[1][:270]}, which config.imageHosts does not list. "
                "Send a data URL, or add the host.",
                param,
            )

    async def _download(self, url: httpx2.URL, param: str, room: int) -> bytes:
        self._check(url, param)
        # A client for each picture, so that no cookie passes from one caller to another.
        async with httpx2.AsyncClient(verify=self._tls, headers=HEADERS, timeout=None) as http:
            for _ in range(MOST_REDIRECTS + 1):
                async with http.stream("GET", url) as response:
                    if response.next_request:
                        self._check(url := response.next_request.url, param)
                        continue
                    if not response.is_success:
                        raise BadRequestError(f"{param}: {url.host} answered {response.status_code}.", param)
                    content = bytearray()
                    async for chunk in response.aiter_raw():
                        content += chunk
                        if len(content) > room:
                            message = (
                                f"{param}: a request's pictures may have {MOST_BYTES // MIB} MiB in all."
                            )
                            raise TooLargeError(message, param)
                    return bytes(content)
        raise BadRequestError(f"{param} is redirected more than {MOST_REDIRECTS} times.", param)

    async def _read(self, url: str, param: str, room: int, deadline: float) -> bytes:
        if url[:5].lower() == "data:":
            return (await asyncio.to_thread(embedded, url, param)).content
        try:
            async with asyncio.timeout_at(deadline):
                return await self._download(httpx2.URL(url), param, room)
        except TimeoutError:
            cause = f"a request's pictures must arrive within {MOST_SECONDS} s"
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, OverflowError) as error:
            cause = str(error)[:200] or type(error).__name__
        raise BadRequestError(f"{param} cannot be fetched: {cause}", param)

    async def fetch(self, urls: Mapping[str, str]) -> list[PictureFile]:
        """`urls` is keyed by the request's fields."""
        if len(urls) > MOST_PICTURES:
            message = f"There are {len(urls)} pictures, and the limit is {MOST_PICTURES}."
            raise TooLargeError(message, list(urls)[MOST_PICTURES])
        files: list[PictureFile] = []
        deadline = asyncio.get_running_loop().time() + MOST_SECONDS
        for param, url in urls.items():
            room = MOST_BYTES - sum(len(file.content) for file in files)
            files.append(PictureFile(await self._read(url.strip(), param, room, deadline), param))
        return files
