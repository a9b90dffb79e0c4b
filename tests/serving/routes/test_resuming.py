"""A stream that is resumed from its journal equals one that is not, wherever it was cut."""

import json
import re

import pytest

from modelyard_common.keep_alive import record_end
from modelyard_common.resuming import JOURNAL_MARK, RESUME_HEADER, Position
from tests.support.resuming import kept_stream, send
from tests.support.scripted_agent import CITY

CHAT, HELLO = "/v1/chat/completions", [{"role": "user", "content": "Hello"}]
STREAM = {"stream": True, "temperature": 0, "max_tokens": 12}
USAGE = STREAM | {"stream_options": {"include_usage": True}, "ignore_eos": True}
WEATHER, FUNCTION = [{"role": "user", "content": "The weather?"}], {"name": "weather", "parameters": CITY}
SCHEMA = {"type": "json_schema", "json_schema": {"name": "city", "schema": CITY}}


def rounded(text):
    """A prefill and a decode differ in a logprob's last digits."""
    return [
        round(float(one), 2) if number % 2 else one
        for number, one in enumerate(re.split(rb"(-\d+\.\d+)", text))
    ]


def by_choice(text):
    """Replies to one request may interleave in another order."""
    return sorted(
        text.split(b"\n\n"), key=lambda one: re.findall(rb'"choices":\[\{"index":(\d)', one) or [b"z"]
    )


def check_every_cut(server, path, body):
    raw = send(server, path, kept_stream(path, body)).raise_for_status().content
    expected = kept_stream(path, body).records(raw)
    assert (raw[:1], JOURNAL_MARK in expected) == (JOURNAL_MARK, False)
    ends = [found.end() for found in re.finditer(rb"[}\]]" + record_end(path) + rb"(?<!\]\]\n)", raw)]
    for end in ends[1::2]:
        # The cut is in the middle of the next record.
        sent = (kept := kept_stream(path, body)).records(raw[: end + 5])
        kept.may_resume(type("Pod", (), {"terminating": True}))
        sent += kept.records(send(server, path, kept).raise_for_status().content)
        assert rounded(b"".join(by_choice(sent))) == pytest.approx(
            rounded(b"".join(by_choice(expected))), abs=0.011
        )
    assert len(ends) > 2
    return expected


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (CHAT, USAGE | {"messages": HELLO, "model": "law", "logprobs": True, "top_logprobs": 2}),
        (CHAT, USAGE | {"messages": HELLO, "n": 3, "repetition_penalty": 1.3, "min_tokens": 5}),
        ("/v1/completions", USAGE | {"prompt": ["One", "Two"], "echo": True, "logprobs": 1}),
        ("/complete", {"messages": HELLO, "max_new_tokens": 24, "temperature": 0, "ignore_eos": True}),
    ],
)
def test_replies_go_on_with_the_same_tokens_ids_and_usage(server, path, body):
    check_every_cut(server, path, body)


@pytest.mark.parametrize(
    "more", [{"response_format": SCHEMA}, {"temperature": 1, "seed": 3, "n": 2}, {"frequency_penalty": 1.5}]
)
def test_a_grammar_a_seed_and_a_penalty_go_on_but_not_on_vllm(server, engine, more):
    body = USAGE | {"messages": HELLO} | more
    if engine == "vllm":
        assert JOURNAL_MARK not in send(server, CHAT, kept_stream(CHAT, body)).raise_for_status().content
    else:
        check_every_cut(server, CHAT, body)


@pytest.mark.parametrize(
    ("path", "body", "found"),
    [
        (CHAT, {"messages": WEATHER, "tools": [{"type": "function", "function": FUNCTION}]}, b"call_"),
        ("/v1/responses", {"input": WEATHER, "tools": [{"type": "function", **FUNCTION}]}, b"call_"),
        (
            "/v1/messages",
            {"messages": WEATHER, "tools": [{"name": "weather", "input_schema": CITY}]},
            b"call_",
        ),
        (CHAT, {"messages": [{"role": "user", "content": "degrees?"}], "stop": "Enjoy it"}, b'"stop"'),
    ],
)
def test_reasoning_calls_and_stop_strings_go_on(agent, path, body, found):
    limit = {} if "input" in body else {"max_tokens": 50}
    body = {"model": "tiny", "stream": True, **limit, **body}
    # A stream that is resumed before its first token counts the cached tokens of its second pod.
    agent.http.post(path, json=body).raise_for_status()
    assert found in check_every_cut(agent, path, body)


def test_a_made_up_journal_is_counted_in_full_and_cannot_change_the_prompt(server):
    body = USAGE | {"messages": HELLO}
    start = send(server, CHAT, kept_stream(CHAT, body)).content.partition(b"\n")[0] + b"\n"

    def resume(steps, body=body):
        journal = start + JOURNAL_MARK + json.dumps(steps).encode() + b"\n"
        headers = {RESUME_HEADER: str(Position(len(journal)))}
        return server.http.post(CHAT, content=journal + json.dumps(body).encode(), headers=headers)

    before = server.metric("generated_tokens_total")
    assert '"completion_tokens":12' in resume([[0, 70, 0, None, []]] * 9).text
    assert server.metric("generated_tokens_total") - before == 12
    assert "cannot have" in resume([[0, 10**6, 0, None, []]]).text
    assert "no reply" in resume([[1, 70, 0, None, []]]).text
    assert resume([], body | {"messages": HELLO * 3}).status_code == 400
    assert server.http.post(CHAT, json=body, headers={RESUME_HEADER: "-1 x"}).status_code == 400


def test_a_resumed_stream_that_ends_before_what_was_sent_is_cut(server):
    body = USAGE | {"messages": HELLO}
    raw = send(server, CHAT, kept_stream(CHAT, body)).content
    (kept := kept_stream(CHAT, body)).records(raw[: len(raw) // 2])
    position = kept.position._replace(sent_bytes=10**6)
    with pytest.raises(Exception, match="incomplete chunked read"):
        server.http.post(CHAT, content=kept.content, headers={RESUME_HEADER: str(position)})
