"""Detects what a chat template supports, such as system messages and tools, by rendering examples."""

from collections.abc import Callable
from dataclasses import replace

from modelyard.resources.schema import Json
from modelyard.wire.messages import Message
from modelyard.wire.tools import Tool
from modelyard_serving.text.chat.history import TemplateCapabilities, history, tool_specs
from modelyard_serving.text.parsers.tool_formats import native_format

# From turns and tools to the prompt's text, which is empty if the template refuses them.
Render = Callable[[list[Json], list[Json]], str]

QUESTION = {"role": "user", "content": "the-question"}
SCHEMA = {"type": "object", "properties": {"key": {"type": "string", "description": "A key."}}}
TOOLS = tool_specs([Tool.model_validate({"function": {"name": "the_function", "parameters": SCHEMA}})])


def _exchange(calls: int) -> list[Json]:
    made = [{"name": "the_function", "arguments": {"key": f"argument-{number}"}} for number in range(calls)]
    return [
        QUESTION,
        {"role": "assistant", "tool_calls": made},
        *[{"role": "tool", "content": "the-result"}] * calls,
    ]


def detect_capabilities(source: str, render: Render) -> TemplateCapabilities:
    def shows(word: str, messages: list[Json], assumed: TemplateCapabilities, tools: list[Json]) -> bool:
        return word in render(
            history([Message.model_validate(one) for one in messages], tools, assumed), tools
        )

    found = TemplateCapabilities()
    if not shows("the-question", [QUESTION], found, []):
        found = TemplateCapabilities(
            strings=not shows("the-question", [QUESTION], TemplateCapabilities(strings=False), [])
        )
    found = replace(
        found, system=shows("the-rule", [{"role": "system", "content": "the-rule"}, QUESTION], found, [])
    )
    native = replace(found, call_format=native_format(source), calls=True, several_calls=True, results=True)
    if not (native.call_format and shows("the_function", [QUESTION], native, TOOLS)):
        return found
    native = replace(native, calls=shows("argument-0", _exchange(1), native, TOOLS))
    return replace(
        native,
        several_calls=shows("argument-1", _exchange(2), native, TOOLS),
        results=shows("the-result", _exchange(1), native, TOOLS),
    )
