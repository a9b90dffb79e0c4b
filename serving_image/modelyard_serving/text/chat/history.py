"""Converts messages for a chat template. What the template would drop is rewritten as plain text."""

import hashlib
import json
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from modelyard.resources.schema import Json
from modelyard.wire.messages import Message, TextPart
from modelyard.wire.tools import Tool
from modelyard_serving.text.parsers.tool_formats import GLM, MISTRAL, OLDER_MISTRAL, TAGS, CallFormat

TOOLS_PROMPT = """You can call these functions, each described by a line of JSON:

{tools}

To call one, write its name and arguments in this form, and nothing after it:

{example}

The result will come back in <tool_response> tags. If you need no function, answer as usual."""


@dataclass(frozen=True)
class TemplateCapabilities:
    """Which inputs a chat template renders."""

    strings: bool = True
    system: bool = True
    # None unless it renders the tools, and asks for calls in a format that has a parser.
    call_format: CallFormat | None = None
    calls: bool = False
    several_calls: bool = False
    results: bool = False


def tool_specs(tools: Sequence[Tool]) -> list[Json]:
    """Many templates fail on a function with no description or parameters."""
    return [
        {
            "type": "function",
            "function": {
                "name": one.name,
                "description": one.description or "",
                "parameters": one.parameters or {"type": "object", "properties": {}},
            },
        }
        for one in (tool.function for tool in tools)
    ]


def _parts(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _join(*contents: str | list[Json], gap: str = "\n") -> str | list[Json]:
    filled = [one for one in contents if one]
    if all(isinstance(one, str) for one in filled):
        return gap.join(map(str, filled))
    return [part for one in filled for part in (*_parts(gap), *_parts(one))][1:]


def _turn(message: Message) -> Json:
    parts = [
        {"type": "text", "text": part.text} if isinstance(part, TextPart) else {"type": "image"}
        for part in message.content
    ]
    optional = {"name": message.name, "reasoning_content": message.reasoning_content}
    return {
        "role": "system" if message.role == "developer" else message.role,
        "content": parts if {"type": "image"} in parts else message.text,
        **{key: value for key, value in optional.items() if value},
    }


def _call_id(given: str, call_format: CallFormat | None) -> str:
    """Mistral's templates refuse any but nine letters and digits."""
    if call_format not in (MISTRAL, OLDER_MISTRAL) or re.fullmatch("[A-Za-z0-9]{9}", given):
        return given
    return hashlib.sha256(given.encode()).hexdigest()[:9]


def _turns(messages: Sequence[Message], call_format: CallFormat | None) -> Iterator[Json]:
    """Every call gets an id, and every result that of its call and the function's name."""
    unanswered: dict[str, str] = {}
    for number, message in enumerate(messages):
        turn = _turn(message)
        if message.tool_calls:
            ids = [call.id or f"call_{number}_{index}" for index, call in enumerate(message.tool_calls)]
            calls = list(zip(ids, message.tool_calls, strict=True))
            unanswered = {id_: call.function.name for id_, call in calls}
            turn["tool_calls"] = [
                {"id": _call_id(id_, call_format), "type": "function", "function": call.function.model_dump()}
                for id_, call in calls
            ]
        elif message.role == "tool":
            id_ = message.tool_call_id or next(iter(unanswered), f"call_{number}")
            name = unanswered.pop(id_, None) or message.name
            turn |= {"tool_call_id": _call_id(id_, call_format), **({"name": name} if name else {})}
        yield turn


def _one_call_at_a_time(turns: list[Json]) -> Iterator[Json]:
    rest = deque(turns)
    while rest:
        turn, results = rest.popleft(), []
        while turn.get("tool_calls") and rest and rest[0]["role"] == "tool":
            results.append(rest.popleft())
        for index, call in enumerate(turn.get("tool_calls") or [None]):
            yield {**turn, "tool_calls": [call], **({"content": ""} if index else {})} if call else turn
            if own := next(
                (result for result in results if call and result["tool_call_id"] == call["id"]), None
            ):
                results.remove(own)
                yield own
        yield from results


def _written(form: CallFormat, name: str, arguments: Json) -> str:
    return f"{form.opener}{form.head_for(name)}{json.dumps(arguments, ensure_ascii=False)}{form.tail}"


def _calls_as_text(turn: Json, form: CallFormat) -> Iterator[Json]:
    functions = [call["function"] for call in turn.pop("tool_calls", ())]
    if form is not GLM or not functions:
        yield (
            {**turn, "content": _join(turn["content"], *(_written(form, **one) for one in functions))}
            if functions
            else turn
        )
        return
    # GLM-4 has a turn for each call, with the name on the turn's own line.
    yield from [turn] if turn["content"] else []
    for one in functions:
        yield {
            "role": "assistant",
            "metadata": one["name"],
            "content": json.dumps(one["arguments"], ensure_ascii=False),
        }


def _results_as_text(turns: list[Json], form: CallFormat) -> list[Json]:
    if form is GLM:
        return [{**turn, "role": "observation"} if turn["role"] == "tool" else turn for turn in turns]
    written: list[Json] = []
    for earlier, turn in zip([None, *turns], turns, strict=False):
        content = (
            _join("<tool_response>", turn["content"], "</tool_response>") if turn["role"] == "tool" else None
        )
        # As one turn, since many templates want the user and the assistant to alternate.
        if earlier and earlier["role"] == "tool" and turn["role"] in ("tool", "user"):
            written[-1]["content"] = _join(written[-1]["content"], content or turn["content"])
        else:
            written.append({"role": "user", "content": content} if content else turn)
    return written


def _tools_as_text(turns: list[Json], tools: list[Json], has_system: bool) -> list[Json]:
    text = TOOLS_PROMPT.format(
        tools="\n".join(json.dumps(tool["function"], ensure_ascii=False) for tool in tools),
        example=_written(TAGS, "FUNCTION", {"KEY": "VALUE"}),
    )
    first, *rest = turns
    if first["role"] == "system":
        return [{**first, "content": _join(first["content"], text, gap="\n\n")}, *rest]
    if has_system:
        return [{"role": "system", "content": text}, *turns]
    return [{**first, "content": _join(text, first["content"], gap="\n\n")}, *rest]


def history(messages: Sequence[Message], tools: list[Json], capabilities: TemplateCapabilities) -> list[Json]:
    turns, form = list(_turns(messages, capabilities.call_format)), capabilities.call_format or TAGS
    if not capabilities.calls:
        turns = [written for turn in turns for written in _calls_as_text(turn, form)]
    elif not capabilities.several_calls:
        turns = list(_one_call_at_a_time(turns))
    if not capabilities.results:
        turns = _results_as_text(turns, form)
    if tools and not capabilities.call_format:
        turns = _tools_as_text(turns, tools, capabilities.system)
    return turns if capabilities.strings else [{**turn, "content": _parts(turn["content"])} for turn in turns]
