"""SmolLM2-1.7B was trained to call tools. Its weights are one file of 3.4 GB."""

import json

import pytest

from tests.support.project import resource
from tests.support.server import run

REPO = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
CITY = {
    "type": "object",
    "properties": {"city": {"type": "string", "description": "The city."}},
    "required": ["city"],
}
TOOLS = [
    {
        "type": "function",
        "function": {
            "name": "get_weather",
            "description": "Gets the current weather in a city.",
            "parameters": CITY,
        },
    },
    {"type": "function", "function": {"name": "get_time", "description": "Gets the current time."}},
]


@pytest.mark.long
@pytest.mark.model
@pytest.mark.timeout(1500)
def test_it_is_imported_chooses_a_tool_and_answers_from_the_result(tmp_path):
    spec = {"source": {"huggingFace": {"repo": REPO}}, "config": {"cacheTokens": 4096}}
    (manifest := tmp_path / "manifest.json").write_text(json.dumps(resource("ModelImport", "smol", spec)))
    with run(manifest, tmp_path, seconds=900) as server:

        def ask():
            options = {"tools": TOOLS, "tool_choice": "auto", "temperature": 0, "max_tokens": 60}
            reply = server.openai.chat.completions.create(model="smol", messages=messages, **options)
            return reply.choices[0]

        messages = [{"role": "user", "content": "What is the weather in Oslo?"}]
        first = ask()
        [call] = first.message.tool_calls
        assert (call.function.name, json.loads(call.function.arguments)) == ("get_weather", {"city": "Oslo"})
        messages += [
            first.message,
            {"role": "tool", "tool_call_id": call.id, "content": "Snow, 17 degrees below zero"},
        ]
        second = ask()
        assert (second.finish_reason, "17" in second.message.content) == ("stop", True)
