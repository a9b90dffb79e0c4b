"""Finds out how a model takes inputs, reasons and calls tools, by rendering examples with its template."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from modelyard_serving.text.chat.derive_calls import (
    NAMES,
    NUMBERS,
    common_end,
    common_start,
    derive_call_format,
)
from modelyard_serving.text.chat.examples import ANSWER, ANSWERED, ASKED, QUESTION, TOOLS, Examples, calling
from modelyard_serving.text.chat.inputs import SYSTEM_MESSAGE, TemplateInputs
from modelyard_serving.text.chat.jinja import Jinja
from modelyard_serving.text.parsers import harmony
from modelyard_serving.text.parsers.call_format import MARKER, CallFormat
from modelyard_serving.text.parsers.reasoning import ContentMarkers, Reasoning
from modelyard_serving.text.parsers.tool_formats import hinted_format

THOUGHT = "thethought"
REASONING_KEYS = ("reasoning_content", "thinking", "reasoning")
# For a template that renders no reasoning, the first pair that it or the vocabulary contains is used.
KNOWN_REASONING = (Reasoning("[THINK]", "[/THINK]"), Reasoning())
THINKING_SWITCHES = (
    ("thinking", True, False),
    ("thinking_mode", "enabled", "disabled"),
    ("thinking_mode", "thinking", "chat"),
)
CALL = [(NAMES[0], NUMBERS)]


@dataclass(frozen=True)
class TemplateCapabilities:
    inputs: TemplateInputs = field(default_factory=TemplateInputs)
    call_format: CallFormat | None = None
    reasoning: Reasoning | None = None
    content: ContentMarkers = field(default_factory=ContentMarkers)
    writes_calls: bool = False
    # For a template without enable_thinking: its own variable, and that variable's values for on and off.
    thinking_switch: tuple[str, object, object] | None = None


def _ways_to_take_tools(jinja: Jinja) -> Iterator[TemplateInputs]:
    others = sorted((name for name in jinja.variables if re.search("tools$|^functions$", name)), reverse=True)
    for variable in dict.fromkeys(("tools", *others, SYSTEM_MESSAGE)):
        yield TemplateInputs(tools_variable=variable)
        yield TemplateInputs(tools_variable=variable, tools_as_json=True)


def _with_content_and_tools(jinja: Jinja) -> TemplateInputs:
    def shows(inputs: TemplateInputs, *words: str) -> bool:
        text = Examples(jinja, inputs).render([QUESTION], TOOLS, add_generation_prompt=True)
        return all(word in text for word in words)

    ways = [*_ways_to_take_tools(jinja), TemplateInputs()]
    found = (
        inputs
        for as_parts in (False, True)
        for inputs in (replace(one, content_as_parts=as_parts) for one in ways)
        if shows(inputs, ASKED, *NAMES[: bool(inputs.tools_variable)])
    )
    inputs = next(found, TemplateInputs())
    return replace(inputs, needs_tools_list=not Examples(jinja, inputs).render([QUESTION], []))


def _with_calls(examples: Examples) -> tuple[Examples, CallFormat | None]:
    """Tries each form of arguments, ids and empty content, until the template writes a call."""
    for content in ("", None):
        for changes in ({}, {"arguments_as_json": True}, {"call_ids": "named"}):
            tried = replace(examples, inputs=replace(examples.inputs, **changes))
            # A template that expects JSON text writes a dict as Python's repr, so this form is wrong for it.
            if repr(NUMBERS) in tried.calls_text(CALL, content):
                continue
            if form := derive_call_format(partial(tried.calls_text, content=content)):
                return tried, form
    return examples, None


def _needs_short_ids(examples: Examples) -> bool:
    def renders(id_: str) -> bool:
        result = {"role": "tool", "content": "result", "tool_call_id": id_, "name": NAMES[0]}
        return bool(examples.after_question(calling(CALL, ids=[id_]), result))

    return renders("a" * 9) and not renders("call_" + "a" * 32)


def _content_markers(examples: Examples) -> ContentMarkers:
    """The markers that the template writes around a plain answer but not around tool calls."""
    before, _, after = examples.after_question(ANSWER).partition(ANSWERED)
    with_calls = examples.after_question(calling(CALL))
    opener = before.removeprefix(common_start(before, with_calls)).strip()
    if not opener or NAMES[0] not in with_calls:
        return ContentMarkers()
    return ContentMarkers(
        opener, examples.until_stop(after.removesuffix(common_end(after, with_calls))).strip()
    )


def _reasoning(examples: Examples, content: ContentMarkers, form: CallFormat | None) -> Reasoning | None:
    # Some templates show reasoning only before a call.
    for turn, follower in [(ANSWER, ANSWERED), (calling(CALL), (form and form.opener) or NAMES[0])]:
        before, _, after = examples.after_question({**turn, "reasoning_content": THOUGHT}).partition(THOUGHT)
        between, found, _ = after.partition(follower)
        if found and (closer := between.strip().removesuffix(content.opener).strip()):
            break
    else:
        return None
    last_marker = max((one.start() for one in MARKER.finditer(before)), default=0)
    opener, prompt = before[last_marker:].strip(), examples.after_question(add_generation_prompt=True)
    # A marker that also precedes a plain answer only starts the turn, so the prompt has the real opener.
    if examples.after_question(ANSWER).partition(ANSWERED)[0].rstrip().endswith(opener):
        opener = prompt.removeprefix(common_start(prompt, before)).strip()
    return Reasoning(opener, closer) if opener else None


def _thinking_switch(examples: Examples) -> tuple[str, object, object] | None:
    def changes_prompt(name: str, on: object, off: object) -> bool:
        prompts = {
            examples.render([QUESTION], [], add_generation_prompt=True, **{name: one}) for one in (on, off)
        }
        return len(prompts - {""}) == 2

    if changes_prompt("enable_thinking", True, False):
        return None
    return next((one for one in THINKING_SWITCHES if changes_prompt(*one)), None)


def detect_capabilities(
    jinja: Jinja, stops: Collection[str], added_tokens: Collection[str]
) -> TemplateCapabilities:
    """Probes the template with examples. `stops` are the texts of the EOS tokens."""
    examples, form = _with_calls(Examples(jinja, _with_content_and_tools(jinja), stops))
    content = _content_markers(examples) if form else ContentMarkers()
    inputs = replace(examples.inputs, call_ids="nine") if _needs_short_ids(examples) else examples.inputs
    reasoning = None
    for key in REASONING_KEYS:
        tried = replace(inputs, reasoning_key=key)
        if reasoning := _reasoning(replace(examples, inputs=tried), content, form):
            inputs = tried
            break
    if harmony.is_used_by(jinja.source):
        return TemplateCapabilities(inputs, harmony.CALLS, harmony.REASONING, harmony.CONTENT, True)
    named = (
        one
        for texts in (jinja.source, added_tokens)
        for one in KNOWN_REASONING
        if one.opener in texts or one.closer in texts
    )
    return TemplateCapabilities(
        inputs,
        form or hinted_format(jinja.source),
        reasoning or next(named, None),
        content,
        form is not None,
        _thinking_switch(examples),
    )
