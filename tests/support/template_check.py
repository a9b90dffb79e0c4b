"""Checks chat templates: python -m tests.support.template_check FOLDER

For each FOLDER/*.jinja, it has the template write calls, and feeds that text back as the model's reply. The
text is cut out here in a way of its own, so that a wrong derivation cannot confirm itself. It also checks
that conversations and schemas reach the prompt whole and in order, and that a turn changes no earlier one.
"""

import json
import random
import re
import sys
from dataclasses import dataclass, field
from functools import partial
from itertools import count, pairwise, takewhile
from pathlib import Path

from modelyard.wire.messages import Conversation
from modelyard.wire.tools import Tool
from modelyard_serving.errors import BadRequestError
from modelyard_serving.text.chat.jinja import Jinja
from modelyard_serving.text.chat.template import ChatTemplate
from modelyard_serving.text.parsers.reply_parser import ParserConfig, ReplyParser
from modelyard_serving.text.parsers.tool_formats import accepted_formats
from tests.support import tiny_models
from tests.support.tool_schemas import SCHEMAS, words_in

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
    "a system message after each turn": [
        SYSTEM,
        USER,
        _says("system", "S2S"),
        ANSWER,
        MORE,
        _says("system", "S3S"),
    ],
    "a system message after a result": [USER, CALL, RESULT, _says("system", "S2S")],
    "a result whose call is gone": [SYSTEM, RESULT | {"tool_call_id": "call_gone"}, ANSWER, MORE],
    "a call with no result": [USER, CALL, MORE],
}
TWO_CALLS = _says("assistant", "", ["C1C", "C2C"])
SWAPPED = [USER, TWO_CALLS, *(_says("tool", f"R{n}R") | {"tool_call_id": f"call_C{n}C"} for n in (2, 1))]


def _shared_start(one, other):
    return "".join(
        own for own, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    )


def _written(jinja, template, calls):
    """The reply in which the model would make these calls, or None if the template cannot write one."""
    inputs = template.capabilities.inputs

    def render(*turns, prompt=False):
        _, variables = inputs.adapt([USER], TOOLS)
        text = jinja.try_render(
            [USER, *turns], add_generation_prompt=prompt, enable_thinking=True, **variables
        )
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
    template: ChatTemplate
    # None if the template cannot write a call.
    calls_come_back: bool | None = None
    # The conversations and schemas of which a part does not reach its place, silently or with an error.
    dropped: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    # The conversations in which our rewrites let a new turn change the prompt of earlier ones.
    unstable: list[str] = field(default_factory=list)


def _prompt(template, messages, tools=TOOLS, **fields):
    return TOKENIZER.decode(template.render(Conversation(messages=messages, tools=tools, **fields)).tokens)


def _is_whole_and_in_order(messages, prompt):
    """The system prompt may stand anywhere, and a call may follow the result of the one before it."""
    later = [one for one in messages if one is not SYSTEM and one["content"]]
    later = later[1:] if later[0]["role"] == "system" else later
    places = [prompt.find(one["content"]) for one in later]
    return words_in(messages) <= words_in(prompt) and "get_weather" in prompt and places == sorted(places)


def _has_all_words(schema, prompt):
    return words_in(schema) <= words_in(prompt)


def _cases():
    """Each has a name, messages, tools, and a test of the prompt."""
    for name, messages in CONVERSATIONS.items():
        yield name, messages, TOOLS, partial(_is_whole_and_in_order, messages)
    yield "swapped results", SWAPPED, TOOLS, lambda prompt: 0 <= prompt.find("R1R") < prompt.find("R2R")
    for name, schema in SCHEMAS.items():
        tools = [*TOOLS, {"function": {"name": "other", "parameters": schema}}]
        yield name, [USER], tools, partial(_has_all_words, schema)


