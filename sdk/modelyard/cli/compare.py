"""The `compare` command: the same requests to two models, with where their answers differ."""

import asyncio
import os
import statistics
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import click
import httpx2

from modelyard import ModelyardError
from modelyard.cli import options
from modelyard.cli.output import for_program, table
from modelyard.cli.request_files import lines_of, object_of
from modelyard.cli.sending import CLOSED, batch_request, client, post, url_option
from modelyard.clients.failures import refusal
from modelyard.resources.schema import Json

# The table shows this much of an answer, from a little before its first difference.
EXCERPT, CONTEXT = 48, 12
# The route for a line that is only a body, by a field that it has.
PATHS = {"messages": "/v1/chat/completions", "prompt": "/v1/completions"}
WARM_UP = {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}


@dataclass(frozen=True)
class _Request:
    id: str
    path: str
    body: Json


@dataclass(frozen=True)
class _Answer:
    status: int
    text: str
    finish_reason: str | None
    completion_tokens: int | None
    seconds: float


def _request_of(number: int, line: str) -> _Request:
    document = object_of(line)
    if "body" in document:
        path, body = batch_request(document)
    else:
        path, body = next((PATHS[name] for name in PATHS if name in document), ""), document
    if path not in PATHS.values():
        raise ValueError("must be a request with messages or prompt, alone or in the Batch API's form")
    body = {name: value for name, value in body.items() if name not in ("stream", "stream_options")}
    return _Request(document.get("custom_id") or f"line {number}", path, {"temperature": 0} | body)


def _requests(path: Path) -> list[_Request]:
    requests = []
    for number, line in lines_of(path):
        try:
            requests.append(_request_of(number, line))
        except ValueError as error:
            raise ModelyardError(f"Line {number} of {path} {error}.") from None
    if not requests:
        raise ModelyardError(f"{path} has no request.")
    return requests


def _text_of(choice: Json) -> str:
    """A tool call counts by its name and arguments, since its id is random."""
    message = choice.get("message", {})
    functions = (one.get("function", {}) for one in message.get("tool_calls") or ())
    calls = (f"{one.get('name')}({one.get('arguments')})" for one in functions)
    return "\n".join(filter(None, (choice.get("text"), message.get("content"), *calls)))


async def _ask(http: httpx2.AsyncClient, base: str, model: str, request: _Request) -> _Answer:
    began = time.monotonic()
    response = await post(http, base + request.path, request.body | {"model": model}, waits=False)
    if response.status_code in (*CLOSED, 404):
        raise ModelyardError(f"{model}: {refusal(response)}")
    seconds = round(time.monotonic() - began, 3)
    with suppress(ValueError, LookupError, TypeError):
        choices, usage = (document := response.json())["choices"], document.get("usage") or {}
        text, finish = "\n".join(map(_text_of, choices)), choices[0].get("finish_reason")
        return _Answer(response.status_code, text, finish, usage.get("completion_tokens"), seconds)
    return _Answer(response.status_code, str(refusal(response)), "error", None, seconds)


async def _ask_all(
    url: str | None, api_key: str | None, models: tuple[str, str], requests: list[_Request]
) -> list[list[_Answer]]:
    """One request at a time, so that the two models do not slow each other."""
    base, http = client(url, api_key)
    async with http:
        # The first request may wake a model or load an adapter, which is no part of its speed.
        for model in models:
            await _ask(http, base, model, _Request("", PATHS["messages"], WARM_UP))
        with click.progressbar(requests, show_pos=True, file=sys.stderr, label="Requests") as bar:
            return [[await _ask(http, base, model, one) for model in models] for one in bar]


def _is_same(a: _Answer, b: _Answer) -> bool:
    return (a.text, a.finish_reason) == (b.text, b.finish_reason) and a.finish_reason != "error"


def _summary(model: str, answers: list[_Answer]) -> Json:
    good = [one for one in answers if one.finish_reason != "error"]
    seconds = [one.seconds for one in good]
    tokens = sum(one.completion_tokens or 0 for one in good)
    return {
        "model": model,
        "errors": len(answers) - len(good),
        "at_token_limit": sum(one.finish_reason == "length" for one in good),
        "median_seconds": round(statistics.median(seconds), 3) if good else None,
        "tokens_per_second": round(tokens / sum(seconds), 1) if sum(seconds) else None,
    }


def _excerpts(a: _Answer, b: _Answer) -> list[str]:
    start = max(0, len(os.path.commonprefix([a.text, b.text])) - CONTEXT)  # noqa: RUF071
    return [
        "..." * (start > 0)
        + one.text[start : start + EXCERPT]
        + (
            "..."
            if len(one.text) > start + EXCERPT
            else f" [{one.finish_reason}]" * (one.finish_reason != "stop")
        )
        for one in (a, b)
    ]


def _show(
    models: tuple[str, str], requests: list[_Request], pairs: list[list[_Answer]], sums: list[Json]
) -> None:
    rows = [
        [one.id, *_excerpts(*pair)] for one, pair in zip(requests, pairs, strict=True) if not _is_same(*pair)
    ]
    if rows:
        table([["REQUEST", *models], *rows])
        click.echo()
    click.echo(f"{len(rows)} of {len(requests)} answers differ.\n")
    table([[title.replace("_", " ").upper() for title in sums[0]], *(list(one.values()) for one in sums)])


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--requests",
    "path",
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A request on each line: a body with messages or prompt, or a line as for batch.",
)
@url_option
@options.api_key_option
@options.cluster_options
@options.output_option
def compare(a: str, b: str, path: Path, url: str | None, api_key: str | None) -> None:
    """Sends the same requests to two models, and shows where their answers differ and how fast each was.

    A and B are names on the gateway, such as chat and chat:legal. A request with no temperature is greedy.
    """
    requests = _requests(path)
    pairs = asyncio.run(_ask_all(url, api_key, (a, b), requests))
    sums = [_summary(model, [pair[at] for pair in pairs]) for at, model in enumerate((a, b))]
    results = [
        {"id": one.id, "same": _is_same(*pair), "answers": list(map(asdict, pair))}
        for one, pair in zip(requests, pairs, strict=True)
    ]
    if not for_program({"models": sums, "requests": results}):
        _show((a, b), requests, pairs, sums)
