"""Reasoning and tool calls, from a model that recites and has no chat template of its own."""

import json
from typing import Literal

import openai
import pydantic
import pytest

from tests.support import scripted_model, templates
from tests.support.server import local_manifest, run

SPECIAL = ["<think>", "</think>", "<tool_call>", "</tool_call>"]
SCRIPTS = {
    "two calls": [
        *("<think>", "\nIt may", " rain.\n", "</think>", "\n\nLet me", " look.\n"),
        *("<tool_call>", '\n{"name": "weather", ', '"arguments": {"city": "Zü', 'rich"}}\n', "</tool_call>"),
        *("\n<tool", '_call>{"name": "now"}</tool_', "call>"),
    ],
    "wrong call": ["Sure: <to", 'ol_call>{"name": "weather", "arguments": {"city": 7}}', "</tool_ca", "ll>"],
    "answer": ["Sun", "ny."],
}
CALLS = [("weather", {"city": "Zürich"}), ("now", {})]
CITY = {"type": "object", "properties": {"city": {"enum": ["Zürich", "Bern"]}}, "required": ["city"]}
TOOLS = [
    {"type": "function", "function": {"name": "weather", "parameters": CITY}},
    {"type": "function", "function": {"name": "now"}},
]
HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture(scope="module")
def reciter(engine, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("reciter")
    starts = scripted_model.save(scratch / "model", SCRIPTS, SPECIAL)
    with run(
        local_manifest(scratch / "model", scratch, chatTemplate=templates.RECITING, engine=engine), scratch
    ) as server:
        server.saying = lambda script: {
            "messages": HELLO,
            "temperature": 0,
            "logit_bias": {starts[script]: 20},
        }
        yield server


def ask(reciter, script="two calls", **options):
    """Asks for the reply whole and as a stream, which must agree."""
    chat, options = (
        reciter.openai.chat.completions,
        reciter.saying(script) | {"tools": TOOLS, "max_tokens": 200} | options,
    )
    whole = chat.create(model="any", messages=options.pop("messages"), extra_body=options).choices[0]
    with chat.stream(model="any", messages=HELLO, extra_body=options) as stream:
        streamed = stream.until_done().current_completion_snapshot.choices[0]

    def summary(choice):
        message = choice.message
        calls = [(one.function.name, json.loads(one.function.arguments)) for one in message.tool_calls or ()]
        return (
            getattr(message, "reasoning_content", None),
            message.content or None,
            calls,
            choice.finish_reason,
        )

    assert summary(streamed) == summary(whole)
    ids = [call.id for choice in (whole, streamed) for call in choice.message.tool_calls or ()]
    assert len(set(ids)) == len(ids)
    return summary(whole)


def test_reasoning_content_and_calls_come_apart(reciter):
    assert ask(reciter) == ("It may rain.", "Let me look.", CALLS, "tool_calls")


def test_the_native_route_sends_each_call_as_soon_as_it_is_whole(reciter):
    lines = reciter.complete(**reciter.saying("two calls"), tools=TOOLS)
    assert ["".join(line[key] for line in lines) for key in ("thinking", "content")] == [
        "It may rain.",
        "Let me look.",
    ]
    sent = [
        [(call["name"], call["arguments"]) for call in line["tool_calls"]]
        for line in lines
        if line["tool_calls"]
    ]
    assert (sent, lines[-1]["finish_reason"]) == ([CALLS[:1], CALLS[1:]], "tool_calls")


def test_a_call_that_the_token_limit_cuts_is_no_call(reciter):
    cut = 'Let me look.\n<tool_call>\n{"name": "weather", "arguments": {"city": "Zü'
    options = reciter.saying("two calls") | {"tools": TOOLS, "max_tokens": 9}
    [whole] = reciter.post("/v1/chat/completions", **options)["choices"]
    assert (whole["message"]["content"], "tool_calls" in whole["message"]) == (cut, False)
    # A stream has already sent the start of its arguments.
    chunks = reciter.openai.chat.completions.create(
        model="any", messages=HELLO, stream=True, extra_body=options
    )
    choices = [chunk.choices[0] for chunk in chunks]
    arguments = [call.function.arguments for one in choices for call in one.delta.tool_calls or ()]
    content = "".join(one.delta.content or "" for one in choices)
    assert (content, "".join(arguments), choices[-1].finish_reason) == (
        "Let me look.",
        '{"city": "Zü',
        "length",
    )
    assert ask(reciter, max_tokens=12)[2:] == (CALLS[:1], "length")


def test_without_parallel_calls_the_reply_ends_at_the_first(reciter):
    assert ask(reciter, parallel_tool_calls=False)[2:] == (CALLS[:1], "tool_calls")


def test_with_tool_choice_none_nothing_is_a_call(reciter):
    assert ask(reciter, "wrong call", tool_choice="none") == (
        None,
        "".join(SCRIPTS["wrong call"]),
        [],
        "stop",
    )


def test_a_reply_goes_back_into_the_history_as_the_client_got_it(reciter):
    class Weather(pydantic.BaseModel):
        city: Literal["Zürich"]

    chat, tools = reciter.openai.chat.completions, [openai.pydantic_function_tool(Weather, name="weather")]
    reply = (
        chat.parse(
            model="any", tools=tools, **reciter.saying("two calls"), max_tokens=99, parallel_tool_calls=False
        )
        .choices[0]
        .message
    )
    [call] = reply.tool_calls
    assert call.function.parsed_arguments == Weather(city="Zürich")

    history = [*HELLO, reply, {"role": "tool", "tool_call_id": call.id, "content": "Dry"}]
    answer = chat.create(model="any", tools=tools, **reciter.saying("answer") | {"messages": history})
    assert (answer.choices[0].message.content, answer.choices[0].finish_reason) == ("Sunny.", "stop")
    tokens = reciter.post("/tokenize", messages=[*HELLO, reply.model_dump(), history[-1]], tools=tools)[
        "tokens"
    ]
    assert len(tokens) == answer.usage.prompt_tokens
    # The template lists only the tools' names, so the system prompt describes them.
    system, rest = reciter.post("/detokenize", tokens=tokens)["prompt"].split("<|turn|>", 1)
    assert json.dumps(tools[0]["function"]["parameters"], ensure_ascii=False) in system
    assert rest == (
        "<user>Hello<|turn|><assistant><think>It may rain.</think>Let me look."
        '<tool_call>{"name": "weather", "arguments": {"city": "Zürich"}}</tool_call>'
        "<|turn|><tool>Dry<|turn|><assistant>"
    )


@pytest.mark.parametrize("name", ["weather", "now"])
def test_a_named_tool_is_called_after_the_reasoning_whatever_the_model_would_say(reciter, name):
    thinking, content, [(called, arguments)], finish = ask(
        reciter, tool_choice={"type": "function", "function": {"name": name}}
    )
    assert (thinking, content, called, finish) == ("It may rain.", None, name, "tool_calls")
    assert arguments in ([{"city": city} for city in ("Zürich", "Bern")] if name == "weather" else [{}])


def test_a_required_call_comes_at_once_when_thinking_is_off(reciter):
    options = {
        "tool_choice": "required",
        "parallel_tool_calls": False,
        "chat_template_kwargs": {"enable_thinking": False},
    }
    thinking, content, calls, finish = ask(reciter, **options)
    assert (thinking, content, len(calls), finish) == (None, None, 1, "tool_calls")


def test_guided_content_follows_the_reasoning(reciter):
    assert ask(reciter, tools=None, guided_choice=["<think>"]) == ("It may rain.", "<think>", [], "stop")


def test_a_stop_string_is_looked_for_in_the_content_alone(reciter):
    assert ask(reciter, stop=["rain", "weather"]) == ("It may rain.", "Let me look.", CALLS, "tool_calls")
    assert ask(reciter, stop=["rain", "me lo"]) == ("It may rain.", "Let ", [], "stop")


def test_a_stop_string_may_be_a_markers_text(reciter):
    assert ask(reciter, stop="</think>") == ("It may rain.", None, [], "stop")


def test_allowed_tools_are_the_only_ones_that_can_be_called(reciter):
    allowed = {"mode": "required", "tools": TOOLS[1:]}
    calls = ask(reciter, tool_choice={"type": "allowed_tools", "allowed_tools": allowed})[2]
    assert {name for name, _ in calls} == {"now"}
    unknown = {"type": "allowed_tools", "allowed_tools": {"tools": [{"function": {"name": "other"}}]}}
    assert reciter.refusal("/tokenize", messages=HELLO, tools=TOOLS, tool_choice=unknown)[:2] == (
        400,
        "tool_choice",
    )


def test_a_custom_tool_takes_free_text_whole_and_streamed_and_its_call_goes_back(agent):
    tool = {"type": "custom", "custom": {"name": "files.apply", "format": {"type": "text"}}}
    options = {"model": "any", "tools": [tool], "messages": [{"role": "user", "content": "A patch"}]}
    reply = agent.openai.chat.completions.create(**options).choices[0].message
    [call] = reply.tool_calls
    assert (call.type, call.custom.name, call.custom.input) == ("custom", "files.apply", 'one\n"two"')
    chunks = agent.openai.chat.completions.create(**options, stream=True)
    pieces = [one.custom for chunk in chunks for one in chunk.choices[0].delta.tool_calls or ()]
    assert (pieces[0]["name"], "".join(one["input"] for one in pieces)) == ("files.apply", call.custom.input)
    refusal = {"role": "assistant", "content": [{"type": "refusal", "refusal": "I will not."}]}
    history = [
        *HELLO,
        refusal,
        *HELLO,
        {"role": "assistant", "refusal": "Never."},
        *HELLO,
        reply.model_dump(),
    ]
    tokens = agent.post(
        "/tokenize",
        messages=history,
        tools=[tool],
        tool_choice={"type": "custom", "custom": {"name": "files.apply"}},
    )
    prompt = agent.post("/detokenize", tokens=tokens["tokens"])["prompt"]
    assert all(one in prompt for one in ("I will not.", "Never.", json.dumps({"input": call.custom.input})))
