"""The `batch` command. Results are written in the input's order, so the output alone says where to resume."""

import asyncio
import hashlib
import json
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

import click
import httpx2

from modelyard import ModelyardError
from modelyard.cli import options
from modelyard.cli.output import note
from modelyard.cli.request_files import lines_of, object_of
from modelyard.cli.sending import CLOSED, batch_request, client, post, url_option
from modelyard.clients.failures import refusal
from modelyard.resources.schema import Json

# How many lines may be done ahead of a slow one, for each request at a time. A kill loses only those.
AHEAD = 8
FLEX = {"service_tier": "flex"}


def _id(number: int, line: str) -> str:
    return f"batch_req_{number}_{hashlib.sha256(line.encode(errors='replace')).hexdigest()[:12]}"


def _lock(output: BinaryIO, path: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(output, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ModelyardError(f"Another batch is writing to {path}.") from None


def _has_failed(result: Json) -> bool:
    return bool(result["error"]) or result["response"]["status_code"] != HTTPStatus.OK


def _resume(output: BinaryIO, source: Path, path: Path) -> tuple[int, int]:
    """Counts the results and failures that are there, and drops a last line that a kill has cut."""
    output.seek(0)
    done, failed, size, lines = 0, 0, 0, lines_of(source)
    for written in output:
        start = f'{{"id": "{_id(*next(lines, (0, "")))}"'.encode()
        if not (written.startswith(start) or start.startswith(written)):
            raise ModelyardError(
                f"Line {done + 1} of {path} is no result for {source} as it is now. Name another output."
            )
        if not written.endswith(b"\n"):
            output.truncate(size)
            break
        done, failed, size = done + 1, failed + _has_failed(json.loads(written)), size + len(written)
    return done, failed


class _ClosedError(Exception):
    """A line's model takes no requests."""

    def __init__(self, model: str, result: Json, response: httpx2.Response) -> None:
        self.model, self.result, self.response = model, result, response


class _Run:
    def __init__(self, http: httpx2.AsyncClient, base: str, concurrency: int) -> None:
        self._http, self._base = http, base
        self._slots, self._most_ahead = asyncio.Semaphore(concurrency), AHEAD * concurrency
        # The models that have answered in this run, and those whose lines fail alone.
        self._answered, self._closed = set[str](), set[str]()

    async def _result(self, number: int, line: str) -> Json:
        result: Json = {"id": _id(number, line), "custom_id": None, "response": None, "error": None}
        try:
            result["custom_id"] = (document := object_of(line)).get("custom_id")
            path, body = batch_request(document)
        except ValueError as error:
            return result | {"error": {"code": "invalid_request", "message": f"Line {number} {error}."}}
        model = str(body.get("model"))
        async with self._slots:
            response = await post(self._http, self._base + path, body | FLEX, waits=model not in self._closed)
        answer: object = response.text
        with suppress(ValueError):
            answer = response.json()
        id_ = response.headers.get("x-request-id")
        result["response"] = {"status_code": response.status_code, "request_id": id_, "body": answer}
        if response.status_code in CLOSED:
            raise _ClosedError(model, result, response)
        if response.is_success:
            self._answered.add(model)
        return result

    async def _next(self, started: deque[asyncio.Task[Json]]) -> Json:
        """A model that has never answered fails its own lines, if another does answer. Else the run stops."""
        try:
            return await started.popleft()
        except _ClosedError as closed:
            pending = set(started)
            while pending and not self._answered:
                _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
            if not self._answered or closed.model in self._answered:
                raise refusal(closed.response) from None
            self._closed.add(closed.model)
            return closed.result

    async def each(self, lines: Iterator[tuple[int, str]], write: Callable[[Json], None]) -> None:
        started = deque[asyncio.Task[Json]]()
        try:
            for line in lines:
                started.append(asyncio.create_task(self._result(*line)))
                if len(started) >= self._most_ahead:
                    write(await self._next(started))
            while started:
                write(await self._next(started))
        finally:
            for task in started:
                task.cancel()
            await asyncio.gather(*started, return_exceptions=True)


@click.command()
@click.argument("source", metavar="IN", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("target", metavar="OUT", type=click.Path(dir_okay=False, path_type=Path))
@url_option
@click.option(
    "--concurrency", type=click.IntRange(1, 1024), default=64, show_default=True, help="Requests at a time."
)
@options.api_key_option
@options.cluster_options
def batch(source: Path, target: Path, url: str | None, concurrency: int, api_key: str | None) -> None:
    """Runs a file of requests on what other callers leave free.

    IN and OUT have the format of OpenAI's Batch API. Run it again, and it goes on where it stopped.
    """
    if not source.is_file():
        raise click.BadParameter("must be a file, since it is read more than once", param_hint="IN")
    total, (base, http) = sum(1 for _ in lines_of(source)), client(url, api_key)
    try:
        with target.open("a+b") as output:
            _lock(output, target)
            done, failed = _resume(output, source, target)
            lines = (line for at, line in enumerate(lines_of(source)) if at >= done)
            with click.progressbar(length=total, show_pos=True, file=sys.stderr, label="Requests") as bar:
                bar.update(done)

                def write(result: Json) -> None:
                    nonlocal failed
                    output.write(json.dumps(result).encode() + b"\n")
                    output.flush()
                    failed += _has_failed(result)
                    bar.update(1)

                async def run() -> None:
                    async with http:
                        await _Run(http, base, concurrency).each(lines, write)

                try:
                    asyncio.run(run())
                except ModelyardError as error:
                    raise ModelyardError(
                        f"{error}\nThe results so far are kept. The same command goes on from there."
                    ) from None
    except OSError as error:
        raise ModelyardError(
            f"{target}: {error.strerror or 'it must be a file, so that a run can resume'}"
        ) from None
    if total and failed == total:
        raise ModelyardError(f"No request succeeded. {target} has the errors. Delete it to try again.")
    note(
        f"{total - failed} of {total} requests succeeded."
        + f" {target} has the errors of the others." * bool(failed)
    )
