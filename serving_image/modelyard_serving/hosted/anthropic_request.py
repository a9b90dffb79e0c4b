"""Translates a chat request to the body of Anthropic's Messages API."""

import base64
from dataclasses import dataclass, replace

from modelyard.resources.schema import Json
from modelyard.wire.openai import ChatRequest
from modelyard_serving.errors import BadRequestError
from modelyard_serving.hosted import call_ids
from modelyard_serving.hosted.anthropic_schemas import input_schema, strict_schema, wrapped
from modelyard_serving.hosted.request import HostedImagePart, HostedRequest, HostedToolCall, Turn, refuse

# Anthropic's structured output cannot express "any object", but this tool's input can.
ANSWER_TOOL = "answer_as_json"
SMALLEST_BUDGET, LARGEST_BUDGET = 1024, 16_000
USUAL_MAX_TOKENS = 16_384
THOUGHTS = ("thinking", "redacted_thinking")
SAMPLING_FIELDS = ("temperature", "top_p", "top_k")
NEAREST_EFFORTS = {"minimal": ("low",), "xhigh": ("xhigh", "high"), "max": ("max", "xhigh", "high")}


@dataclass(frozen=True)
class ModelCapabilities:
    """The limits and options that an Anthropic model supports."""

    max_tokens: int = USUAL_MAX_TOKENS
    thinking: frozenset[str] = frozenset()
    efforts: frozenset[str] = frozenset()
    # The efforts that the model may accept while thinking is off.
    efforts_without_thinking: frozenset[str] = frozenset({"low", "medium", "high"})
    sampling: bool = True
    forces_tools: bool = True
    is_guess: bool = False


def _block(part: str | HostedImagePart) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    data = base64.b64encode(part.content).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": part.media_type, "data": data}}


def _before(call_id: str) -> list[Json]:
    """Unpacks the blocks that preceded a call: whole thinking blocks, and the length of each text block."""
    blocks = call_ids.unpack("anthropic", call_id).get("thoughts")
    listed = [one for one in blocks if isinstance(one, dict)] if isinstance(blocks, list) else []
    return [one for one in listed if one.get("type") in THOUGHTS or isinstance(one.get("length"), int)]


def _thoughts(call_id: str) -> list[Json]:
    return [one for one in _before(call_id) if one.get("type") in THOUGHTS]


def _tool_use(call: HostedToolCall) -> Json:
    return {"type": "tool_use", "id": call_ids.short(call.id), "name": call.name, "input": call.arguments}


def _in_original_order(turn: Turn) -> list[Json] | None:
    """Splits a message's one text back into its original blocks, in the order that Anthropic requires."""
    text = "".join(part for part in turn.parts if isinstance(part, str))
    blocks = [block for call in turn.calls for block in (*_before(call.id), _tool_use(call))]
    lengths = [one["length"] for one in blocks if "length" in one]
    if not lengths or sum(lengths) > len(text) or not all(isinstance(part, str) for part in turn.parts):
        return None
    ordered = []
    for block in (*blocks, {"length": len(text)}):
        if "length" not in block:
            ordered.append(block)
            continue
        own, text = text[: block["length"]], text[block["length"] :]
        ordered += [_block(own)] if own.strip() else []
    return ordered


def _message(turn: Turn) -> Json:
    if ordered := _in_original_order(turn):
        return {"role": turn.role, "content": ordered}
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
        content += [*(_thoughts(call.id) if number else ()), _tool_use(call)]
    return {"role": turn.role, "content": content}


def without_thoughts(hosted: HostedRequest) -> HostedRequest:
    """Drops the thinking blocks by shortening the tool call ids, which carry them."""
    turns = [
        replace(turn, calls=[replace(call, id=call_ids.short(call.id)) for call in turn.calls])
        for turn in hosted.turns
    ]
    return replace(hosted, turns=turns)


def answer_tool_schema(hosted: HostedRequest) -> Json | None:
    """The reply's schema, if structured output cannot express it and the reply is a call of ANSWER_TOOL."""
    is_needed = (
        hosted.schema is not None and not hosted.request.must_call and not strict_schema(hosted.schema)
    )
    return hosted.schema if is_needed else None


def _tools(hosted: HostedRequest) -> Json:
    request = hosted.request
    streams = {"eager_input_streaming": True} if isinstance(request, ChatRequest) and request.stream else {}
    tools: list[Json] = []
    for function in hosted.functions:
        schema = input_schema(function.parameters or {"properties": {}})
        described = {"description": function.description} if function.description else {}
        enforced = strict_schema(schema) if function.strict else None
        strict = {"strict": True, "input_schema": enforced} if enforced else {}
        tools.append({"name": function.name, **described, "input_schema": schema, **strict, **streams})
    choice: Json
    if (answer := answer_tool_schema(hosted)) is not None:
        schema = input_schema(answer) if answer.get("type") == "object" else wrapped(answer)
        tools.append({"name": ANSWER_TOOL, "description": "Gives your answer.", "input_schema": schema})
        choice = {"type": "any"} if request.callable else {"type": "tool", "name": ANSWER_TOOL}
    elif name := hosted.forced_function:
        choice = {"type": "tool", "name": name}
    else:
        choice = {"type": "any" if request.must_call else request.tool_mode}
    if choice["type"] != "none" and (not request.may_call_several or answer is not None):
        choice["disable_parallel_tool_use"] = True
    return {"tools": tools, "tool_choice": choice} if tools else {}


