"""Checks chat templates: python -m tests.support.template_check FOLDER

For each FOLDER/*.jinja, it has the template write calls, and feeds that text back as the model's reply. The
text is cut out here in a way of its own, so that a wrong derivation cannot confirm itself.
"""

import json
import re
import sys
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from modelyard.wire.messages import Conversation
from modelyard.wire.tools import Tool
from modelyard_serving.errors import BadRequestError
from modelyard_serving.text.chat.jinja import Jinja
from modelyard_serving.text.chat.template import ChatTemplate
from modelyard_serving.text.parsers.reply_parser import ParserConfig, ReplyParser
from modelyard_serving.text.parsers.tool_formats import accepted_formats
from tests.support import tiny_models

TOKENIZER = tiny_models.tokenizer()
TYPES = {"city": "string", "note": "string", "days": "integer", "hot": "boolean", "more": "object"}
SCHEMA = {
    "type": "object",
    "properties": {key: {"type": kind, "description": "D"} for key, kind in TYPES.items()},
}
TOOLS = [
    {"type": "function", "function": {"name": name, "description": "D", "parameters": SCHEMA}}
    for name in ("get_weather", "get")
]
ARGUMENTS = {
    "city": "7",
    "note": 'It\'s "Zürich", <b> & {\n  more }',
    "days": -2,
    "hot": False,
    "more": {"list": [1.5, "a b", True]},
}
CALLS = [("get_weather", ARGUMENTS), ("get", {})]


def _says(role, text, calls=()):
    made = [{"id": f"call_{one}", "name": "get", "arguments": {"city": one}} for one in calls]
    return {"role": role, "content": text, **({"tool_calls": made} if made else {})}


SYSTEM, USER, CALL, RESULT = (
    _says("system", "S1S"),
    _says("user", "U1U"),
    _says("assistant", "A1A", ["C1C"]),
    _says("tool", "R1R"),
)
ANSWER, MORE = _says("assistant", "A2A"), _says("user", "U2U")
CONVERSATIONS = {
    "two system messages": [SYSTEM, _says("system", "S2S"), USER],
    "a late developer message": [SYSTEM, USER, ANSWER, _says("developer", "S2S"), MORE],
    "two user messages": [USER, MORE],
    "the assistant first": [ANSWER, USER],
    "a result last": [SYSTEM, USER, CALL, RESULT],
    "a user after a result": [USER, CALL, RESULT, MORE],
    "a finished exchange": [SYSTEM, USER, CALL | {"reasoning_content": "Hm"}, RESULT, ANSWER, MORE],
    "two calls": [USER, _says("assistant", "", ["C1C", "C2C"]), RESULT, _says("tool", "R2R")],
}


def _shared_start(one, other):
    return "".join(
        own for own, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    )


def _written(jinja, template, calls):
    """The reply in which the model would make these calls, or None if the template cannot write one."""
    inputs = template.capabilities.inputs

    def render(*turns, prompt=False):
        _, variables = inputs.adapt([USER], TOOLS)
        text = jinja.render([USER, *turns], add_generation_prompt=prompt, enable_thinking=True, **variables)
        return text.rpartition("U1U")[2]

    before, _, after = render(ANSWER).partition("A2A")
    for content, encode in [("", dict), ("", json.dumps), (None, dict), (None, json.dumps)]:
        made = [
            {
                "id": f"a1b2c3d4{at}",
                "type": "function",
                "function": {"name": name, "arguments": encode(values)},
            }
            for at, (name, values) in enumerate(calls)
        ]
        text = render({"role": "assistant", "content": content, "tool_calls": made})
        if "get_weather" in text and text.count("get") >= len(calls):
            start = _shared_start(text, before)
            # Back to the start of a marker that both begin alike.
            start = re.sub(r"(<[^<>]*|\[[A-Z_]*)$", "", start) if start != before else start
            return text[len(start) :], after
    return None


def _reply(text, after, stops):
    """Up to where the model's EOS token would end it."""
    head, name, tail = text.partition("get")
    shared = _shared_start(tail[::-1], after[::-1])[::-1]
    shared = re.sub(r"^[^<\[\s]*>", "", shared)
    tail = tail.removesuffix(shared)
    return head + name + tail[: min((tail.index(one) for one in stops if one in tail), default=None)]


def parse(template, chunks):
    found, functions = template.capabilities, [Tool.model_validate(one).function for one in TOOLS]
    config = ParserConfig(
        found.reasoning,
        accepted_formats(found.call_format),
        {one.name: one for one in functions},
        content=found.content,
    )
    parser = ReplyParser(config)
    parts = [*map(parser.push, chunks), parser.push("", last=True)]
    return "".join(one.content for one in parts), [
        (one.name, one.arguments) for part in parts for one in part.calls
    ]


@dataclass
class Result:
    # None if the template cannot write a call.
    calls_come_back: bool | None
    # The conversations of which a part does not reach the prompt, silently or with an error.
    dropped: list[str]
    refused: list[str]
    template: ChatTemplate


# What the real families' generation configs end a turn with, where that follows a call in their templates.
STOPS = ("</s>", "<|call|>", "<|eom_id|>", "<|tool_response>", "<｜end▁of▁sentence｜>")  # noqa: RUF001


def check(source):
    jinja, template = Jinja(source, TOKENIZER.special_tokens_map), ChatTemplate(TOKENIZER, source, True)
    result = Result(None, [], [], template)
    for calls in (CALLS[:1], CALLS):
        if written := _written(jinja, template, calls):
            text = _reply(*written, STOPS)
            splits = [[text], text, *([text[:at], text[at:]] for at in range(len(text)))]
            result.calls_come_back = result.calls_come_back is not False and all(
                parse(template, chunks) == ("", calls) for chunks in splits
            )
    for name, messages in CONVERSATIONS.items():
        try:
            prompt = TOKENIZER.decode(template.render(Conversation(messages=messages, tools=TOOLS)).tokens)
        except BadRequestError:
            result.refused.append(name)
            continue
        if not all(word in prompt for word in [*re.findall(r"[A-Z]\d[A-Z]", str(messages)), "get_weather"]):
            result.dropped.append(name)
    return result


def main():
    results = {path.stem: check(path.read_text()) for path in sorted(Path(sys.argv[1]).glob("*.jinja"))}
    for name, one in results.items():
        if one.calls_come_back is False or one.dropped or one.refused:
            print(
                f"{name}: comes back: {one.calls_come_back}; dropped: {one.dropped}; refused: {one.refused}"
            )
    writers = [one.calls_come_back for one in results.values() if one.calls_come_back is not None]
    print(f"{len(results)} templates. {len(writers)} write a call, and {sum(writers)} of those get it back.")
    sys.exit(not all(writers) or any(one.dropped for one in results.values()))


if __name__ == "__main__":
    main()
