import json
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from modelyard.wire.tools import Function
from modelyard_serving.text.parsers.reasoning import Reasoning
from modelyard_serving.text.parsers.reply_parser import ParserConfig, ReplyParser
from modelyard_serving.text.parsers.tool_formats import GLM, LLAMA, TAGS, accepted_formats
from tests.support.seeded import seeded

PROPERTIES = {
    "x": {"type": "integer"},
    "code": {"anyOf": [{"type": "string"}, {"type": "null"}, {"type": "array"}]},
}
FUNCTIONS = {name: Function(name=name, parameters={"properties": PROPERTIES}) for name in ("f", "find")}
CALL, F = '{"name": "f", "arguments": {"x": 1}}', ("f", {"x": 1})


def expecting(own=None, begun=False, **options):
    return ParserConfig(Reasoning(begun=begun), accepted_formats(own), FUNCTIONS, **options)


def split(chunks, expected=None):
    parser = ReplyParser(expected or expecting())
    pieces = [*map(parser.push, chunks), parser.push("", last=True)]
    calls = [(call.name, call.arguments) for piece in pieces for call in piece.calls]
    return "".join(one.content for one in pieces), "".join(one.thinking for one in pieces), calls


CALLS = {
    f"<tool_call>\n{CALL}\n</tool_call>": [F],
    f"<tool_call>{CALL}</tool_call>\n<tool_call>{CALL}</tool_call>\n": [F, F],
    f"<tool_call>\n{CALL}\n": [F],
    '<tool_call>{"name": "f", "arguments": "{\\"x\\": 1}"}</tool_call>': [F],
    '<tool_call>{"name": "f"}</tool_call>': [("f", {})],
    '<tool_call>{"name": "f", "arguments": {"code": "\\"}</tool_call>"}}</tool_call>': [
        ("f", {"code": '"}</tool_call>'})
    ],
    f"<|tool_call|>[{CALL}, {CALL}]<|/tool_call|>": [F, F],
    f"```tool_call\n{CALL}\n```": [F],
    'find\n{"x": 1}': [("find", {"x": 1})],
    '{"name": "f", "parameters": {"x": 1}}; {"type": "function", "name": "f", "parameters": {}}': [
        F,
        ("f", {}),
    ],
    '<tool_call><function=f><parameter=code>["a", "b"]</parameter></function></tool_call>': [
        ("f", {"code": ["a", "b"]})
    ],
    "<|tool_call_start|>[f(x=1), find(code='a', on=[True, {'b': -1.5}])]<|tool_call_end|>": [
        F,
        ("find", {"code": "a", "on": [True, {"b": -1.5}]}),
    ],
    f"[TOOL_CALLS] [{CALL}]": [F],
    '[TOOL_CALLS]f[ARGS]{"x": 1}[TOOL_CALLS]f[CALL_ID]a1b2c3d4e[ARGS]{"x": 1}': [F, F],
    "<tool_call>\n<function=f>\n<parameter=x>\n1\n</parameter>\n<parameter=code>\n 2\n\n</parameter>\n"
    "<parameter=on>\n{'a': True}\n</parameter>\n</function>\n</tool_call>": [
        ("f", {"x": 1, "code": " 2\n", "on": {"a": True}})
    ],
    "<tool_call>f\n<arg_key>x</arg_key>\n<arg_value>1</arg_value><arg_key>code</arg_key><arg_value>2</arg_value>"
    "</tool_call>": [("f", {"x": 1, "code": "2"})],
    '<tool_call>{"name": "f", "arguments": {"code": "\\ud800"}}</tool_call>': [("f", {"code": "\ufffd"})],
}
NO_CALLS = [
    "a < b <tool <thin ``` [TOOL",
    "  spaces stay \n",
    "<tool_call>I would rather not</tool_call>",
    '<tool_call>{"name": "undeclared", "arguments": {}}</tool_call>',
    '<tool_call>{"name": "f", "arguments": [1]}</tool_call>',
    '<tool_call>{"name": "f", "args": {"x": 1}}</tool_call>',
    '<tool_call>{"name": "f", "arguments": {"x": NaN}}</tool_call>',
    '<tool_call>{"name": "f", "arguments": {"x": 1',
    "<tool_call>" + "[" * 5000,
    "<tool_call>\n<function=f>\n<parameter=x>\n1",
    '{"name": "f"}',
    '{"name": "Ada", "parameters": {}}',
    "find\nit yourself",
    'Here: {"name": "f", "parameters": {}}',
]


