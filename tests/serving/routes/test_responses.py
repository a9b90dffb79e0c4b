"""OpenAI's Responses API, through its own packages."""

import asyncio
import json
from itertools import groupby

import agents
import openai
import pydantic
import pytest
from openai.types.responses import Response

from tests.support.events import events
from tests.support.scripted_agent import ANSWER, CALLS, CITY, SYSTEM
from tests.support.tiny_models import BROKEN

PATH = "/v1/responses"
TOOLS = [
    {"type": "function", "name": "weather", "parameters": CITY, "strict": False},
    {"type": "function", "name": "now"},
]


def without_ids(response):
    output = [{key: value for key, value in item.items() if "id" not in key} for item in response["output"]]
    return output, response["status"], response["usage"]["output_tokens"]


def ask(server, **body):
    """Asks for the reply whole and as a stream, which must agree."""
    whole, streamed = server.post(PATH, **body), events(server, PATH, **body)
    assert [event["sequence_number"] for event in streamed] == list(range(len(streamed)))
    done = [event["item"] for event in streamed if event["type"] == "response.output_item.done"]
    assert done == streamed[-1]["response"]["output"]
    assert without_ids(streamed[-1]["response"]) == without_ids(whole)
    return Response.model_validate(whole), streamed


def deltas(streamed, name):
    return [event["delta"] for event in streamed if event["type"] == f"response.{name}.delta"]


def test_a_reply_is_reasoning_a_message_and_calls_whose_arguments_stream(agent):
    response, streamed = ask(agent, input="The weather?", tools=TOOLS)
    thought, _, *calls = response.output
    assert (thought.content[0].text, thought.summary, response.output_text) == (
        "It may rain.",
        [],
        "Let me look.",
    )
    assert [(call.name, json.loads(call.arguments)) for call in calls] == CALLS
    assert deltas(streamed, "function_call_arguments") == ['{"city": "Zü', "rich", '"}', "{}"]
    assert (response.usage.output_tokens, response.usage.output_tokens_details.reasoning_tokens) == (15, 3)

    def item(*inner):
        return ["output_item.added", *inner, "output_item.done"]

    def text(name):
        return item("content_part.added", f"{name}.delta", f"{name}.done", "content_part.done")

    call = item("function_call_arguments.delta", "function_call_arguments.done")
    order = [name for name, _ in groupby(event["type"].removeprefix("response.") for event in streamed)]
    assert order == [
        "created",
        "in_progress",
        *text("reasoning_text"),
        *text("output_text"),
        *call,
        *call,
        "completed",
    ]


def test_the_clients_stream_helper_adds_the_events_up(agent):
    options = {"model": "tiny", "input": "The weather?", "tools": TOOLS, "reasoning": {"summary": "auto"}}
    with agent.openai.responses.stream(**options) as stream:
        response = stream.get_final_response()
    assert (response.output[0].summary[0].text, response.output_text) == ("It may rain.", "Let me look.")
    assert ask(agent, **options)[0].reasoning.summary == "auto"


def test_items_that_are_sent_back_make_the_prompt_of_the_same_chat(agent):
    first = agent.openai.responses.create(
        model="tiny", instructions=SYSTEM, input="The weather?", tools=TOOLS
    )
    calls = first.output[2:]
    results = [
        {"type": "function_call_output", "call_id": one.call_id, "output": "20 degrees"} for one in calls
    ]
    given = [{"role": "user", "content": "The weather?"}, *first.output, *results]
    second = agent.openai.responses.create(model="tiny", instructions=SYSTEM, input=given, tools=TOOLS)
    made = [{"id": one.call_id, "name": one.name, "arguments": one.arguments} for one in calls]
    messages = [
        {"role": "system", "content": SYSTEM},
        given[0],
        {
            "role": "assistant",
            "content": "Let me look.",
            "reasoning_content": "It may rain.",
            "tool_calls": made,
        },
        *({"role": "tool", "tool_call_id": one.call_id, "content": "20 degrees"} for one in calls),
    ]
    tools = [{"function": {"name": "weather", "parameters": CITY}}, {"function": {"name": "now"}}]
    count = agent.post("/tokenize", messages=messages, tools=tools)["count"]
    assert (second.output_text, second.usage.input_tokens) == (ANSWER, count)
    assert second.usage.input_tokens_details.cached_tokens > 0


