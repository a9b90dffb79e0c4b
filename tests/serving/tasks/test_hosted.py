"""Through the providers' own client libraries, under `modelyard run`."""

import asyncio
import base64
import json
import os
import threading
from io import BytesIO
from pathlib import Path

import anthropic
import openai
import pydantic
import pytest
from PIL import Image

from hack.processes import eventually
from modelyard.wire.openai import ChatRequest
from modelyard_serving.hosted import call_ids, schema_check
from modelyard_serving.hosted.anthropic_request import ModelCapabilities, arguments, ignored_fields
from modelyard_serving.hosted.large_requests import ThreadedProvider
from modelyard_serving.hosted.request import hosted_request, provider_name
from modelyard_serving.media.fetching import ImageFetcher
from tests.support import providers
from tests.support.events import events
from tests.support.server import hosted
from tests.support.tiny_vision import data_url, encoded, message, noise

pytestmark = pytest.mark.slow

CHAT = "/v1/chat/completions"
HELLO = [{"role": "user", "content": "Hello"}]
MANY_PARTS = [{"role": "user", "content": [{"type": "text", "text": "Hello"}] * 1000}]
TOOLS = [
    {"type": "function", "function": {"name": name, "parameters": {"type": "object"}}}
    for name in ("weather", "now")
]
CALLS = [("weather", {"city": "Zürich"}), ("now", {})]
# What the native client always sends.
NATIVE = {
    "max_new_tokens": 16384,
    "temperature": 0.7,
    "top_p": 0.9,
    "top_k": 50,
    "repetition_penalty": 1.0,
    "tools": [],
}
THINKING = {"chat_template_kwargs": {"enable_thinking": True}}
NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}


@pytest.fixture(scope="module", params=["claude", "gemini"])
def started(request, tmp_path_factory):
    provider = providers.Anthropic() if request.param == "claude" else providers.Gemini()
    with hosted(request.param, provider, tmp_path_factory.mktemp(request.param)) as server:
        yield server


@pytest.fixture
def server(started):
    started.provider.__init__()
    return started


def test_the_native_client_gets_thinking_content_and_usage_from_a_pod_with_no_torch(server):
    server.provider.reply = [("thinking", "Hm."), ("text", "Hé"), ("text", "llo")]
    for switch in (THINKING, NO_THINKING):
        lines = server.complete(
            messages=[{"role": "developer", "content": "Be brief."}, *HELLO], **NATIVE, **switch
        )
        assert ["".join(line[key] for line in lines) for key in ("thinking", "content")] == ["Hm.", "Héllo"]
    usage = {
        "prompt_tokens": 10,
        "completion_tokens": 5,
        "total_tokens": 15,
        "prompt_tokens_details": {"cached_tokens": 3},
    }
    assert (lines[-1]["finish_reason"], lines[-1]["usage"]) == ("stop", usage)
    first, last = server.provider.asked[0], server.provider.asked[-1]
    if server.is_claude:
        assert (first["thinking"]["type"], last["thinking"]["type"]) == ("enabled", "disabled")
        assert (last["system"], last["temperature"], last["top_k"]) == ("Be brief.", 0.7, 50)
    else:
        assert (last["systemInstruction"]["parts"], last["generationConfig"]["topP"]) == (
            [{"text": "Be brief."}],
            0.9,
        )
        assert [list(one["generationConfig"]["thinkingConfig"].values()) for one in (first, last)] == [
            [True],
            ["MINIMAL"],
        ]
    assert "torch" not in Path(f"/proc/{server.process.pid}/maps").read_text()


