"""The fields that real clients send on OpenAI's routes."""

import json

import pytest

from tests.support.scripted_agent import ANSWER, CITY
from tests.support.tiny_models import BROKEN

CHAT = "/v1/chat/completions"
HELLO = [{"role": "user", "content": "Hello"}]
SHORT = {"messages": HELLO, "max_tokens": 6, "temperature": 0, "logit_bias": {BROKEN: -100}}


def said(server, **fields):
    return server.post(CHAT, **SHORT | fields)["choices"][0]["message"]["content"]


@pytest.mark.parametrize(
    "fields",
    [
        {"verbosity": "low", "modalities": ["text"], "prompt_cache_retention": "24h"},
        {"prediction": {"type": "content", "content": "Hi"}},
        {"messages": [{"role": "user", "content": "Hello", "id": 1, "provider_specific_fields": {}}]},
        {"top_p": 0, "temperature": 1},
        {"stop": [""]},
        {"stop": ""},
    ],
)
def test_harmless_fields_leave_the_reply_as_it_is(server, fields):
    assert said(server, **fields) == said(server)


def test_an_unknown_field_is_named_and_counted_and_a_mistake_is_refused(server):
    before = server.metric("ignored_fields_total")
    response = server.http.post(CHAT, json=SHORT | {"verbosity": "low", "a\r\nb": 1})
    assert (response.status_code, response.headers["x-modelyard-ignored"]) == (200, "a%0D%0Ab, verbosity")
    assert server.metric("ignored_fields_total") - before == 2
    assert "x-modelyard-ignored" not in server.http.post(CHAT, json=SHORT).headers
    for fields in ({"temprature": 1}, {"modalities": ["audio"]}):
        assert server.refusal(CHAT, **SHORT | fields)[:2] == (400, *fields)
    # After a large body, asyncio gives the connection's next request that request's context.
    server.post(CHAT, **SHORT, padding="x" * 1_000_000)
    assert server.refusal("/complete", messages=HELLO, verbosity="low")[:2] == (400, "verbosity")


def test_an_earlier_call_with_broken_arguments_does_not_end_the_chat(agent):
    call = {"id": "a", "function": {"name": "weather", "arguments": '{"city": '}}
    messages = [
        *HELLO,
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "content": "20 degrees"},
    ]
    assert said(agent, messages=messages, logit_bias={}, max_tokens=-1) == ANSWER


def test_a_completion_may_have_no_limit(agent):
    assert agent.post("/v1/completions", prompt="<|degrees|>", max_tokens=-1)["choices"][0]["text"] == ANSWER


def test_reasoning_effort_and_vllms_switches_change_the_prompt(agent):
    def prompt(**fields):
        return agent.post(
            "/detokenize", tokens=agent.post("/tokenize", **{"messages": HELLO} | fields)["tokens"]
        )["prompt"]

    assert (
        prompt(reasoning_effort="none") == prompt(chat_template_kwargs={"enable_thinking": False}) != prompt()
    )
    assert prompt(reasoning_effort="high") == prompt()
    assert "assistant" not in prompt(add_generation_prompt=False)
    begun = [*HELLO, {"role": "assistant", "content": "Sun"}]
    assert prompt(messages=begun, continue_final_message=True).endswith("Sun")
    options = {"messages": begun, "continue_final_message": True}
    assert (
        agent.post(CHAT, **options, max_tokens=1)["usage"]["prompt_tokens"]
        == agent.post("/tokenize", **options)["count"]
    )


def test_special_tokens_can_be_kept_and_structured_outputs_is_enforced(agent):
    [think] = agent.post("/tokenize", prompt="<|weather|>", add_special_tokens=False)["tokens"]
    texts = [
        agent.post("/v1/completions", prompt=[think], max_tokens=2, skip_special_tokens=skips)["choices"][0][
            "text"
        ]
        for skips in (True, False)
    ]
    assert texts == ["\nIt may", "<think>\nIt may"]
    assert (
        said(agent, structured_outputs={"choice": ["maybe"]}, reasoning_effort="none", max_tokens=20)
        == "maybe"
    )


def test_functions_are_answered_with_a_function_call(agent):
    options = {"model": "tiny", "messages": [{"role": "user", "content": "The weather?"}]}
    options["functions"] = [{"name": "weather", "parameters": CITY}]
    with agent.openai.chat.completions.stream(**options) as stream:
        streamed = stream.get_final_completion()
    for [choice] in (streamed.choices, agent.openai.chat.completions.create(**options).choices):
        call = choice.message.function_call
        assert (call.name, json.loads(call.arguments)) == ("weather", {"city": "Zürich"})
        assert (choice.finish_reason, choice.message.tool_calls) == ("function_call", None)


def test_the_range_of_a_type_is_enforced_and_what_cannot_be_is_named_by_tool_and_path(server):
    def tools(schema):
        parameters = {"properties": {"a": {"type": "boolean"}, "rows": {"type": "array", "items": schema}}}
        plain = [{"function": {"name": f"tool{number}"}} for number in range(20)]
        return [*plain[:13], {"function": {"name": "sum", "parameters": parameters}}, *plain[13:]]

    for bounds in (
        {"type": "integer", "minimum": -(2**63), "maximum": 2**63 - 1},
        {"type": "number", "maximum": 3.4e38},
    ):
        assert server.post(CHAT, **SHORT, tools=tools(bounds), tool_choice="required")["choices"]
    status, param, words = server.refusal(
        CHAT, **SHORT, tools=tools({"pattern": "(?=a)b", "type": "string"}), tool_choice="required"
    )
    assert (status, param) == (400, "tools")
    assert words.endswith("It is in the tool sum: parameters.properties.rows.items.")


def test_a_reply_has_the_name_that_the_gateway_gave_and_the_fingerprint(server):
    def named(model, **headers):
        response = server.http.post(CHAT, json=SHORT | {"model": model}, headers=headers)
        assert response.json()["system_fingerprint"] == response.headers["x-modelyard-fingerprint"]
        return response.json()["model"]

    routed = {"X-Modelyard-Model": "chat"}
    assert [named("tiny"), named("law")] == ["tiny", "law"]
    assert [named(one, **routed) for one in ("chat", "law", "chat:law")] == ["chat", "chat:law", "chat:law"]


def test_a_history_may_have_what_a_providers_own_tools_did(agent):
    kinds = ("web_search_call", "file_search_call", "code_interpreter_call", "mcp_list_tools")
    items = [*({"type": kind, "id": "a"} for kind in kinds), *HELLO]
    assert agent.post("/v1/responses", input=items, max_output_tokens=16)["output"]
    kinds = ("redacted_thinking", "server_tool_use", "web_search_tool_result", "web_fetch_tool_result")
    earlier = {"role": "assistant", "content": [{"type": kind, "data": "a"} for kind in kinds]}
    assert agent.post("/v1/messages", messages=[*HELLO, earlier, *HELLO], max_tokens=16)["content"]
