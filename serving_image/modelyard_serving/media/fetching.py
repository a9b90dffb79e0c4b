"""Gets an image's bytes from a data URL, or from a host that config.imageHosts allows."""

import asyncio
import base64
from collections.abc import Callable, Container, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import TypeVar
from urllib.parse import unquote_to_bytes

import httpx2
from PIL import Image

from modelyard.quantities import MIB
from modelyard_serving.errors import BadRequestError, TooLargeError
from modelyard_serving.media.images import ImageFile, decode

MAX_IMAGES = 32
# These two limits apply to all of a request's images together.
MAX_BYTES = 32 * MIB
MAX_SECONDS = 10
MAX_REDIRECTS = 5
DEFAULT_PORTS = {"http": 80, "https": 443}
# Compression is refused, since a compressed response could grow past any limit.
HEADERS = {"Accept-Encoding": "identity", "Accept": "image/*", "User-Agent": "modelyard"}
URL_SAFE = bytes.maketrans(b"-_", b"+/")
# A cap, since each percent escape takes a hundred times its bytes to decode.
MAX_ESCAPES = 500_000
_DECODER = ThreadPoolExecutor(1, "decoder")

Result = TypeVar("Result")


def decode_inline(text: str, param: str) -> ImageFile:
    """Decodes a data URL, or bare base64."""
    content = text.strip().encode()
    if content[:5].lower() == b"data:":
        header, _, data = content.partition(b",")
        if data.count(b"%") > MAX_ESCAPES:
            raise TooLargeError(
                f"{param} has over {MAX_ESCAPES:,} percent escapes. Send plain base64.", param
            )
        content = unquote_to_bytes(data)
        if not header.lower().endswith(b";base64"):
            return ImageFile(content, param)
    digits = content.translate(URL_SAFE, b" \t\r\n=")
    try:
        return ImageFile(base64.b64decode(digits + b"=" * (-len(digits) % 4), validate=True), param)
    except ValueError:
        raise BadRequestError(f"{param} is not valid base64.", param) from None


async def on_decoder_thread(decoding: Callable[[], Result]) -> Result:
    """Decodes one image at a time, since a small file can decode to a large image."""
    return await asyncio.get_running_loop().run_in_executor(_DECODER, decoding)


async def read_inline(text: str, param: str, shrink: Callable[[Image.Image], Image.Image]) -> Image.Image:
    return await on_decoder_thread(lambda: shrink(decode(decode_inline(text, param))))


class ImageFetcher:
    def __init__(self, hosts: Sequence[str]) -> None:
        self._hosts = [host.lower() for host in hosts]
        # Created once, since creating a TLS context takes too long for the event loop.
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

    async def _download(self, url: httpx2.URL, param: str, bytes_left: int) -> bytes:
        self._check(url, param)
        # A client for each image, so that no cookie passes from one caller to another.
        async with httpx2.AsyncClient(verify=self._tls, headers=HEADERS, timeout=None) as http:
            for _ in range(MAX_REDIRECTS + 1):
                async with http.stream("GET", url) as response:
                    if response.next_request:
                        self._check(url := response.next_request.url, param)
                        continue
                    if not response.is_success:
                        raise BadRequestError(f"{param}: {url.host} answered {response.status_code}.", param)
                    content = bytearray()
                    async for chunk in response.aiter_raw():
                        content += chunk
                        if len(content) > bytes_left:
                            message = f"{param}: a request's pictures may have {MAX_BYTES // MIB} MiB in all."
                            raise TooLargeError(message, param)
                    return bytes(content)
        raise BadRequestError(f"{param} is redirected more than {MAX_REDIRECTS} times.", param)

    async def _read(self, url: str, param: str, bytes_left: int, deadline: float) -> bytes:
        if url[:5].lower() == "data:":
            return (await asyncio.to_thread(decode_inline, url, param)).content
        try:
            async with asyncio.timeout_at(deadline):
                return await self._download(httpx2.URL(url), param, bytes_left)
        except TimeoutError:
            cause = f"a request's pictures must arrive within {MAX_SECONDS} s"
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, OverflowError) as error:
            cause = str(error)[:200] or type(error).__name__
        raise BadRequestError(f"{param} cannot be fetched: {cause}", param)

    async def fetch(self, urls: Mapping[str, str], optional: Container[str] = ()) -> list[ImageFile]:
        """Fetches `urls`, which are keyed by request field. A field in `optional` is skipped if it fails."""
        if len(urls) > MAX_IMAGES:
            message = f"There are {len(urls)} pictures, and the limit is {MAX_IMAGES}."
            raise TooLargeError(message, list(urls)[MAX_IMAGES])
        files: list[ImageFile] = []
        deadline = asyncio.get_running_loop().time() + MAX_SECONDS
        for param, url in urls.items():
            bytes_left = MAX_BYTES - sum(len(file.content) for file in files)
            with suppress(*((BadRequestError, TooLargeError) if param in optional else ())):
                files.append(ImageFile(await self._read(url.strip(), param, bytes_left, deadline), param))
        return files
