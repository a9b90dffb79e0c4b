"""The tool-call formats of the model families, each with its parser."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from modelyard.wire.tools import Function, ToolCall
from modelyard_serving.text.parsers.reader import SPACES, MismatchError, Parse, Reader
from modelyard_serving.text.parsers.tool_calls import Functions, call, calls_in, typed

Calls = Parse[list[ToolCall]]
Read = Callable[[Reader, Functions], Calls]
NAME = re.compile(r"[\w.:/-]*")


@dataclass(frozen=True)
class CallFormat:
    # The text that starts a call. If it is empty, a call counts only at the start of the reply.
    opener: str
    # Each is tried on what follows the opener.
    readers: tuple[Read, ...]
    # What stands before and after the arguments' JSON when we write a call, or make the model write one.
    head: str
    tail: str
    # Between two calls. None if the model makes one at a time.
    gap: str | None
    # The parts that may be special tokens.
    markers: tuple[str, ...] = ()

    def head_for(self, name: str) -> str:
        return self.head.replace("NAME", name)


def _close(reader: Reader, closer: str) -> Parse[None]:
    """Some models end their turn in place of the closer."""
    if not (yield from reader.take_spaced(closer)):
        yield from reader.run(SPACES)
        if not (yield from reader.is_at_end()):
            raise MismatchError


def _declared(reader: Reader, functions: Functions) -> Parse[Function]:
    yield from reader.run(SPACES)
    if (name := (yield from reader.run(NAME))) not in functions:
        raise MismatchError
    return functions[name]


def _json_before(closer: str, reader: Reader, functions: Functions) -> Calls:
    calls = calls_in((yield from reader.json()), functions)
    yield from _close(reader, closer)
    return calls


def _qwen_xml(reader: Reader, functions: Functions) -> Calls:
    yield from reader.expect("<function=")
    function, arguments = (yield from _declared(reader, functions)), {}
    yield from reader.expect(">")
    while (yield from reader.take_spaced("<parameter=")):
        key, text = (yield from reader.until(">")), (yield from reader.until("</parameter>"))
        arguments[key] = typed(text.removeprefix("\n").removesuffix("\n"), key, function)
    yield from reader.expect("</function>")
    yield from _close(reader, "</tool_call>")
    return [call(function.name, arguments, functions)]


def _glm_pairs(reader: Reader, functions: Functions) -> Calls:
    function, arguments = (yield from _declared(reader, functions)), {}
    while (yield from reader.take_spaced("<arg_key>")):
        key = yield from reader.until("</arg_key>")
        yield from reader.expect("<arg_value>")
        arguments[key] = typed((yield from reader.until("</arg_value>")), key, function)
    yield from reader.expect("</tool_call>")
    return [call(function.name, arguments, functions)]


def _json_alone(reader: Reader, functions: Functions) -> Calls:
    return calls_in((yield from reader.json()), functions)


def _mistral_args(reader: Reader, functions: Functions) -> Calls:
    function = yield from _declared(reader, functions)
    if (yield from reader.take("[CALL_ID]")):
        yield from reader.run(NAME)
    yield from reader.take("[ARGS]")
    return [call(function.name, (yield from reader.json()), functions)]


def _llama_json(reader: Reader, functions: Functions) -> Calls:
    """Looks at the first key, so that a reply that is other JSON is not held back."""
    yield from reader.take_spaced(";")
    start = reader.at
    yield from reader.expect("{")
    yield from reader.expect('"')
    if (yield from reader.run(NAME)) not in ("name", "type", "parameters"):
        raise MismatchError
    reader.at = start
    document = yield from reader.json()
    if not (isinstance(document, dict) and document.keys() & {"parameters", "arguments"}):
        raise MismatchError
    return calls_in(document, functions)


def _name_then_json(reader: Reader, functions: Functions) -> Calls:
    for name in functions:
        if (yield from reader.take_spaced(f"{name}\n")):
            return [call(name, (yield from reader.json()), functions)]
    raise MismatchError


def _in_tags(opener: str, closer: str, *others: Read, markers: tuple[str, ...] = ()) -> CallFormat:
    readers: tuple[Read, ...] = (partial(_json_before, closer), *others)
    return CallFormat(
        opener, readers, '\n{"name": "NAME", "arguments": ', f"}}\n{closer}", "\n", (opener, closer, *markers)
    )


TAGS = _in_tags(
    "<tool_call>",
    "</tool_call>",
    _qwen_xml,
    _glm_pairs,
    markers=("<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>"),
)
BARRED_TAGS = _in_tags("<|tool_call|>", "<|/tool_call|>")
FENCE = replace(_in_tags("```tool_call", "```"), markers=())
MISTRAL = CallFormat(
    "[TOOL_CALLS]",
    (_json_alone, _mistral_args),
    "NAME[ARGS]",
    "",
    "",
    ("[TOOL_CALLS]", "[ARGS]", "[CALL_ID]"),
)
OLDER_MISTRAL = CallFormat(
    "[TOOL_CALLS]", MISTRAL.readers, '[{"name": "NAME", "arguments": ', "}]", None, MISTRAL.markers
)
LLAMA = CallFormat("", (_llama_json,), '{"name": "NAME", "parameters": ', "}", None)
GLM = CallFormat("", (_name_then_json,), "NAME\n", "", None)

# A model's format is the first one whose strings are all in its chat template.
FORMATS_BY_TEMPLATE_TEXT = {
    ("<tool_call>",): TAGS,
    ("<|tool_call|>",): BARRED_TAGS,
    ("```tool_call",): FENCE,
    ("[TOOL_CALLS]", "[ARGS]"): MISTRAL,
    ("[TOOL_CALLS]",): OLDER_MISTRAL,
    ("ipython", '"parameters"'): LLAMA,
    ("<|observation|>",): GLM,
}


def native_format(template: str) -> CallFormat | None:
    return next(
        (one for clues, one in FORMATS_BY_TEMPLATE_TEXT.items() if all(clue in template for clue in clues)),
        None,
    )


def accepted_formats(own: CallFormat | None) -> list[CallFormat]:
    """The formats to parse: all that have an opener, and the model's own. With none of its own, all."""
    unmarked = [LLAMA, GLM] if own is None else [] if own.opener else [own]
    return [TAGS, BARRED_TAGS, FENCE, MISTRAL, *unmarked]