def test_a_custom_tool_in_a_namespace_gets_free_text(agent):
    form = {"type": "grammar", "syntax": "lark", "definition": "start: /.+/"}
    inner = [{"type": "custom", "name": "apply", "format": form}]
    tools = [
        {"type": "namespace", "name": "files", "description": "Files", "tools": inner},
        {"type": "web_search"},
    ]
    response, streamed = ask(agent, input="A patch, please.", tools=tools)
    [call] = response.output
    assert (call.type, call.namespace, call.name, call.input) == (
        "custom_tool_call",
        "files",
        "apply",
        'one\n"two"',
    )
    assert deltas(streamed, "custom_tool_call_input") == ["one\n", '"two', '"']
    result = {"type": "custom_tool_call_output", "call_id": call.call_id, "output": "20 degrees"}
    given = [{"role": "user", "content": "A patch"}, call.model_dump(), result]
    answer = agent.http.post(PATH, json={"input": given, "tools": tools})
    assert (Response(**answer.json()).output_text, answer.headers["x-modelyard-ignored"]) == (
        ANSWER,
        "tools.web_search",
    )


def test_the_token_limit_makes_a_reply_incomplete_and_one_that_does_not_fit_is_lowered(agent):
    response, streamed = ask(agent, input="How many degrees?", max_output_tokens=2)
    assert (response.output_text, response.incomplete_details.reason) == ("Sunny. ", "max_output_tokens")
    assert (streamed[-1]["type"], response.output[0].status) == ("response.incomplete", "incomplete")
    assert ask(agent, input="How many degrees?", max_output_tokens=10**6)[0].output_text == ANSWER


def test_text_format_and_a_forced_tool_are_enforced(server):
    class Answer(pydantic.BaseModel):
        sure: bool

    options = {
        "model": "tiny",
        "input": "Hello",
        "temperature": 0,
        "extra_body": {"logit_bias": {BROKEN: -100}},
    }
    assert isinstance(server.openai.responses.parse(**options, text_format=Answer).output_parsed, Answer)
    tools = [{"type": "function", "name": name} for name in ("now", "later")]
    allowed = {"type": "allowed_tools", "mode": "required", "tools": tools[1:]}
    for choice in (tools[1], allowed):
        response = server.openai.responses.create(
            **options, tools=tools, tool_choice=choice, parallel_tool_calls=False
        )
        assert [item.name for item in response.output] == ["later"]


def test_a_failure_midway_is_a_failed_response_and_an_error(server, engine):
    if engine == "vllm":
        pytest.skip("vLLM does not notice NaN")
    body = {"input": "Hello", "logit_bias": {BROKEN: 100}}
    assert [event["type"] for event in events(server, PATH, **body)[-2:]] == ["response.failed", "error"]
    with pytest.raises(openai.APIError, match="not a number"):
        list(server.openai.responses.create(model="tiny", stream=True, extra_body=body))


@pytest.mark.parametrize(
    ("fields", "status", "param", "words"),
    [
        ({"previous_response_id": "resp_1"}, 400, "previous_response_id", "send the earlier items back"),
        ({"input": [{"id": "msg_1"}]}, 400, "input[0]", "keeps no state"),
        ({"tools": [{"type": "web_search"}]}, 400, "tools", "Offer a function"),
        ({"tools": TOOLS, "tool_choice": {"type": "web_search"}}, 400, "tool_choice", "do not run here"),
        ({"tools": TOOLS, "tool_choice": {"type": "function", "name": "x"}}, 400, "tool_choice", "called x"),
        ({"max_tokens": 5}, 400, "max_tokens", "Did you mean max_output_tokens"),
        ({"input": "Hello " * 20_000}, 400, "input", "maximum context length"),
        (
            {"text": {"format": {"type": "json_schema", "schema": {"type": "x"}}}},
            400,
            "text.format",
            "text.format cannot",
        ),
        (
            {
                "instructions": "Hi",
                "input": [{"role": "user", "content": [{"type": "input_image", "image_url": "data:,"}]}],
            },
            501,
            "input[0]",
            "input[0] is a picture",
        ),
    ],
)
def test_a_wrong_request_is_refused_by_this_apis_own_field(server, fields, status, param, words):
    refusal = server.refusal(PATH, **{"input": "Hello"} | fields)
    assert (*refusal[:2], words in refusal[2]) == (status, param, True), refusal


@pytest.mark.parametrize("streams", [False, True])
def test_the_agents_sdk_runs_a_tool_loop(agent, streams):
    asked = []

    @agents.function_tool(strict_mode=False)
    def weather(city: str) -> str:
        asked.append(city)
        return "20 degrees"

    @agents.function_tool(strict_mode=False)
    def now() -> str:
        return "noon, at 20 degrees"

    async def loop():
        async with openai.AsyncOpenAI(base_url=f"{agent.url.rstrip('/')}/v1", api_key="unused") as client:
            helper = agents.Agent(
                "Helper", model=agents.OpenAIResponsesModel("any", client), tools=[weather, now]
            )
            config = agents.RunConfig(tracing_disabled=True)
            if not streams:
                return await agents.Runner.run(helper, "The weather?", run_config=config)
            result = agents.Runner.run_streamed(helper, "The weather?", run_config=config)
            assert [event async for event in result.stream_events()]
            return result

    assert (asyncio.run(loop()).final_output, asked) == (ANSWER, ["Zürich"])