def _ask_for_a_call(choice: Json) -> str:
    """For a model that takes only tool_choice `auto`: sets that, and returns an instruction to call."""
    choice["type"], name = "auto", choice.pop("name", None)
    return (
        f"Respond only by calling {f'the tool {name}' if name else 'one of your tools'}, and write no text."
    )


def _continues_without_thoughts(turns: list[Turn]) -> bool:
    """Whether the model is mid-turn with no thinking block. Thinking cannot be turned on then."""
    start = max((at for at, turn in enumerate(turns) if turn.role == "user" and not turn.results), default=-1)
    own = turns[start + 1 :]
    return bool(own) and not (own[0].calls and _thoughts(own[0].calls[0].id))


def _changed_sampling(hosted: HostedRequest) -> list[str]:
    """The sampling fields that the request sets to something other than Anthropic's default."""
    neutral = {"temperature": (None, 1), "top_p": (None, 1), "top_k": (None, 0, -1)}
    return [name for name in SAMPLING_FIELDS if hosted.given(name) not in neutral[name]]


def is_thinking(body: Json) -> bool:
    return body.get("thinking", {}).get("type") in ("adaptive", "enabled")


def _thinking(
    hosted: HostedRequest, capabilities: ModelCapabilities, max_tokens: int, *, forced: bool
) -> Json:
    # Anthropic takes no sampling fields with thinking, and the caller's fields beat our default.
    gives_way = not hosted.has_chosen_thinking and capabilities.sampling and _changed_sampling(hosted)
    if hosted.thinks and not (forced or gives_way):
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
    """The sampling fields to send. Anthropic refuses temperature together with top_p, so one is dropped."""
    temperature, top_p, top_k = map(hosted.given, SAMPLING_FIELDS)
    if temperature and temperature > 1:
        raise BadRequestError("Anthropic takes a temperature of at most 1.", "temperature")
    prefers_top_p = top_p and (temperature is None or (temperature == 1 and top_p < 1))
    main = {"top_p": top_p} if prefers_top_p else {} if temperature is None else {"temperature": temperature}
    return main | ({"top_k": top_k} if top_k and top_k > 0 else {})


def _effort(hosted: HostedRequest, efforts: frozenset[str]) -> str | None:
    asked = hosted.request.reasoning_effort or ""
    return next((one for one in NEAREST_EFFORTS.get(asked, (asked,)) if one in efforts), None)


def _output_config(hosted: HostedRequest, efforts: frozenset[str]) -> Json:
    effort = _effort(hosted, efforts)
    schema = None if hosted.schema is None else strict_schema(hosted.schema)
    form = {"format": {"type": "json_schema", "schema": schema}} if schema else {}
    return form | ({"effort": effort} if effort else {})


def arguments(hosted: HostedRequest, capabilities: ModelCapabilities) -> Json:
    request, system = hosted.request, hosted.system
    refuse(request, ("seed", "presence_penalty", "frequency_penalty"), "Anthropic")
    max_tokens, tools = min(hosted.max_tokens or USUAL_MAX_TOKENS, capabilities.max_tokens), _tools(hosted)
    forced = tools.get("tool_choice", {}).get("type") in ("any", "tool")
    if forced and not capabilities.forces_tools:
        system, forced = f"{system}\n\n{_ask_for_a_call(tools['tool_choice'])}".lstrip(), False
    thinking = _thinking(hosted, capabilities, max_tokens, forced=forced)
    thinks, efforts = is_thinking({"thinking": thinking}), capabilities.efforts
    if thinking and not thinks:
        efforts &= capabilities.efforts_without_thinking
    optional = {
        "system": system.strip() and system,
        "stop_sequences": hosted.stop_sequences,
        "thinking": thinking,
        "output_config": _output_config(hosted, efforts),
        "inference_geo": isinstance(request, ChatRequest) and request.inference_geo,
        "cache_control": isinstance(request, ChatRequest) and request.cache_control,
        # The client library has no arguments for these, since the newest models refuse them.
        "extra_body": capabilities.sampling and not thinks and _sampling(hosted),
    }
    given = {name: value for name, value in optional.items() if value}
    return {"max_tokens": max_tokens, "messages": list(map(_message, hosted.turns)), **tools, **given}


def ignored_fields(hosted: HostedRequest, capabilities: ModelCapabilities, body: Json) -> list[str]:
    """The names of the fields that the request sets and `body` does not honour."""
    names = [name for name in _changed_sampling(hosted) if name not in body.get("extra_body", {})]
    # A model with adaptive thinking that offers no way to disable it thinks without being asked.
    thinks = is_thinking(body) or (
        "thinking" not in body and "adaptive" in capabilities.thinking and not capabilities.is_guess
    )
    if hosted.has_chosen_thinking and hosted.thinks != thinks:
        names.append("thinking")
    effort = body.get("output_config", {}).get("effort")
    is_effort_asked = hosted.request.reasoning_effort not in (None, "none")
    if is_effort_asked and (effort is None or effort != _effort(hosted, capabilities.efforts)):
        names.append("reasoning_effort")
    return names
