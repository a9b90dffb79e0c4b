"""`provider: openai`, in front of a real second server."""

import json
from contextlib import contextmanager

import httpx2
import pytest
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry

from modelyard_common.launch import ServingSpec
from modelyard_serving.apps.hosted import HostedText
from modelyard_serving.server.api import Lifecycle, create_api
from tests.support.server import Server, serving_asgi

pytestmark = pytest.mark.slow

CHAT = "/v1/chat/completions"
HELLO = [{"role": "user", "content": "Hello"}]
SCHEMA = {
    "type": "object",
    "properties": {"n": {"enum": [1, 2]}},
    "required": ["n"],
    "additionalProperties": False,
}
TOOLS = [{"type": "function", "function": {"name": "files/count", "parameters": SCHEMA}}]


@contextmanager
def in_front_of(url, folder):
    (folder / "key").write_text("secret-key")
    source = {
        "provider": "openai",
        "model": "tiny",
        "baseURL": f"{url}/v1",
        "apiKeySecretRef": {"name": "a", "key": "b"},
    }
    spec = ServingSpec(
        model="front", task="text2text", folder="", hosted=source, key_file=str(folder / "key")
    )
    (app := HostedText(spec, CollectorRegistry())).start()
    with (
        serving_asgi(create_api(app, Lifecycle(loaded=True))) as own,
        httpx2.Client(base_url=own, trust_env=False) as http,
    ):
        yield Server(None, None, http)


@pytest.fixture(scope="module")
def front(server, tmp_path_factory):
    with in_front_of(server.url, tmp_path_factory.mktemp("front")) as front:
        yield front


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"temperature": 1, "seed": 3, "top_p": 0.9},
        {"response_format": {"type": "json_schema", "json_schema": {"name": "a", "schema": SCHEMA}}},
    ],
)
def test_the_reply_and_its_usage_are_the_second_servers(server, front, fields):
    asked = {
        "messages": [{"role": "system", "content": "Be brief."}, *HELLO],
        "max_tokens": 30,
        "temperature": 0,
    } | fields
    direct, hosted = (one.post(CHAT, **asked) for one in (server, front))
    assert hosted["choices"] == direct["choices"]
    assert hosted["usage"]["total_tokens"] == direct["usage"]["total_tokens"]


def test_a_call_and_its_result_pass_also_on_anthropics_route(front):
    tools = [{"name": "files.count", "input_schema": SCHEMA}]
    asked = {"model": "front", "max_tokens": 200, "tools": tools}
    reply = front.anthropic.messages.create(
        messages=HELLO, tool_choice={"type": "tool", "name": "files.count"}, **asked
    )
    [call] = reply.content
    assert (reply.stop_reason, call.name, call.input["n"] in (1, 2)) == ("tool_use", "files.count", True)
    result = {"type": "tool_result", "tool_use_id": call.id, "content": "Seven"}
    history = [*HELLO, {"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    assert (
        front.anthropic.messages.create(messages=history, **asked | {"max_tokens": 1}).usage.output_tokens
        == 1
    )


def test_the_second_servers_refusal_keeps_its_status_and_code(front):
    refused = front.http.post(CHAT, json={"messages": HELLO, "max_tokens": 10**6})
    assert (refused.status_code, refused.json()["error"]["code"]) == (400, "context_length_exceeded")


def streaming(*deltas, finish="stop"):
    choices = [{"delta": one} for one in deltas] + [{"delta": {}, "finish_reason": finish}]
    return PlainTextResponse("".join(f"data: {json.dumps({'choices': [one]})}\n\n" for one in choices))


def test_a_service_that_reports_no_usage_is_still_counted_and_a_cut_stream_is_an_error(tmp_path):
    with serving_asgi(streaming({"content": "12345678"})) as url, in_front_of(url, tmp_path) as front:
        assert front.post(CHAT, messages=HELLO)["usage"]["completion_tokens"] == 2
    with serving_asgi(streaming({"content": "1"}, finish=None)) as url, in_front_of(url, tmp_path) as front:
        assert front.refusal(CHAT, messages=HELLO)[0] == 502


@pytest.mark.parametrize(
    "pieces",
    [
        [(0, "a", '{"n":'), (1, "b", '{"n":2}'), (0, None, "1}")],
        [(0, "a", '{"n":1}'), (0, "b", '{"n":'), (0, None, "2}")],
    ],
)
def test_calls_are_told_apart_by_their_index_or_their_id(tmp_path, pieces):
    deltas = [
        {"tool_calls": [{"index": at, "id": id_, "function": {"name": id_, "arguments": text}}]}
        for at, id_, text in pieces
    ]
    with serving_asgi(streaming(*deltas)) as url, in_front_of(url, tmp_path) as front:
        calls = front.post(CHAT, messages=HELLO, tools=TOOLS)["choices"][0]["message"]["tool_calls"]
    assert [(one["function"]["name"], json.loads(one["function"]["arguments"])) for one in calls] == [
        ("a", {"n": 1}),
        ("b", {"n": 2}),
    ]
