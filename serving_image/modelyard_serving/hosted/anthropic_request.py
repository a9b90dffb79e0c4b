"""Translates a chat request to the body of Anthropic's Messages API."""

import base64
from dataclasses import dataclass

from modelyard.resources.schema import Json
from modelyard.wire.tools import NamedTool
from modelyard_serving.errors import BadRequestError
from modelyard_serving.hosted import call_ids
from modelyard_serving.hosted.request import HostedImagePart, HostedRequest, Turn, refuse

# Its structured output has no way to say "any object", and a tool's input does.
ANY_OBJECT = {"type": "object"}
ANSWER_TOOL = "answer_as_json"
SMALLEST_BUDGET, LARGEST_BUDGET = 1024, 16_000
USUAL_MAX_TOKENS = 16_384


@dataclass(frozen=True)
class ModelCapabilities:
    """The limits and options that an Anthropic model supports."""

    max_tokens: int = USUAL_MAX_TOKENS
    thinking: frozenset[str] = frozenset()
    sampling: bool = True
    is_guess: bool = False


def _block(part: str | HostedImagePart) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    data = base64.b64encode(part.content).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": part.media_type, "data": data}}


def _thoughts(call_id: str) -> list[Json]:
    blocks = call_ids.unpack("anthropic", call_id).get("thoughts")
    kinds = ("thinking", "redacted_thinking")
    return (
        [one for one in blocks if isinstance(one, dict) and one.get("type") in kinds]
        if isinstance(blocks, list)
        else []
    )


def _message(turn: Turn) -> Json:
    content: list[Json] = [
        {
            "type": "tool_result",
            "tool_use_id": call_ids.short(one.call.id),
            "content": list(map(_block, one.parts)),
        }
        for one in turn.results
    ]
    content += [*(_thoughts(turn.calls[0].id) if turn.calls else ()), *map(_block, turn.parts)]
    for number, call in enumerate(turn.calls):
        content += _thoughts(call.id) if number else []
        content.append(
            {"type": "tool_use", "id": call_ids.short(call.id), "name": call.name, "input": call.arguments}
        )
    return {"role": turn.role, "content": content}


def _closed(schema: object) -> object:
    """Anthropic wants every object to say that it has no other keys."""
    if isinstance(schema, list):
        return list(map(_closed, schema))
    if not isinstance(schema, dict):
        return schema
    closed = {
        key: value if key in ("enum", "const", "default") and "type" in schema else _closed(value)
        for key, value in schema.items()
    }
    return {"additionalProperties": False, **closed} if schema.get("type") == "object" else closed


def _tools(hosted: HostedRequest) -> Json:
    request = hosted.request
    tools: list[Json] = []
    for function in (tool.function for tool in request.tools):
        schema = {**(function.parameters or {"properties": {}}), "type": "object"}
        described = {"description": function.description} if function.description else {}
        strict = {"strict": True, "input_schema": _closed(schema)} if function.strict else {}
        tools.append({"name": function.name, **described, "input_schema": schema, **strict})
    choice: Json
    if isinstance(request.tool_choice, NamedTool):
        choice = {"type": "tool", "name": request.tool_choice.function.name}
    elif hosted.schema == ANY_OBJECT and not request.must_call:
        tools.append({"name": ANSWER_TOOL, "description": "Gives your answer.", "input_schema": ANY_OBJECT})
        choice = {"type": "any"} if request.callable else {"type": "tool", "name": ANSWER_TOOL}
    else:
        choice = {"type": {"required": "any"}.get(request.tool_choice, request.tool_choice)}
    if choice["type"] != "none" and (not request.may_call_several or hosted.schema == ANY_OBJECT):
        choice["disable_parallel_tool_use"] = True
    return {"tools": tools, "tool_choice": choice} if tools else {}


def _continues_without_thoughts(turns: list[Turn]) -> bool:
    """Thinking cannot be turned on in the middle of the model's own turn."""
    start = max((at for at, turn in enumerate(turns) if turn.role == "user" and not turn.results), default=-1)
    own = turns[start + 1 :]
    return bool(own) and not (own[0].calls and _thoughts(own[0].calls[0].id))


def _thinking(
    hosted: HostedRequest, capabilities: ModelCapabilities, max_tokens: int, *, forced: bool
) -> Json:
    if hosted.thinks and not forced:
        if "adaptive" in capabilities.thinking:
            return {"type": "adaptive", "display": "summarized"}
        if (
            "enabled" in capabilities.thinking
            and max_tokens >= 2 * SMALLEST_BUDGET
            and not _continues_without_thoughts(hosted.turns)
        ):
            return {"type": "enabled", "budget_tokens": min(LARGEST_BUDGET, max_tokens // 2)}
    return next(
        ({"type": kind} for kind in ("disabled", "between_tools") if kind in capabilities.thinking), {}
    )


def _sampling(hosted: HostedRequest) -> Json:
    """It refuses temperature together with top_p."""
    temperature, top_p, top_k = map(hosted.given, ("temperature", "top_p", "top_k"))
    if temperature and temperature > 1:
        raise BadRequestError("Anthropic takes a temperature of at most 1.", "temperature")
    main = {"temperature": temperature} if temperature is not None else {"top_p": top_p} if top_p else {}
    return main | ({"top_k": top_k} if top_k and top_k > 0 else {})


def arguments(hosted: HostedRequest, capabilities: ModelCapabilities) -> Json:
    refuse(hosted.request, ("seed", "presence_penalty", "frequency_penalty"), "Anthropic")
    max_tokens, tools = min(hosted.max_tokens or USUAL_MAX_TOKENS, capabilities.max_tokens), _tools(hosted)
    thinking = _thinking(
        hosted, capabilities, max_tokens, forced=tools.get("tool_choice", {}).get("type") in ("any", "tool")
    )
    is_thinking = thinking.get("type") in ("adaptive", "enabled")
    has_format = hosted.schema not in (None, ANY_OBJECT)
    optional = {
        "system": hosted.system.strip() and hosted.system,
        "stop_sequences": hosted.request.stop,
        "thinking": thinking,
        "output_config": has_format and {"format": {"type": "json_schema", "schema": _closed(hosted.schema)}},
        # The client library has no arguments for these, since the newest models refuse them.
        "extra_body": capabilities.sampling and not is_thinking and _sampling(hosted),
    }
    given = {name: value for name, value in optional.items() if value}
    return {"max_tokens": max_tokens, "messages": list(map(_message, hosted.turns)), **tools, **given}
