import json
from contextlib import ExitStack

import pytest

from hack.processes import eventually
from tests.support.tiny_models import BROKEN

HELLO = [{"role": "user", "content": "Hello"}]
ENDLESS = {"messages": HELLO, "ignore_eos": True, "logit_bias": {BROKEN: -100}}


def busy(server):
    return server.metric("requests_running", "requests_waiting")


def test_the_routes_that_every_app_has(server, engine):
    assert [server.status(path) for path in ("/healthz", "/readyz", "/docs")] == [200] * 3
    info = server.http.get("/info").json()
    assert (info["model"], info["task"], info["engine"], info["dtype"]) == (
        "tiny",
        "text2text",
        engine,
        "float32",
    )
    assert info["config"]["maxTotalTokens"] == info["limits"]["total_tokens"] == 100_000
    assert [model.id for model in server.openai.models.list()] == ["tiny", "law", "verse"]
    schemas = server.http.get("/openapi.json").json()["components"]["schemas"]
    assert "max_new_tokens" in schemas["CompleteRequest"]["properties"]


def test_metrics_count_requests_and_tokens(server):
    names = ("generated_tokens_total", "prompt_tokens_total", "first_token_seconds_count")
    before = [server.metric(name) for name in names]
    usage = server.complete(**ENDLESS, max_new_tokens=7)[-1]["usage"]
    assert [server.metric(name) - old for name, old in zip(names, before, strict=True)] == [
        7,
        usage["prompt_tokens"],
        1,
    ]
    assert 'modelyard_requests_total{route="/complete",status="200"}' in server.http.get("/metrics").text


def test_a_request_id_is_taken_or_made(server):
    assert server.http.get("/nowhere", headers={"X-Request-Id": "mine-1"}).headers["x-request-id"] == "mine-1"
    made = {
        server.http.get("/info", headers={"X-Request-Id": "a b"}).headers["x-request-id"] for _ in range(2)
    }
    assert len(made) == 2


@pytest.mark.parametrize(
    ("body", "status", "param", "words"),
    [
        ({}, 400, "messages", "messages: required"),
        ({"messages": []}, 400, "messages", "at least 1"),
        ({"messages": "Hello"}, 400, "messages", "list"),
        ({"messages": [{"role": "user"}]}, 400, "messages[0]", "needs content"),
        ({"messages": [{"role": "user", "content": 1}]}, 400, "messages[0].content", "string or a list"),
        ({"messages": [{"role": "king", "content": ""}]}, 400, "messages[0].role", "'user'"),
        ({"messages": HELLO, "temprature": 1}, 400, "temprature", "unknown field"),
        ({"messages": HELLO, "temperature": -1}, 400, "temperature", "greater than"),
        ({"messages": HELLO, "seed": 10**30}, 400, "seed", "less than"),
        ({"messages": HELLO, "logit_bias": {"999": 1}}, 400, "logit_bias", "999"),
        ({"messages": [{"role": "user", "content": "x" * 1_000_001}]}, 413, "messages", "1,000,000"),
        ({"messages": HELLO, "tools": [{"type": "function"}]}, 400, "tools[0].function", "required"),
        ({"messages": HELLO, "tool_choice": "required"}, 400, "tool_choice", "at least one"),
        ({"messages": HELLO, "tool_choice": {"function": {"name": "f"}}}, 400, "tool_choice", "called f"),
        ({"messages": HELLO, "tool_choice": "any"}, 400, "tool_choice", "none, auto, required"),
        ({"messages": HELLO, "tools": [{"function": {"name": "f"}}] * 2}, 400, "tools", "two are called f"),
        (
            {"messages": HELLO, "chat_template_kwargs": {"chat_template": "x"}},
            400,
            "chat_template_kwargs",
            "cannot set",
        ),
        (
            {"messages": [{"role": "user", "content": [{"type": "input_audio"}]}]},
            501,
            "messages[0].content[0]",
            "only text and image_url",
        ),
        (
            {
                "messages": [
                    {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}
                ]
            },
            501,
            "messages[0].content[0]",
            "reads text only",
        ),
    ],
)
@pytest.mark.parametrize("path", ["/complete", "/v1/chat/completions"])
def test_a_wrong_request_is_refused_by_its_field(server, path, body, status, param, words):
    response = server.http.post(path, json=body)
    error = response.json()["error"]
    assert (response.status_code, error["param"]) == (status, param)
    assert words in error["message"]
    assert set(error) == {"message", "type", "param", "code"}


@pytest.mark.parametrize(
    "content",
    [b"", b"{", b"[]", b"\xff", b'{"temperature": NaN}', b'{"messages": "\\ud8"}', b'{"a":' * 5000],
    ids=lambda content: repr(content[:20]),
)
def test_a_body_that_is_no_json_object_is_refused(server, content):
    response = server.http.post("/complete", content=content)
    assert response.status_code == 400
    assert "JSON" in response.json()["error"]["message"]


@pytest.mark.parametrize(
    "content", [b" " * (17 << 20), iter([b" " * (1 << 20)] * 17)], ids=["sized", "chunked"]
)
def test_a_huge_body_is_refused(server, content):
    response = server.http.post("/complete", content=content)
    assert (response.status_code, "16 MiB" in response.json()["error"]["message"]) == (413, True)


def test_a_body_as_curl_sends_it_works_and_null_means_left_out(server):
    body = {"messages": HELLO, "max_new_tokens": 1, "tools": None, "top_p": None, "unknown": None}
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert server.http.post("/complete", content=json.dumps(body), headers=form).status_code == 200


def test_an_unknown_route_lists_the_known_ones(server):
    for path, status in [("/v2/chat", 404), ("/complete", 405)]:
        response = server.http.get(path)
        assert response.status_code == status
        assert "POST /v1/chat/completions" in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("path", "stream"), [("/complete", None), *(("/v1/chat/completions", s) for s in (0, 1))]
)
def test_a_client_that_leaves_stops_the_work(server, path, stream):
    with server.send(
        path, {**ENDLESS, "stream": stream, "max_new_tokens": 50_000 if stream is None else None}
    ):
        eventually(lambda: server.metric("requests_running") == 1)
    eventually(lambda: busy(server) == 0, 5)


def test_a_full_queue_answers_429_and_recovers(server):
    limits = server.http.get("/info").json()["limits"]
    with ExitStack() as clients:
        for _ in range(limits["running_requests"] + limits["waiting_requests"]):
            clients.enter_context(server.send("/v1/chat/completions", ENDLESS))
        eventually(lambda: busy(server) == limits["running_requests"] + limits["waiting_requests"])
        response = server.http.post("/complete", json=ENDLESS)
        assert (response.status_code, response.headers["retry-after"]) == (429, "1")
        assert server.status("/healthz") == 200
    eventually(lambda: busy(server) == 0)
    assert server.complete(**ENDLESS, max_new_tokens=2)[-1]["finish_reason"] == "length"


def test_a_route_of_another_task_names_what_this_model_can_do(server):
    status, _, message = server.refusal("/v1/embeddings", input="a")
    assert (status, "It answers /complete" in message) == (501, True)