def test_tool_use_survives_the_round_trip_with_an_unchanged_client_on_another_replica(server, tmp_path):
    server.provider.reply = [("thinking", "I need both."), *CALLS]
    with server.openai.chat.completions.stream(model="any", messages=HELLO, tools=TOOLS) as stream:
        [choice] = stream.get_final_completion().choices
    calls = [
        {
            "id": one.id,
            "type": "function",
            "function": {"name": one.function.name, "arguments": one.function.arguments},
        }
        for one in choice.message.tool_calls
    ]
    assert [(one["function"]["name"], json.loads(one["function"]["arguments"])) for one in calls] == CALLS
    assert choice.finish_reason == "tool_calls"

    results = [
        {"role": "tool", "tool_call_id": one["id"], "content": f"of {one['function']['name']}"}
        for one in reversed(calls)
    ]
    history = [*HELLO, {"role": "assistant", "content": None, "tool_calls": calls}, *results]
    with hosted("claude" if server.is_claude else "gemini", type(server.provider)(), tmp_path) as other:
        assert other.post(CHAT, messages=history, tools=TOOLS)["choices"][0]["message"]["content"] == "Hi"
    [sent] = other.provider.asked
    if server.is_claude:
        assert (sent["messages"][1]["content"][0]["thinking"], sent["thinking"]["type"]) == (
            "I need both.",
            "enabled",
        )
        assert sent["messages"][2]["content"][0]["content"] == [{"type": "text", "text": "of weather"}]
    else:
        assert (
            base64.urlsafe_b64decode(sent["contents"][1]["parts"][0]["thoughtSignature"])
            == providers.Gemini.SIGNATURE
        )
        assert sent["contents"][2]["parts"][0]["functionResponse"]["response"] == {"output": "of weather"}


@pytest.mark.parametrize("call_id", [None, "functions.now:0", f"call_{'a' * 32}_broken"])
def test_a_history_that_another_model_made_is_accepted(server, call_id):
    call = {"role": "assistant", "content": "", "tool_calls": [{"id": call_id, "name": "now"}]}
    history = [*HELLO, call, {"role": "tool", "tool_call_id": call_id, "content": ""}]
    assert server.post(CHAT, messages=history, tools=TOOLS)["choices"][0]["finish_reason"] == "stop"
    result = {**history[-1], "content": "Noon"}
    for messages in (
        [*history, result],
        [result, *HELLO],
        [*history[:2], *HELLO],
        [*history[:2], *HELLO, result],
    ):
        server.post(CHAT, messages=messages, tools=TOOLS)
        assert ("Noon" in json.dumps(server.provider.asked[-1])) == (result in messages)


def test_a_named_tool_is_forced_and_called_once(server):
    server.provider.reply = CALLS[:1] if server.is_claude else CALLS
    [choice] = server.post(
        CHAT, messages=HELLO, tools=TOOLS, tool_choice={"type": "function", "function": {"name": "weather"}}
    )["choices"]
    [sent] = server.provider.asked
    assert len(choice["message"]["tool_calls"]) == 1
    if server.is_claude:
        assert sent["tool_choice"] == {"type": "tool", "name": "weather", "disable_parallel_tool_use": True}
    else:
        assert sent["toolConfig"]["functionCallingConfig"] == {
            "mode": "ANY",
            "allowedFunctionNames": ["weather"],
        }


def test_structured_output_and_choices(server):
    class City(pydantic.BaseModel):
        name: str

    server.provider.reply = [("text", '{"name": "Bern"}')]
    assert server.openai.chat.completions.parse(model="any", messages=HELLO, response_format=City).choices[
        0
    ].message.parsed == City(name="Bern")
    assert '"required": ["name"]' in json.dumps(server.provider.asked[-1])

    server.provider.reply = [("answer_as_json", {"a": 1})] if server.is_claude else [("text", '{"a": 1}')]
    [choice] = server.post(CHAT, messages=HELLO, response_format={"type": "json_object"})["choices"]
    assert (choice["message"], choice["finish_reason"]) == (
        {"role": "assistant", "content": '{"a": 1}'},
        "stop",
    )

    server.provider.reply = [("text", '{"choice": "n'), ("text", 'o"}')]
    assert "".join(line["content"] for line in server.complete(messages=HELLO, choices=["yes", "no"])) == "no"
    assert '"enum": ["yes", "no"]' in json.dumps(server.provider.asked[-1])
    assert server.refusal(CHAT, messages=HELLO, guided_choice=["yes"])[0] == 502


def test_images_arrive_in_a_form_that_the_provider_reads(server):
    jpeg = encoded(noise(0), "JPEG")
    server.post(CHAT, messages=[message([data_url(jpeg)], "and", [data_url(encoded(noise(0), "BMP"))])])
    [sent] = server.provider.asked
    if server.is_claude:
        first, _, last = (list(one.get("source", {}).values())[1:] for one in sent["messages"][0]["content"])
    else:
        first, _, last = (
            list(one.get("inlineData", {}).values())[::-1] for one in sent["contents"][0]["parts"]
        )
    assert (first[0], base64.urlsafe_b64decode(first[1]), last[0]) == ("image/jpeg", jpeg, "image/png")