def agent_requests(seed, most_calls):
    """The messages of each request of a random agent, which adds a reply and what follows it each time."""
    chance, numbers = random.Random(seed), count()

    def word():
        return f"W{next(numbers)}W"

    messages = [*[SYSTEM] * chance.randrange(2), USER]
    for _ in range(5):
        messages += [_says("system", word())] * (chance.random() < 0.25)
        yield list(messages)
        calls = [word() for _ in range(chance.randint(0, most_calls))]
        messages.append(_says("assistant", word() if not calls or chance.random() < 0.3 else "", calls))
        messages += (_says("tool", word()) | {"tool_call_id": f"call_{one}"} for one in calls)
        messages += (
            _says("user", word()) for _ in range(chance.choice([0, 0, 0, 1] if calls else [1, 1, 2]))
        )


def _earlier_turns(prompt):
    """Up to the last word, since what follows it starts the reply."""
    return prompt[: max(found.end() for found in re.finditer(r"U1U|W\d+W", prompt))]


def _keeps_earlier_turns(jinja, template, most_calls):
    """Not so Mistral's, which move the tools to the last question, nor Qwen3.5's, after calls."""
    call = {"id": "a1b2c3d4e", "type": "function", "function": {"name": "get", "arguments": {"city": "W0W"}}}
    result = {"role": "tool", "content": "W1W", "tool_call_id": call["id"], "name": "get"}
    steps = [[{"role": "assistant", "content": text, "tool_calls": [call]}, result] for text in ("", "W2W")]
    steps = [[ANSWER, _says("user", "W3W")], *(steps if most_calls else ())]

    def render(turns):
        adapted, variables = template.capabilities.inputs.adapt(turns, TOOLS)
        return jinja.try_render(adapted, add_generation_prompt=True, enable_thinking=True, **variables)

    starts = [[USER], *([SYSTEM, USER, *step] for step in steps[1:])]
    pairs = ((render(start), render(start + step)) for start in starts for step in steps)
    return all(later.startswith(_earlier_turns(earlier)) for earlier, later in pairs if earlier and later)


def _unstable(jinja, template, seeds):
    for most_calls in (0, 2):
        for seed in range(seeds * _keeps_earlier_turns(jinja, template, most_calls)):
            prompts = [_prompt(template, messages) for messages in agent_requests(seed, most_calls)]
            if not all(later.startswith(_earlier_turns(earlier)) for earlier, later in pairwise(prompts)):
                yield f"agent {seed} with {most_calls} calls"


# What the real families' generation configs end a turn with, where that follows a call in their templates.
STOPS = ("</s>", "<|call|>", "<|eom_id|>", "<|tool_response>", "<｜end▁of▁sentence｜>")  # noqa: RUF001


def check(source, seeds=4):
    jinja, template = Jinja(source, TOKENIZER.special_tokens_map), ChatTemplate(TOKENIZER, source, True)
    result = Result(template)
    for calls in (CALLS[:1], CALLS):
        if written := _written(jinja, template, calls):
            text = _reply(*written, STOPS)
            splits = [[text], text, *([text[:at], text[at:]] for at in range(len(text)))]
            result.calls_come_back = result.calls_come_back is not False and all(
                parse(template, chunks) == ("", calls) for chunks in splits
            )
    for name, messages, tools, is_right in _cases():
        try:
            result.dropped += [] if is_right(_prompt(template, messages, tools)) else [name]
        except BadRequestError:
            result.refused.append(name)
    result.unstable += () if result.refused else _unstable(jinja, template, seeds)
    return result


def main():
    results = {path.stem: check(path.read_text(), 25) for path in sorted(Path(sys.argv[1]).glob("*.jinja"))}
    for name, one in results.items():
        faults = {kind: found for kind in ("dropped", "refused", "unstable") if (found := getattr(one, kind))}
        if one.calls_come_back is False or faults:
            print(f"{name}: calls come back: {one.calls_come_back}; {faults}")
    writers = [one.calls_come_back for one in results.values() if one.calls_come_back is not None]
    print(f"{len(results)} templates. {len(writers)} write a call, and {sum(writers)} of those get it back.")
    sys.exit(not all(writers) or any(one.dropped or one.unstable for one in results.values()))


if __name__ == "__main__":
    main()