@pytest.mark.parametrize("text", CALLS)
def test_each_familys_calls_are_found(text):
    assert split([text]) == split(text) == ("", "", CALLS[text])
    assert split(f"<think>\nWhy {text}?\n</think>\n\n{text}") == ("", f"Why {text}?", CALLS[text])


@pytest.mark.parametrize("text", NO_CALLS, ids=lambda text: text[:60])
def test_what_is_no_valid_call_comes_back_as_content(text):
    assert split([text]) == split(text) == (text, "", [])


def test_text_around_a_call_is_kept_and_the_space_around_its_markers_is_not():
    call = f"\n<tool_call>{CALL}</tool_call>\n"
    assert split(f"Let me see.{call}") == ("Let me see.", "", [F])
    assert split(f"<tool_call>oops{call}Done.") == ("<tool_call>oops\nDone.", "", [F])


def test_reasoning_may_have_been_opened_by_the_template_or_never_be_closed():
    assert split("Hm.\n</think>\n\n  Yes", expecting(begun=True)) == ("  Yes", "Hm.", [])
    assert split("<think>Hm.</think>Yes", expecting(begun=True)) == ("Yes", "Hm.", [])
    assert split("\n<think>Hm, </thi") == ("", "Hm, </thi", [])
    assert split("A<think>b</think>C") == ("A<think>b</think>C", "", [])


def test_a_call_with_no_marker_is_one_only_for_its_own_family():
    bare, named = '{"name": "f", "parameters": {"x": 1}}', 'f\n{"x": 1}'
    found = [[split(text, expecting(own))[2] for text in (bare, named)] for own in (LLAMA, GLM, TAGS)]
    assert found == [[[F], []], [[], [F]], [[], []]]


def test_within_guided_content_a_marker_is_text():
    text = json.dumps({"note": "<think> [TOOL_CALLS]f{}"})
    assert split(f"<think>a</think>{text}", expecting(literal_content=True)) == (text, "a", [])


def test_content_is_not_held_back_and_a_call_is_sent_as_soon_as_it_is_whole():
    parser = ReplyParser(expecting())
    assert [parser.push(chunk).content for chunk in ('{"a"', ": 1} <", "b", f"<tool_call>{CALL}")] == [
        '{"a"',
        ": 1}",
        " <b",
        "",
    ]
    assert len(parser.push("</tool_call>").calls) == 1


SCRAPS = [
    "<think>",
    "</think>",
    "<tool_call>",
    "</tool_call>",
    "```",
    "\n",
    " ",
    '"',
    "\\",
    "{",
    "}",
    "é",
    "f",
    ";",
]
FRAGMENTS = st.one_of(
    st.sampled_from([*CALLS, *SCRAPS]),
    st.tuples(st.sampled_from(list(CALLS)), st.integers(0, 60)).map(lambda cut: cut[0][: cut[1]]),
    st.sampled_from(SCRAPS),
)
EXPECTATIONS = st.builds(
    expecting,
    st.sampled_from([None, TAGS, LLAMA]),
    st.booleans(),
    several_calls=st.booleans(),
    literal_content=st.booleans(),
) | st.just(ParserConfig(Reasoning()))


@seeded(300)
@given(st.lists(FRAGMENTS, max_size=8).map("".join), st.sets(st.integers(0, 200)), EXPECTATIONS)
def test_however_the_text_is_cut_the_events_add_up_to_the_same(text, cuts, expected):
    edges = sorted(cuts | {0, len(text)})
    chunks = [text[start:end] for start, end in pairwise(edges)]
    assert split(chunks, expected) == split([text], expected) == split(text, expected)


HOSTILE = st.sampled_from(
    ["[" * 3000, '{"a":' * 3000, "1e999", "NaN", '"\\ud800"', "9" * 5000, "\0"]
) | st.text(max_size=5)


@seeded(300)
@given(st.sampled_from(list(CALLS)), st.integers(0, 90), st.integers(0, 3), HOSTILE, EXPECTATIONS)
@example(f"<tool_call>{CALL}</tool_call>", 44, 1, "1e999", expecting())
def test_a_damaged_call_is_content_or_a_call_that_can_be_sent(call, start, length, scrap, expected):
    text = call[:start] + scrap + call[start + length :]
    content, thinking, calls = split([text[:start], text[start:]], expected)
    assert all(name in FUNCTIONS and isinstance(arguments, dict) for name, arguments in calls)
    json.dumps(calls, allow_nan=False, ensure_ascii=False).encode()
    assert calls or "".join(scrap.split()) in "".join((thinking + content).split()) or "think>" in text
