"""Translates a chat request to the contents and the config of Gemini's API."""

import base64
from contextlib import suppress

from google.genai import types

from modelyard_serving.hosted import call_ids
from modelyard_serving.hosted.request import (
    HostedImagePart,
    HostedRequest,
    HostedToolCall,
    ToolResult,
    Turn,
    refuse,
)

# Google's placeholder signature for a call that Gemini did not make. The client library encodes it again.
NO_SIGNATURE = base64.urlsafe_b64decode("skip_thought_signature_validator")
MOST_STOP_SEQUENCES = 5
LEVELS = {
    "minimal": "MINIMAL",
    "low": "LOW",
    "medium": "MEDIUM",
    "high": "HIGH",
    "xhigh": "HIGH",
    "max": "HIGH",
}


def thinking_configs(model: str, thinks: bool, effort: str | None) -> list[types.ThinkingConfig | None]:
    """Ways to ask for that much thinking, or for as little as the model allows, in order of preference."""
    if thinks:
        levels = [types.ThinkingLevel(LEVELS[effort])] if effort in LEVELS else []
        return [
            *(types.ThinkingConfig(include_thoughts=True, thinking_level=one) for one in (*levels, None)),
            None,
        ]
    budget = types.ThinkingConfig(thinking_budget=0)
    least = [types.ThinkingConfig(thinking_level=types.ThinkingLevel(one)) for one in ("MINIMAL", "LOW")]
    return [budget, *least, None] if "gemini-2" in model else [*least, budget, None]


def ignored_field(hosted: HostedRequest, taken: types.ThinkingConfig | None) -> str | None:
    """The name of the request's thinking field that the accepted config does not honour, if any."""
    if hosted.thinks and hosted.request.reasoning_effort in LEVELS and not (taken and taken.thinking_level):
        return "reasoning_effort"
    return "thinking" if hosted.has_chosen_thinking and taken is None else None


def _part(part: str | HostedImagePart) -> types.Part:
    return (
        types.Part(text=part)
        if isinstance(part, str)
        else types.Part.from_bytes(data=part.content, mime_type=part.media_type)
    )


def _own_id(call: HostedToolCall) -> str | None:
    return own if isinstance(own := call_ids.unpack("gemini", call.id).get("id"), str) else None


def _call(call: HostedToolCall, is_first: bool) -> types.Part:
    """Builds a function call part. Of parallel calls, only the first has a thought signature."""
    signature = NO_SIGNATURE if is_first else None
    with suppress(KeyError, TypeError, ValueError):
        signature = base64.b64decode(call_ids.unpack("gemini", call.id)["signature"])
    made = types.FunctionCall(id=_own_id(call), name=call.name, args=call.arguments)
    return types.Part(function_call=made, thought_signature=signature)


def _result(result: ToolResult) -> types.Part:
    output = {"output": "\n".join(part for part in result.parts if isinstance(part, str))}
    return types.Part(
        function_response=types.FunctionResponse(
            id=_own_id(result.call), name=result.call.name, response=output
        )
    )


def content(turn: Turn) -> types.Content:
    shown = [part for result in turn.results for part in result.parts if isinstance(part, HostedImagePart)]
    calls = (_call(call, number == 0) for number, call in enumerate(turn.calls))
    parts = [*map(_result, turn.results), *map(_part, [*shown, *turn.parts]), *calls]
    return types.Content(role="model" if turn.role == "assistant" else "user", parts=parts)


def counted(hosted: HostedRequest) -> list[types.Content]:
    """The contents for count_tokens, with the system prompt and tools as text, since it takes no others."""
    tools = (one.model_dump_json(exclude_defaults=True) for one in hosted.functions)
    first = Turn("user", parts=[text for text in (hosted.system, *tools) if text.strip()])
    return [content(turn) for turn in ([first] if first.parts else []) + hosted.turns]


def config(hosted: HostedRequest, index: int) -> types.GenerateContentConfig:
    request, top_k = hosted.request, hosted.given("top_k")
    refuse(request, ("inference_geo",), "Gemini")
    settings = types.GenerateContentConfig(
        system_instruction=(hosted.system.strip() and hosted.system) or None,
        max_output_tokens=hosted.max_tokens,
        temperature=hosted.given("temperature"),
        top_p=hosted.given("top_p"),
        top_k=top_k if top_k and top_k > 0 else None,
        seed=None if request.seed is None else (request.seed + index) % 2**31,
        presence_penalty=request.presence_penalty or None,
        frequency_penalty=request.frequency_penalty or None,
        stop_sequences=hosted.stop_sequences[:MOST_STOP_SEQUENCES] or None,
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
    )
    if hosted.schema is not None:
        settings.response_mime_type = "application/json"
        settings.response_json_schema = None if hosted.schema == {"type": "object"} else hosted.schema
    if functions := hosted.functions:
        declared = [
            types.FunctionDeclaration(
                name=one.name, description=one.description, parameters_json_schema=one.parameters
            )
            for one in functions
        ]
        mode = "ANY" if request.must_call else request.tool_mode.upper()
        calling = types.FunctionCallingConfig(
            mode=types.FunctionCallingConfigMode(
                "VALIDATED" if mode == "AUTO" and any(one.strict for one in functions) else mode
            ),
            allowed_function_names=[hosted.forced_function] if hosted.forced_function else None,
        )
        settings.tools = [types.Tool(function_declarations=declared)]
        settings.tool_config = types.ToolConfig(function_calling_config=calling)
    return settings