@pytest.mark.parametrize("finish", ["length", "content_filter"])
def test_finish_reasons_and_n(server, finish):
    server.provider.finish = finish
    answer = server.post(CHAT, messages=HELLO, n=2)
    assert ([one["finish_reason"] for one in answer["choices"]], answer["usage"]["total_tokens"]) == (
        [finish] * 2,
        30,
    )


@pytest.mark.parametrize(
    ("theirs", "ours"), [(400, 400), (403, 502), (404, 502), (429, 429), (500, 502), (503, 503), (529, 503)]
)
def test_a_refusal_comes_before_the_stream_with_its_own_status_and_no_key(server, theirs, ours):
    server.provider.refusal = theirs
    response = server.http.post("/complete", json={"messages": HELLO})
    assert (response.status_code, len(server.provider.asked)) == (ours, 1)
    assert response.json()["error"]["message"].endswith("Refused with [key]")
    assert (response.headers.get("retry-after") == "17") == (theirs == 429)


@pytest.mark.parametrize(
    ("fault", "status", "words"), [("fail", 503, "Overloaded"), ("cut", 502, "ended before")]
)
def test_a_failure_midway_never_looks_like_a_finished_answer(server, fault, status, words):
    server.provider.reply = [("text", "So"), (fault, "Overloaded")]
    *said, last = server.complete(messages=HELLO)
    assert ("".join(line["content"] for line in said), words in last["error"]["message"]) == ("So", True)
    assert server.refusal(CHAT, messages=HELLO)[0] == status
    with pytest.raises(openai.APIError, match=words):
        list(server.openai.chat.completions.create(model="any", messages=HELLO, stream=True))
    with pytest.raises(anthropic.APIStatusError, match=words):
        list(server.anthropic.messages.create(model="any", messages=HELLO, max_tokens=9, stream=True))


@pytest.mark.parametrize("messages", [HELLO, MANY_PARTS])
def test_a_client_that_leaves_closes_the_providers_stream(server, messages):
    server.provider.reply = [("text", "So"), ("hang", "")]
    with server.send("/complete", {"messages": messages}):
        eventually(lambda: server.provider.open_streams == server.metric("requests_running") == 1)
    eventually(lambda: server.provider.open_streams == server.metric("requests_running") == 0)


def test_a_large_request_gets_the_same_replies_and_errors_and_its_copies_are_limited(server):
    server.provider.reply = [("text", "Hé"), ("text", "llo")]
    choices = server.post(CHAT, messages=MANY_PARTS, n=2)["choices"]
    assert [one["message"]["content"] for one in choices] == ["Héllo"] * 2
    assert server.post("/v1/messages/count_tokens", model="any", messages=MANY_PARTS) == {"input_tokens": 10}
    for messages in (MANY_PARTS, [{"role": "user", "content": "🧑" * 100_000}]):
        assert server.refusal(CHAT, messages=messages, n=128)[:2] == (413, "n")
    server.provider.refusal = 429
    assert server.refusal(CHAT, messages=MANY_PARTS)[0] == 429


def test_a_short_request_does_not_wait_while_a_large_one_is_encoded():
    entered, released = threading.Event(), threading.Event()

    class Blocking:
        async def stream(self, hosted, _):
            if len(hosted.turns[0].parts) > 1:
                entered.set()
                assert released.wait(20)
            yield len(hosted.turns[0].parts)

    async def ask(provider, messages):
        request = await hosted_request(ChatRequest(messages=messages), ImageFetcher(()), False)
        return [one async for one in provider.stream(request, 0)]

    async def both(provider):
        large = asyncio.create_task(ask(provider, MANY_PARTS))
        await asyncio.to_thread(entered.wait, 20)
        short = await ask(provider, HELLO)
        released.set()
        return short, await large

    assert asyncio.run(both(ThreadedProvider(Blocking))) == ([1], [1000])


