"""A model's own formats come from its chat template, and no part of a conversation is lost on the way in."""

import pytest

from modelyard.wire.messages import Conversation
from modelyard_serving.errors import BadRequestError
from modelyard_serving.text.chat.template import ChatTemplate
from modelyard_serving.text.parsers.reply_parser import ParserConfig, ReplyParser
from modelyard_serving.text.parsers.tool_formats import accepted_formats
from tests.support import template_check, templates, tiny_models
from tests.support.template_check import CALL, RESULT, TOKENIZER, TOOLS, USER

EVERY = {**templates.FAMILIES, "harmony": templates.HARMONY, "flat schemas": templates.FLAT_SCHEMAS}
WITH_NO_CALLS = {
    "strict turns": templates.GEMMA,
    "hoists system messages": templates.HOISTS_SYSTEM,
    "parts": templates.ONLY_PARTS,
    "system first": tiny_models.TEMPLATE,
    "tools in the system message": templates.TOOLS_IN_THE_SYSTEM_MESSAGE,
}


def prompt(source, messages, **fields):
    conversation = Conversation(messages=messages, **fields)
    return TOKENIZER.decode(ChatTemplate(TOKENIZER, source, True).render(conversation).tokens)


def parsed(source, text):
    """The content, the reasoning and the calls, which must be the same whole and a character at a time."""
    conversation = Conversation(messages=[USER], tools=TOOLS)
    rendered = ChatTemplate(TOKENIZER, source, True).render(conversation)
    functions = {one.name: one for one in conversation.callable}
    results = []
    for chunks in ([text], text):
        formats = accepted_formats(rendered.call_format)
        parser = ReplyParser(ParserConfig(rendered.reasoning, formats, functions, content=rendered.content))
        parts = [*map(parser.push, chunks), parser.push("", last=True)]
        calls = [(call.name, call.arguments) for part in parts for call in part.calls]
        results.append(("".join(one.content for one in parts), "".join(one.thinking for one in parts), calls))
    assert results[0] == results[1]
    return results[0]


@pytest.mark.parametrize("family", EVERY)
def test_what_a_template_writes_for_calls_comes_back_as_those_calls_at_every_split(family):
    result = template_check.check(EVERY[family])
    assert (result.calls_come_back, result.dropped, result.refused, result.unstable) == (True, [], [], [])


@pytest.mark.parametrize("family", WITH_NO_CALLS)
def test_a_template_that_writes_no_call_still_gets_the_whole_conversation(family):
    result = template_check.check(WITH_NO_CALLS[family])
    assert (result.calls_come_back, result.dropped, result.refused, result.unstable) == (None, [], [], [])


GET = [("get", {"days": 1})]


@pytest.mark.parametrize(
    ("family", "text", "expected"),
    [
        ("objects in tags", "<muse>\nHm.\n</muse>\n\nHello.", ("Hello.", "Hm.", [])),
        ("objects in tags", "The tag <muse> starts a thought.", ("The tag <muse> starts a thought.", "", [])),
        (
            "objects in tags",
            '<muse>Hm.\n<use>{"input": {"days": 1}, "tool": "get"}</use>\n',
            ("", "Hm.", GET),
        ),
        ("nested tags", "<think>Hm.</think>", ("<think>Hm.</think>", "", [])),
        ("nested tags", "Wait.\n<fn=get>\n<arg=days>\n1\n</arg>\n</fn>\n</use>", ("Wait.", "", GET)),
        ("nested tags", "<use><fn=get><arg=days>\n1\n</fn></use>", ("", "", GET)),
        (
            "nested tags",
            "<use>\n<fn=get>\n<arg=city>\nOslo\n<arg=days>\n2\n</arg>\n</fn>\n</use>",
            ("", "", [("get", {"city": "Oslo", "days": 2})]),
        ),
        (
            "nested tags",
            "<use><fn=get><arg=note>a </arg> b </fn> c</arg></fn></use>",
            ("", "", [("get", {"note": "a </arg> b </fn> c"})]),
        ),
        ("nested tags", "<use><fn=get><arg=days>1</arg>", ("<use><fn=get><arg=days>1</arg>", "", [])),
        (
            "nested elements",
            ']<]ns[>[<uses>]<]ns[>[<use name="get">]<]ns[>[<city>]<]ns[>[</city>]<]ns[>[<more>]<]ns[>[</more>'
            "]<]ns[>[</use>]<]ns[>[</uses>",
            ("", "", [("get", {"city": "", "more": {}})]),
        ),
        ("objects in tags", "</muse>\n\nHello.", ("Hello.", "", [])),
        ("a quote token", "<|use>run:get{city:1.10}<use|>", ("", "", [("get", {"city": "1.10"})])),
        ("a quote token", "<|lane>muse\nHm.<lane|>Hello.", ("Hello.", "Hm.", [])),
        (
            "python with nothing escaped",
            '<|use|>[get(note="a\\n\\"b\\"", more={"x": None})]',
            ("", "", [("get", {"note": 'a\n"b"', "more": {"x": None}})]),
        ),
        ("markers around the content", "<|muse|>Hm.<|mused|><|say|>Hello.<|said|>", ("Hello.", "Hm.", [])),
        (
            "harmony",
            "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Hello.",
            ("Hello.", "Hm.", []),
        ),
        (
            "harmony",
            "<|channel|>commentary<|message|>Wait.<|end|><|start|>assistant"
            '<|channel|>commentary to=functions.get <|constrain|>json<|message|>{"days": 1}',
            ("Wait.", "", GET),
        ),
        ("harmony", "<|channel|>commentary to=functions.other<|message|>{}", ("{}", "", [])),
        ("harmony", "<|channel|>analysis<|message|>Hm.<|end|><|start|>assis", ("", "Hm.", [])),
        ("harmony", "Hello.", ("Hello.", "", [])),
    ],
)
def test_a_reply_comes_apart(family, text, expected):
    assert parsed(EVERY[family], text) == expected


def test_a_template_that_shows_the_name_only_in_the_id_gets_such_ids():
    written = '<|uses|><|use|>functions.get:0<|with|>{"city": "C1C"}<|used|><|done|>'
    assert written in prompt(templates.NAME_IN_THE_ID, [USER, CALL, RESULT], tools=TOOLS)
    assert parsed(templates.NAME_IN_THE_ID, written.replace(":0", ":12"))[2] == [("get", {"city": "C1C"})]


def test_tools_that_a_template_would_drop_are_described_in_its_own_format_of_calls():
    text = prompt(EVERY["arguments as text, and no tools"], [USER], tools=TOOLS)
    assert ("<|uses|><|use|>FUNCTION\n```json" in text, "<tool_call>" in text) == (True, False)


def test_a_schema_that_a_template_fails_on_is_described_in_the_system_prompt():
    picky = "{% for tool in tools or [] %}{{ tool.function.parameters.properties.key_one.type }}{% endfor %}"
    assert "You can call" in prompt(picky + EVERY["nested tags"], [USER], tools=TOOLS)


def test_a_conversation_that_the_template_takes_is_not_rewritten():
    late = {"role": "system", "content": "S"}
    assert (
        prompt(templates.QWEN, [USER, USER, late]) == "<user>U1U<|turn|>" * 2 + "<system>S<|turn|><assistant>"
    )


def test_what_no_rewrite_gets_into_the_prompt_is_refused():
    with pytest.raises(BadRequestError, match="would leave out a part"):
        prompt("{{ messages[-1].content }}", [USER, {"role": "assistant", "content": "A"}, USER])
