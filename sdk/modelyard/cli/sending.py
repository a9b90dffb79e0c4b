"""How `batch` and `compare` reach the models, and send one request."""

import asyncio
import json
import re
import sys
from http import HTTPStatus
from itertools import count

import click
import httpx2

from modelyard import ModelyardError
from modelyard.cli import options
from modelyard.clients.failures import Retries, is_worth_retrying, refusal
from modelyard.cluster.reaching import gateway_url, way_to_gateway
from modelyard.resources.schema import Json
from modelyard.wire.base import KEY_HEADER

# The tries of a request that the server fails, and of one for which there is no server.
FAULT_TRIES, OUTAGE_TRIES = 3, 8
# These speak of the model or the key, and not of one request.
CLOSED = (401, 403, 503)
PATH = re.compile(r"(/[a-z0-9_]+)+")

url_option = click.option("--url", help="An OpenAI base URL. The namespace's on the gateway when left out.")


def batch_request(document: Json) -> tuple[str, Json]:
    """The path and the body of a line in the format of OpenAI's Batch API."""
    path, body = document.get("url"), document.get("body")
    if not isinstance(document.get("custom_id"), str):
        raise ValueError("needs custom_id, as text")
    if document.get("method", "POST") != "POST":
        raise ValueError("must have the method POST")
    if not (isinstance(path, str) and PATH.fullmatch(path)):
        raise ValueError("needs url, such as /v1/chat/completions")
    if not isinstance(body, dict) or body.get("stream"):
        raise ValueError("needs body, as an object that asks for no stream")
    return path, body


async def post(http: httpx2.AsyncClient, url: str, body: Json, *, waits: bool) -> httpx2.Response:
    """Waits out rate limits, and with `waits` a model's outage. Raises where every line would fail."""
    pauses, outages, faults = Retries(sys.maxsize), count(1), count(1)
    while True:
        try:
            response = await http.post(
                url, content=json.dumps(body), headers={"Content-Type": "application/json"}
            )
        except httpx2.RequestError as error:
            if next(outages) >= OUTAGE_TRIES:
                raise ModelyardError(f"No answer from {url}: {error or type(error).__name__}") from None
            await asyncio.sleep(pauses.pause())
            continue
        status = response.status_code
        if is_worth_retrying(response) and (
            status == HTTPStatus.TOO_MANY_REQUESTS or (waits and next(outages) < OUTAGE_TRIES)
        ):
            await asyncio.sleep(pauses.after_refusal(response))
        elif status == HTTPStatus.TOO_MANY_REQUESTS:
            raise refusal(response)
        elif status in (500, 502, 504) and next(faults) < FAULT_TRIES:
            await asyncio.sleep(pauses.pause())
        else:
            return response


def _way(url: str | None) -> tuple[str, Json]:
    if url:
        if not re.match("https?://[^/]", url):
            raise click.BadParameter("write a URL that begins with http:// or https://", param_hint="--url")
        return url.rstrip("/").removesuffix("/v1"), {}
    api = options.open_cluster().api
    root, http = way_to_gateway(gateway_url(api), api)
    return f"{root}/{api.namespace}", http


def client(url: str | None, api_key: str | None) -> tuple[str, httpx2.AsyncClient]:
    """The base URL without /v1, and a client for it."""
    base, settings = _way(url)
    return base, httpx2.AsyncClient(
        headers={KEY_HEADER: api_key.strip()} if api_key else {},
        timeout=httpx2.Timeout(None, connect=10),
        limits=httpx2.Limits(max_connections=None),
        **settings,
    )
