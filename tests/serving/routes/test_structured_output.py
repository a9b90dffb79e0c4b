"""The model's weights are random, so only the guide makes sense of its replies."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from hack.processes import eventually
from tests.support.tiny_models import BROKEN

HELLO = [{"role": "user", "content": "Hello"}]
CHAT = "/v1/chat/completions"
ODD = ["", " a", 'q"\\', "é🙂\x7f", "<|turn|>", "a/b\n"]


def replies(server, **fields):
    choices = server.post(CHAT, **{"messages": HELLO, "n": 12, "seed": 0, "max_tokens": 200} | fields)[
        "choices"
    ]
    assert {choice["finish_reason"] for choice in choices} == {"stop"}
    return [choice["message"]["content"] for choice in choices]


@pytest.mark.parametrize(
    ("fields", "pattern"),
    [
        ({"guided_regex": r"^\d{3}/[a-c]\w$"}, "[0-9]{3}/[a-c][A-Za-z0-9_]"),
        ({"guided_grammar": 'root ::= "(" item ")"\nitem ::= [a-c] | "x" item'}, r"\(x*[a-c]\)"),
        ({"guided_grammar": 'start: WORD ("," WORD)?\nWORD: /[a-c]{2}/'}, "[a-c]{2}(,[a-c]{2})?"),
        ({"guided_json": '{"type": "integer", "minimum": 10, "maximum": 49}'}, "[1-4][0-9]"),
        (
            {
                "guided_json": {"items": {"type": "boolean"}, "type": "array", "minItems": 2, "maxItems": 2},
                "guided_whitespace_pattern": "",
            },
            r"\[(true|false),(true|false)\]",
        ),
        ({"guided_regex": "[a-c]{2}", "ignore_eos": True}, "[a-c]{2}"),
    ],
)
def test_a_reply_has_the_form_that_was_asked_for(server, fields, pattern):
    texts = replies(server, **fields)
    assert [text for text in texts if not re.fullmatch(pattern, text)] == []
    assert len(set(texts)) > 1


@pytest.mark.parametrize("choice", ODD)
def test_a_choice_is_any_text_on_every_route(server, choice):
    assert set(replies(server, guided_choice=[choice])) == {choice}
    assert "".join(line["content"] for line in server.complete(messages=HELLO, choices=[choice])) == choice
    assert server.post("/v1/completions", prompt="x", guided_choice=[choice])["choices"][0]["text"] == choice


def test_a_choice_that_starts_another_can_be_chosen_and_so_can_the_other(server):
    assert set(replies(server, guided_choice=["a", "ab"], temperature=2, n=40)) == {"a", "ab"}


def test_min_tokens_lengthens_a_reply_as_far_as_the_guide_allows(server, engine):
    fields = {"guided_regex": "a{1,4}", "min_tokens": 9}
    if engine == "vllm":
        assert server.refusal(CHAT, messages=HELLO, **fields)[:2] == (501, "min_tokens")
    else:
        assert set(replies(server, **fields)) == {"aaaa"}


def test_white_space_in_json_is_bounded(server):
    spaces = server.post("/tokenize", prompt=" \n\t", add_special_tokens=False)["tokens"]
    [closer] = server.post("/tokenize", prompt="}", add_special_tokens=False)["tokens"]
    bias = dict.fromkeys(spaces, 100) | {closer: 50}
    assert [
        json.loads(text) for text in replies(server, response_format={"type": "json_object"}, logit_bias=bias)
    ] == [{}] * 12


def test_each_sequence_of_a_batch_follows_its_own_guide(server):
    def ask(number):
        guide = {"guided_regex": f"{number}[a-z]{{30}}"} if number % 3 else {"logit_bias": {BROKEN: -100}}
        return server.post(CHAT, messages=HELLO, temperature=0, max_tokens=40, **guide)["choices"][0][
            "message"
        ]["content"]

    alone = list(map(ask, range(9)))
    with ThreadPoolExecutor(9) as clients:
        assert list(clients.map(ask, range(9))) == alone
    assert [text[0] for number, text in enumerate(alone) if number % 3] == list("124578")


def chain(length):
    return "start: r0\n" + "".join(f'r{at}: "a" r{at + 1}\n' for at in range(length)) + f'r{length}: "b"'


def references(length):
    return {
        "$ref": "#/$defs/0",
        "$defs": {str(at): {"$ref": f"#/$defs/{at + 1}"} for at in range(length)} | {str(length): {}},
    }


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"guided_json": {"type": "array", "uniqueItems": True}}, "uniqueItems"),
        ({"guided_json": {"not": {"type": "string"}, "x-guidance": {"lenient": True}}}, '"not"'),
        ({"guided_json": {"type": "string", "format": "colour"}}, "format: colour"),
        ({"guided_json": {"oneOf": [{"type": "integer"}, {"type": "number"}]}}, "oneOf"),
        ({"guided_json": {"type": "integer", "minimum": 2, "maximum": 1}}, "minimum"),
        ({"guided_json": {"$ref": "#"}}, "no text matches"),
        ({"guided_json": references(10_000)}, "too large, or nested too deeply"),
        ({"guided_json": "{"}, "EOF"),
        (
            {"response_format": {"type": "json_schema", "json_schema": {"schema": {"if": {}, "then": {}}}}},
            '"if"',
        ),
        ({"response_format": {"type": "json_schema"}}, "json_schema"),
        ({"guided_regex": "(?=a)b"}, "look-ahead"),
        ({"guided_grammar": "start: missing"}, "missing"),
        ({"guided_grammar": "root ::= ("}, "cannot be enforced"),
        ({"guided_grammar": chain(20_000)}, "too large, or nested too deeply"),
        ({"guided_choice": []}, "at least 1"),
        (
            {"tools": [{"function": {"name": "f", "parameters": {"propertyNames": {}}, "strict": True}}]},
            "propertyNames",
        ),
    ],
    ids=lambda value: str(value)[:50],
)
def test_what_cannot_be_enforced_is_refused_by_name(server, fields, words):
    status, param, message = server.refusal(CHAT, messages=HELLO, stream=True, **fields)
    assert (status, param, words in message) == (400, *fields, True), message


def test_two_forms_or_a_huge_one_are_refused(server):
    assert "both set" in server.refusal("/complete", messages=HELLO, choices=["a"], guided_regex="a")[2]
    assert server.refusal("/complete", messages=HELLO, choices=["a" * 600_000])[:2] == (413, "choices")


def test_a_stream_goes_on_while_a_grammar_is_compiled(server):
    endless = {"messages": HELLO, "ignore_eos": True, "logit_bias": {BROKEN: -100}}
    large = {"messages": HELLO, "max_tokens": 1, "guided_json": {"enum": [f"w{at}" for at in range(45_000)]}}
    with server.http.stream("POST", "/complete", json=endless) as stream, ThreadPoolExecutor(1) as client:
        lines = stream.iter_lines()
        next(lines)
        before = server.metric("first_token_seconds_count"), server.metric("generated_tokens_total")
        guided = client.submit(server.post, CHAT, **large)
        eventually(lambda: server.metric("generated_tokens_total") > before[1] + 20)
        assert server.metric("first_token_seconds_count") == before[0]
        assert guided.result()["choices"][0]["message"]["content"] == '"'