def test_the_key_follows_its_file(server):
    spec = json.loads(
        next(
            one
            for one in Path(f"/proc/{server.process.pid}/environ").read_text().split("\0")
            if one.startswith("MODELYARD_SPEC=")
        ).partition("=")[2]
    )
    file = Path(f"/proc/{server.process.pid}/fd/{os.path.split(spec['keyFile'])[1]}")
    old, server.provider.key = server.provider.key, "second-secret-key"
    try:
        status, _, words = server.refusal(CHAT, messages=HELLO)
        assert (status, "refuses the key in the entry key" in words, old in words) == (502, True, False)
        file.write_text("second-secret-key")
        assert server.post(CHAT, messages=HELLO)["choices"]
        file.write_text("")
        assert server.refusal(CHAT, messages=HELLO)[0] == 503
    finally:
        file.write_text(old)


def test_what_a_hosted_model_cannot_do_is_refused_without_a_call(server):
    for path in ("/loglikelihoods", "/last_hidden_states", "/v1/completions"):
        assert server.refusal(path)[0] == 501
    for fields in ({"logprobs": True}, {"guided_regex": "a"}, {"min_p": 0.1}):
        assert server.refusal(CHAT, messages=HELLO, **fields)[:2] == (501, *fields)
    assert server.provider.asked == []


def test_a_claude_that_takes_no_sampling_is_asked_with_it_only_once(tmp_path):
    with hosted("claude", providers.Anthropic(), tmp_path, "new") as server:
        for switch in (NO_THINKING, NO_THINKING, {}):
            assert server.complete(messages=HELLO, **NATIVE, **switch)[-1]["finish_reason"] == "stop"
    sent = [("temperature" in one, one["thinking"]["type"]) for one in server.provider.asked]
    assert sent == [(True, "disabled"), (False, "disabled"), (False, "disabled"), (False, "adaptive")]


@pytest.mark.parametrize("started", ["claude"], indirect=True)
def test_a_call_that_the_token_limit_cuts_before_its_arguments_is_no_call(server):
    server.provider.reply, server.provider.finish = [("now", {}), ("weather", {})], "length"
    [choice] = server.post(CHAT, messages=HELLO, tools=TOOLS)["choices"]
    names = [call["function"]["name"] for call in choice["message"]["tool_calls"]]
    assert (names, choice["finish_reason"]) == (["now"], "length")


def test_behind_a_proxy_that_describes_no_model_refusals_tell_how_it_thinks(tmp_path):
    with hosted("claude", providers.Anthropic(describes_models=False), tmp_path, "house-model") as server:
        for _ in range(2):
            assert server.complete(messages=HELLO, **NATIVE, **THINKING)[-1]["finish_reason"] == "stop"
    assert [one["thinking"]["type"] for one in server.provider.asked] == ["adaptive", "enabled", "enabled"]


@pytest.mark.parametrize("started", ["gemini"], indirect=True)
def test_a_prompt_that_gemini_blocks_is_explained(server):
    server.provider.reply = [("blocked", "PROHIBITED_CONTENT")]
    status, _, words = server.refusal("/complete", messages=HELLO)
    assert (status, words) == (400, "Gemini says that it blocked the prompt, for PROHIBITED_CONTENT.")


def test_gemini_makes_images_of_the_size_that_was_asked_for(tmp_path):
    provider = providers.Gemini(reply=[("text", "Here:"), ("picture", encoded(noise(0), "JPEG"))])
    with hosted("gemini-images", provider, tmp_path) as server:
        answers = [
            server.post("/generate", prompt="A fox", steps=50, guidance=4.0, size=size)
            for size in (1024, 1025, 2049)
        ]
        wide = server.openai.images.generate(prompt="A fox", size="1536x1000", n=2)
        assert (len(wide.data), wide.size) == (2, "1536x1000")
        shapes = [list(one["generationConfig"]["imageConfig"].values()) for one in provider.asked]
        ignored = server.http.post("/generate", json={"prompt": "A fox", "steps": 4}).headers[
            "x-modelyard-ignored"
        ]
        assert ignored == "steps"
        assert server.refusal("/generate", prompt="A fox", image=data_url(encoded(noise(0))))[:2] == (
            400,
            "image",
        )
        for reply, words in [
            (("text", "I will not."), "I will not."),
            (("blocked", "SAFETY"), "for SAFETY"),
            (("picture", b"?"), "no picture"),
        ]:
            provider.reply = [reply]
            status, _, said = server.refusal("/generate", prompt="A fox")
            assert (status, words in said) == (502, True)
    assert shapes == [["1:1"], ["1:1", "2K"], ["1:1", "4K"], ["3:2", "2K"], ["3:2", "2K"]]
    picture = Image.open(BytesIO(base64.b64decode(answers[0]["image"])))
    assert (picture.format, [answers[0][key] for key in ("width", "height", "steps", "guidance")]) == (
        "PNG",
        [1024, 1024, None, None],
    )


