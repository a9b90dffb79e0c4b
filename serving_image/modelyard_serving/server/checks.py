"""Runs `spec.checks` through the task's own routes, past the keys and the limits."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus

import httpx2
import regex
from starlette.types import ASGIApp

from modelyard.errors import ModelError
from modelyard.resources.checks import Check, Expectation
from modelyard.resources.model_caller import MOST_PRIORITY
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.tasks import ROUTES, Task
from modelyard_common.launch import ServingSpec
from modelyard_serving.admission.callers import RequestUsage, counting_usage

CHECK_SECONDS, MATCH_SECONDS = 60, 1
# A check that gets no answer, as from a full queue or a provider's outage, is tried this often.
TRIES, PAUSE_SECONDS = 3, 5
MAX_TOKENS = 256
LONGEST_EXPECTED, LONGEST_ANSWER = 120, 240


@dataclass(frozen=True)
class _Answer:
    text: str
    calls: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    is_cut: bool = False


def _quoted(text: str, longest: int) -> str:
    return json.dumps(text[:longest], ensure_ascii=False) + "..." * (len(text) > longest)


def _request(check: Check, spec: ServingSpec, adapter: str | None) -> tuple[str, Json]:
    body = {name: value for name, value in check.request.items() if name not in ("model", "service_tier")}
    if spec.task is not Task.TEXT2TEXT:
        greedy: dict[Task, Json] = {
            Task.TEXT_REWRITER: {"do_sample": False},
            Task.SPEECH2TEXT: {"temperature": 0, "response_format": "json"},
        }
        return ROUTES[spec.task][0], body | greedy.get(spec.task, {})
    body.pop("stream_options", None)
    if "max_completion_tokens" not in body:
        body.setdefault("max_tokens", min(MAX_TOKENS, spec.config.max_total_tokens // 2))
    # Some hosted models take only their own temperature.
    temperature = body.get("temperature", 0) if spec.hosted else 0
    body |= {"model": adapter or spec.model, "temperature": temperature, "stream": False, "n": 1}
    return "/v1/completions" if "prompt" in body else "/v1/chat/completions", body


def _answer(document: Json) -> _Answer:
    if "data" in document:
        labels = [one["label"] for one in document["data"]]
        return _Answer(", ".join(labels), labels=labels)
    choice = document.get("choices", [document])[0]
    message = choice.get("message", {})
    return _Answer(
        choice.get("text") or message.get("content") or "",
        [one["function"]["name"] for one in message.get("tool_calls") or () if "function" in one],
        is_cut=choice.get("finish_reason") == "length",
    )


def _matches(pattern: str, text: str) -> bool:
    with suppress(TimeoutError):
        return regex.search(pattern, text, timeout=MATCH_SECONDS, concurrent=True) is not None
    return False


def _unmet(expect: Expectation, answer: _Answer) -> Iterator[str]:
    if expect.contains and expect.contains not in answer.text:
        yield f"an answer that contains {_quoted(expect.contains, LONGEST_EXPECTED)}"
    if expect.matches and not _matches(expect.matches, answer.text):
        yield f"an answer that matches {_quoted(expect.matches, LONGEST_EXPECTED)}"
    if expect.tool_call and expect.tool_call not in answer.calls:
        yield f"a call of {_quoted(expect.tool_call, LONGEST_EXPECTED)}"
    if expect.label and set(answer.labels) != {expect.label}:
        yield f"the label {_quoted(expect.label, LONGEST_EXPECTED)}"


async def _post(api: ASGIApp, path: str, body: Json) -> httpx2.Response | None:
    transport = httpx2.ASGITransport(api, raise_app_exceptions=False)
    with counting_usage(RequestUsage(priority=MOST_PRIORITY, is_check=True)) as usage, suppress(TimeoutError):
        try:
            async with asyncio.timeout(CHECK_SECONDS):
                response = await transport.handle_async_request(
                    httpx2.Request("POST", f"http://localhost{path}", json=body)
                )
                await response.aread()
                return response
        finally:
            usage.end()
    return None


async def _problem(api: ASGIApp, check: Check, spec: ServingSpec, adapter: str | None) -> str | None:
    for tries_left in reversed(range(TRIES)):
        response = await _post(api, *_request(check, spec, adapter))
        is_busy = response is None or response.status_code in (HTTPStatus.TOO_MANY_REQUESTS, 500, 502, 503)
        if not (is_busy and tries_left):
            break
        await asyncio.sleep(PAUSE_SECONDS)
    if response is None:
        return f"had no answer within {CHECK_SECONDS} s, {TRIES} times. Give it a lower max_tokens."
    if not response.is_success:
        return f"was answered with {response.status_code}: {response.json()['error']['message']}"
    answer = _answer(response.json())
    if not (expected := await asyncio.to_thread(next, _unmet(check.expect, answer), None)):
        return None
    came = f"calls of {', '.join(answer.calls)}" if answer.calls else _quoted(answer.text, LONGEST_ANSWER)
    return f"expected {expected}, and got {came}{', which ran to its token limit' * answer.is_cut}."


async def run_checks(
    api: ASGIApp, spec: ServingSpec, checks: Sequence[Check], adapters: Sequence[str]
) -> None:
    """Raises ModelError for the first check that fails. `adapters` are the names that checks may ask for."""
    for check in checks:
        adapter = check.adapter_among(adapters)
        if problem := await _problem(api, check, spec, adapter):
            whose = f" of the adapter {adapter}" if adapter else ""
            raise ModelError(Reason.CHECK_FAILED, f"The check {check.name}{whose} {problem}")
