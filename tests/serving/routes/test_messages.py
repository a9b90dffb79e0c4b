"""Anthropic's Messages API, through its own package."""

import anthropic
import pydantic
import pytest
from anthropic.types import Message

from tests.support.events import events
from tests.support.scripted_agent import ANSWER, CALLS, CITY, SYSTEM

PATH = "/v1/messages"
TOOLS = [{"name": "weather", "input_schema": CITY}, {"name": "now", "input_schema": {"type": "object"}}]
THINKING = {"type": "enabled", "budget_tokens": 1024}


def user(content):
    return {"role": "user", "content": content}


def ask(server, *messages, **options):
    """Asks for the reply whole and through the client's stream helper, which must agree."""
    body = {"model": "tiny", "max_tokens": 32_000, "messages": list(messages)} | options
    whole = Message.model_validate(server.post(PATH, **body))
    with server.anthropic.messages.stream(model="tiny", max_tokens=1, messages=[], extra_body=body) as stream:
        streamed = stream.get_final_message()

    def summary(message):
        blocks = [block.model_dump(exclude={"id"}, exclude_none=True) for block in message.content]
        return blocks, message.stop_reason, message.stop_sequence, message.usage.output_tokens

    assert summary(streamed) == summary(whole)
    assert events(server, PATH, **body)[-1] == {"type": "message_stop"}
    return whole


def test_a_reply_is_thinking_text_and_calls_whose_input_streams(agent):
    message = ask(agent, user("The weather?"), tools=TOOLS, thinking=THINKING)
    thought, text, *calls = message.content
    assert (thought.thinking, text.text, message.stop_reason) == ("It may rain.", "Let me look.", "tool_use")
    assert [(call.name, call.input) for call in calls] == CALLS
    streamed = events(agent, PATH, messages=[user("The weather?")], tools=TOOLS, max_tokens=99)
    blocks = [(one["index"], one["content_block"]["type"]) for one in streamed if "content_block" in one]
    pieces = [one["delta"]["partial_json"] for one in streamed if "partial_json" in one.get("delta", {})]
    assert blocks == [(0, "text"), (1, "tool_use"), (2, "tool_use")]
    assert (streamed[0]["type"], pieces) == ("message_start", ['{"city": "Zü', "rich", '"}', "{}"])


def test_a_tool_loop_makes_the_prompt_of_the_same_chat_and_reports_the_cache(agent):
    system = [
        {"type": "text", "text": "x-anthropic-billing-header: cch=1f3;"},
        {"type": "text", "text": SYSTEM, "cache_control": {"type": "ephemeral"}},
    ]
    options = {"model": "tiny", "system": system, "tools": TOOLS, "thinking": THINKING}
    first = agent.anthropic.messages.create(**options, max_tokens=2000, messages=[user("The weather?")])
    calls = first.content[2:]
    results = [{"type": "tool_result", "tool_use_id": one.id, "content": "20 degrees"} for one in calls]
    history = [user("The weather?"), {"role": "assistant", "content": first.content}, user(results)]
    second = agent.anthropic.messages.create(**options, max_tokens=2000, messages=history)
    made = [{"id": one.id, "name": one.name, "arguments": one.input} for one in calls]
    chat = [
        {"role": "system", "content": SYSTEM},
        user("The weather?"),
        {
            "role": "assistant",
            "content": "Let me look.",
            "reasoning_content": "It may rain.",
            "tool_calls": made,
        },
        *({"role": "tool", "tool_call_id": one.id, "content": "20 degrees"} for one in calls),
    ]
    tools = [{"function": {"name": one["name"], "parameters": one["input_schema"]}} for one in TOOLS]
    count, usage = agent.post("/tokenize", messages=chat, tools=tools)["count"], second.usage
    assert (second.content[0].text, second.stop_reason) == (ANSWER, "end_turn")
    assert usage.input_tokens + usage.cache_read_input_tokens == count > usage.input_tokens
    assert agent.anthropic.messages.count_tokens(**options, messages=history).input_tokens == count


def test_a_reply_says_what_ended_it(agent):
    stopped = ask(agent, user("How many degrees?"), stop_sequences=["never", "joy"])
    assert (stopped.content[0].text, stopped.stop_reason, stopped.stop_sequence) == (
        "Sunny. En",
        "stop_sequence",
        "joy",
    )
    assert ask(agent, user("How many degrees?"), max_tokens=1).stop_reason == "max_tokens"


def test_the_reply_goes_on_with_a_last_message_of_the_assistant(server):
    messages = [user("Hello"), {"role": "assistant", "content": "Good"}]
    tokens = server.post("/tokenize", messages=messages, continue_final_message=True)["tokens"]
    [expected] = server.post("/v1/completions", prompt=tokens, max_tokens=5, temperature=0)["choices"]
    message = ask(server, *messages, max_tokens=5, temperature=0)
    assert (message.content[0].text, message.usage.input_tokens + message.usage.cache_read_input_tokens) == (
        expected["text"],
        len(tokens),
    )


def test_an_output_format_and_a_forced_tool_are_enforced(server):
    class Answer(pydantic.BaseModel):
        sure: bool

    options = {
        "model": "tiny",
        "max_tokens": 200,
        "messages": [user("Hello")],
        "extra_body": {"temperature": 0},
    }
    assert isinstance(server.anthropic.messages.parse(**options, output_format=Answer).parsed_output, Answer)
    tools = [
        {"name": name, "input_schema": {"type": "object", "properties": {}}} for name in ("now", "later")
    ]
    message = server.anthropic.messages.create(
        **options, tools=tools, tool_choice={"type": "tool", "name": "later"}
    )
    assert [(block.name, block.input) for block in message.content] == [("later", {})]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"max_tokens": None}, "max_tokens: required"),
        ({"messages": [user("Hello " * 20_000)]}, "prompt is too long"),
        ({"tools": [{"type": "web_search_20250305", "name": "web_search"}]}, "does not run here"),
        ({"tool_choice": {"type": "any"}}, "tool_choice: "),
        ({"stop_sequences": ["x" * 300]}, "stop_sequences: "),
        ({"temprature": 1}, "Did you mean temperature?"),
        (
            {"messages": [user([{"type": "document", "source": {"type": "base64", "data": ""}}])]},
            "Send a document's text",
        ),
    ],
)
def test_a_wrong_request_is_refused_in_anthropics_shape(server, fields, words):
    response = server.http.post(PATH, json={"max_tokens": 1, "messages": [user("Hello")]} | fields)
    error = anthropic.types.ErrorResponse.model_validate({"request_id": None, **response.json()}).error
    assert (response.status_code, error.type, words in error.message) == (
        400,
        "invalid_request_error",
        True,
    ), error