def test_call_ids_cannot_unpack_to_more_than_a_body(server):
    call = {"id": call_ids.pack("gemini", {"signature": "A" * 1_000_000}), "name": "now"}
    history = [*HELLO, {"role": "assistant", "tool_calls": [call] * 500}]
    assert server.refusal(CHAT, messages=history)[:2] == (413, "messages")


def test_the_responses_api_and_the_messages_api_run_a_tool_loop(server):
    tools = [{"name": one["function"]["name"], "input_schema": {"type": "object"}} for one in TOOLS]
    options = {"model": "any", "tools": tools, "thinking": {"type": "adaptive"}}
    server.provider.reply = [("thinking", "Both."), ("text", "Wait."), *CALLS]
    streamed = events(server, "/v1/responses", input="Hello", tools=[{"type": "function", "name": "weather"}])
    thought, _, *calls = streamed[-1]["response"]["output"]
    pieces = [one for one in streamed if one["type"] == "response.function_call_arguments.delta"]
    assert [(one["name"], json.loads(one["arguments"])) for one in calls] == CALLS
    assert (thought["content"][0]["text"], len(pieces) > 2) == ("Both.", server.is_claude)
    with server.anthropic.messages.stream(**options, max_tokens=4000, messages=HELLO) as stream:
        first = stream.get_final_message()
    assert [(one.name, one.input) for one in first.content[2:]] == CALLS
    assert (first.usage.input_tokens, first.usage.cache_read_input_tokens, first.usage.output_tokens) == (
        7,
        3,
        5,
    )
    results = [{"type": "tool_result", "tool_use_id": one.id, "content": "Fine"} for one in first.content[2:]]
    history = [*HELLO, {"role": "assistant", "content": first.content}, {"role": "user", "content": results}]
    server.provider.reply = [("text", "Hi")]
    assert (
        server.anthropic.messages.create(**options, max_tokens=4000, messages=history).content[0].text == "Hi"
    )
    assert (
        server.anthropic.messages.count_tokens(**options, system="Be brief.", messages=history).input_tokens
        == 10
    )
    assert "Be brief." in json.dumps(server.provider.asked[-1])


def test_stop_strings_that_a_provider_refuses_are_applied_here(server):
    server.provider.reply = [("text", "One"), ("text", " line\nand more")]
    answer = server.post("/v1/messages", messages=HELLO, max_tokens=9, stop_sequences=[*"123456", "\n"])
    assert (answer["content"][0]["text"], answer["stop_sequence"]) == ("One line", "\n")


def test_a_tool_keeps_a_name_that_the_provider_refuses(server):
    server.provider.reply = [(provider_name("files/read.v2"), {"path": "a"})]
    tools = [{"function": {"name": "files/read.v2", "parameters": {"oneOf": [{"required": ["path"]}]}}}]
    message = server.post(
        CHAT, messages=HELLO, tools=tools, tool_choice=tools[0] | {"function": {"name": "files/read.v2"}}
    )["choices"][0]["message"]
    assert message["tool_calls"][0]["function"]["name"] == "files/read.v2"
    server.provider.reply = [("text", "Hi")]
    assert server.post(CHAT, messages=[*HELLO, message, {"role": "tool", "content": "A"}], tools=tools)[
        "choices"
    ]


@pytest.mark.parametrize("started", ["claude"], indirect=True)
def test_claude_gets_its_blocks_back_in_their_order_or_without_thoughts(server):
    server.provider.reply = [
        ("text", "So."),
        ("thinking", "One."),
        CALLS[0],
        ("thinking", "Two."),
        ("text", "And."),
        CALLS[1],
    ]
    message = server.post(CHAT, messages=HELLO, tools=TOOLS)["choices"][0]["message"]
    history = [*HELLO, message, *[{"role": "tool", "content": "Fine"}] * 2]
    server.provider.reply = [("text", "Hi")]

    def replayed():
        server.post(CHAT, messages=history, tools=TOOLS, **NO_THINKING)
        blocks = server.provider.asked[-1]["messages"][1]["content"]
        return [one.get("text") or one.get("thinking") or one["name"] for one in blocks]

    assert replayed() == ["So.", "One.", "weather", "Two.", "And.", "now"]
    server.provider.is_edited = True
    assert replayed() == ["So.And.", "weather", "now"]


@pytest.mark.parametrize("started", ["claude"], indirect=True)
def test_a_schema_reaches_claude_in_a_form_that_it_takes(server):
    def answer(schema, *reply):
        server.provider.reply = list(reply)
        return server.post(CHAT, messages=HELLO, guided_json=schema)["choices"][0]["message"]["content"]

    age = {"oneOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]}
    assert answer({"type": "object", "properties": {"age": age}}, ("text", "{}")) == "{}"
    assert "minimum: 1" in json.dumps(server.provider.asked[-1]["output_config"])
    assert answer({"type": "array", "items": {}}, ("answer_as_json", {"answer": [1, "a"]})) == '[1, "a"]'


def test_a_claude_that_takes_no_forced_tool_is_told_in_words(tmp_path):
    json_object = {"response_format": {"type": "json_object"}}
    with hosted("claude", providers.Anthropic(reply=CALLS[:1]), tmp_path, "new") as server:
        forced = {"messages": HELLO, "tools": TOOLS, "tool_choice": {"function": {"name": "weather"}}}
        assert (
            server.post(CHAT, **forced, reasoning_effort="max")["choices"][0]["finish_reason"] == "tool_calls"
        )
        sent = server.provider.asked[-1]
        assert ("the tool weather" in sent["system"], sent["output_config"]) == (True, {"effort": "high"})
        for reply in ([("text", "Here:"), ("answer_as_json", {"a": 1})], [("text", '{"a": 1}')]):
            server.provider.reply = reply
            assert (
                server.post(CHAT, messages=HELLO, **json_object)["choices"][0]["message"]["content"]
                == '{"a": 1}'
            )
        server.provider.reply = [("text", "I will not.")]
        assert [server.refusal(CHAT, **one)[0] for one in (forced, {"messages": HELLO, **json_object})] == [
            502,
            502,
        ]


def test_a_gemini_that_names_no_argument_thinks_as_little_as_it_can_and_its_filters_are_known(tmp_path):
    with hosted("gemini", providers.Gemini(), tmp_path, "gemini-3.1-pro") as server:
        for server.provider.finish in ("ESCALATION", "LANGUAGE"):
            [choice] = server.post(CHAT, messages=HELLO, reasoning_effort="none")["choices"]
            assert choice["finish_reason"] == "content_filter"
    levels = [list(one["generationConfig"]["thinkingConfig"].values()) for one in server.provider.asked]
    assert levels == [["MINIMAL"], ["LOW"], ["LOW"]]


def test_images_arrive_through_the_responses_api_and_the_messages_api(server):
    url = data_url(encoded(noise(0)))
    source = {"type": "base64", "media_type": "image/png", "data": url.partition(",")[2]}
    server.post(CHAT, messages=[message([url])], max_tokens=9, **NO_THINKING)
    shown = [{"role": "user", "content": [{"type": "input_image", "image_url": url}]}]
    server.post("/v1/responses", input=shown, max_output_tokens=9, **NO_THINKING)
    server.post(
        "/v1/messages",
        messages=[{"role": "user", "content": [{"type": "image", "source": source}]}],
        max_tokens=9,
    )
    first, *others = (one.get("messages") or one["contents"] for one in server.provider.asked)
    assert (others, "image/png" in json.dumps(first)) == ([first] * 2, True)


def test_a_later_system_message_stays_in_its_place(server):
    messages = [{"role": "system", "content": "First"}, *HELLO, {"role": "assistant", "content": "Hi"}]
    server.post(CHAT, messages=[*messages, {"role": "system", "content": "Later"}, *HELLO])
    [sent] = server.provider.asked
    last = (sent.get("messages") or sent["contents"])[-1]
    assert [one["text"] for one in last.get("content") or last["parts"]] == [
        "<system>\nLater\n</system>",
        "Hello",
    ]
    assert json.dumps(sent).count("Later") == 1


def test_an_earlier_image_that_is_damaged_or_over_the_limit_becomes_a_note(server):
    good, cut = (message([data_url(content)]) for content in (encoded(noise(0)), encoded(noise(0))[:200]))
    response = server.http.post(CHAT, json={"messages": [*[good] * 32, cut, good, *HELLO]})
    sent = json.dumps(server.provider.asked)
    assert (sent.count("image/png"), sent.count("This image was left out")) == (31, 3)
    assert response.headers["x-modelyard-ignored"] == "content.image"


@pytest.mark.parametrize(
    ("schema", "fitting", "wrong", "words"),
    [
        ({"type": "integer", "minimum": 1}, 1, 0, "x: 0 is less than the minimum of 1"),
        ({"type": "number", "multipleOf": 0.01}, 19.99, 19.995, "not a multiple of 0.01"),
        ({"type": "string", "enum": ["a"], "nullable": True}, None, "b", "is not one of"),
        ({"type": "string", "pattern": "^(a+)+$"}, "aa", "a" * 99 + "b", "does not match"),
    ],
)
def test_a_reply_or_a_strict_call_that_breaks_its_schema_is_an_error(server, schema, fitting, wrong, words):
    schema = {"type": "object", "properties": {"x": schema}}
    tools = [{"function": {"name": "f", "parameters": schema, "strict": True}}]
    for kind, write, fields in [("text", json.dumps, {"guided_json": schema}), ("f", dict, {"tools": tools})]:
        server.provider.reply = [(kind, write({"x": fitting}))]
        server.post(CHAT, messages=HELLO, **fields)
        server.provider.reply = [(kind, write({"x": wrong}))]
        status, _, said = server.refusal(CHAT, messages=HELLO, **fields)
        assert (status, words in said) == (502, True)


def test_a_schema_that_would_take_for_ever_to_check_is_given_up(monkeypatch):
    monkeypatch.setattr(schema_check, "CHECK_SECONDS", 0.05)
    draft = "https://json-schema.org/draft/2020-12/schema"
    chain = {f"s{n}": {"$schema": draft, "allOf": [{"$ref": f"#/$defs/s{n + 1}"}] * 2} for n in range(60)}
    assert "takes over" in schema_check.mismatch(1, {"$defs": chain | {"s60": {}}, "$ref": "#/$defs/s0"})


@pytest.mark.parametrize("started", ["claude"], indirect=True)
@pytest.mark.parametrize(
    ("fields", "thinking", "sampling", "ignored"),
    [
        ({}, "enabled", {}, None),
        ({"temperature": 0}, "disabled", {"temperature": 0}, None),
        ({"temperature": 1}, "enabled", {}, None),
        ({"temperature": 0, "top_p": 0.5}, "disabled", {"temperature": 0}, "top_p"),
        ({"temperature": 0, **THINKING}, "enabled", {}, "temperature"),
        ({"max_tokens": 9, **THINKING}, "disabled", {}, "thinking"),
    ],
)
def test_what_a_caller_sets_for_claude_is_sent_or_named_as_ignored(
    server, fields, thinking, sampling, ignored
):
    response = server.http.post(CHAT, json={"messages": HELLO, **fields})
    [sent] = server.provider.asked
    assert (sent["thinking"]["type"], response.headers.get("x-modelyard-ignored")) == (thinking, ignored)
    assert {name: sent[name] for name in sent.keys() & {"temperature", "top_p"}} == sampling


def test_claude_gets_no_top_effort_while_it_does_not_think():
    efforts = frozenset({"low", "medium", "high", "max"})
    model = ModelCapabilities(thinking=frozenset({"adaptive", "disabled"}), efforts=efforts)
    for choice, expected in [
        ("auto", ("adaptive", "max", [])),
        ("required", ("disabled", "high", ["thinking", "reasoning_effort"])),
    ]:
        request = ChatRequest(messages=HELLO, tools=TOOLS, tool_choice=choice, reasoning_effort="max")
        body = arguments(asked := asyncio.run(hosted_request(request, ImageFetcher(()), True)), model)
        assert (
            body["thinking"]["type"],
            body["output_config"]["effort"],
            ignored_fields(asked, model, body),
        ) == expected


def test_a_region_is_passed_on_or_refused(server):
    response = server.http.post(
        "/v1/messages", json={"messages": HELLO, "max_tokens": 9, "inference_geo": "us"}
    )
    regions = [one["inference_geo"] for one in server.provider.asked]
    assert (response.status_code, regions) == ((200, ["us"]) if server.is_claude else (501, []))
