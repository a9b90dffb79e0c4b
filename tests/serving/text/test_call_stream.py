"""A call's arguments stream as JSON, in whichever format the model writes them."""

import json
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modelyard.wire.tools import Function
from modelyard_serving.text.parsers import harmony, tool_formats
from modelyard_serving.text.parsers.call_format import CallFormat
from modelyard_serving.text.parsers.reasoning import Reasoning
from modelyard_serving.text.parsers.reply_parser import ParserConfig, ReplyParser
from tests.support.seeded import seeded

PROPERTIES = {"n": {"type": "integer"}, "text": {"type": "string"}, "rows": {"type": "array"}}
FUNCTIONS = {name: Function(name=name, parameters={"properties": PROPERTIES}) for name in ("get", "get_all")}
FORMATS = {name: one for name, one in vars(tool_formats).items() if isinstance(one, CallFormat)}
FILE = 'def main():\n    print("héllo 😀 <b>\\n")\n' * 20 + "main()"


def streamed(chunks, config):
    """Each call's name and pieces, and the calls that the parser gave whole."""
    parser = ReplyParser(config, streams_calls=True)
    parsed = [*map(parser.push, chunks), parser.push("", last=True)]
    pieces = (piece for one in parsed for piece in one.pieces)
    calls = [
        (name, [one.arguments for one in own])
        for (_, name), own in groupby(pieces, lambda one: (one.id, one.name))
    ]
    return calls, [(call.name, call.arguments) for one in parsed for call in one.calls]


@pytest.mark.parametrize("name", FORMATS)
def test_a_long_argument_arrives_while_it_is_written(name):
    arguments = {"n": 120, "text": FILE, "rows": [{"a": "x" * 50}, 15]}
    text = FORMATS[name].write([("get_all", arguments)])
    [(called, pieces)], _ = streamed(text, ParserConfig(None, [FORMATS[name]], FUNCTIONS))
    assert (called, json.loads("".join(pieces))) == ("get_all", arguments)
    assert max(map(len, pieces)) < 80


@seeded(300)
@given(
    st.sampled_from(sorted(FORMATS)),
    st.lists(st.text(st.sampled_from("ab \"'\\\n<>/{}é😀u"), max_size=20), min_size=1, max_size=2),
    st.integers(1, 9),
)
def test_the_pieces_add_up_to_the_calls_wherever_the_text_is_cut(name, texts, size):
    form = FORMATS[name]
    calls = [("get", {"text": one, "rows": [one, -1.5], "n": 10}) for one in texts]
    text = form.write(calls if form.between is not None else calls[:1])
    chunks = [text[start : start + size] for start in range(0, len(text), size)]
    sent, whole = streamed(chunks, ParserConfig(None, [form], FUNCTIONS))
    assert [(called, json.loads("".join(pieces))) for called, pieces in sent] == whole != []


def test_harmonys_calls_stream():
    text = harmony.CALLS.write([("get", {"text": FILE})])
    [(_, pieces)], _ = streamed(text, ParserConfig(harmony.REASONING, [], FUNCTIONS, content=harmony.CONTENT))
    assert (json.loads("".join(pieces)), max(map(len, pieces)) < 20) == ({"text": FILE}, True)


def test_a_call_that_is_only_thought_of_is_not_sent():
    call = tool_formats.TAGS.write([("get", {"n": 1})])
    config = ParserConfig(Reasoning(), [tool_formats.TAGS], FUNCTIONS)
    assert streamed(f"<think>Maybe {call}? No.</think>Hello", config) == ([], [])


def test_a_call_whose_key_is_repeated_is_sent_again_whole():
    text = '<tool_call>{"name": "get", "arguments": {"text": "one", "text": "two"}}</tool_call>'
    sent, whole = streamed(text, ParserConfig(None, [tool_formats.TAGS], FUNCTIONS))
    assert (sent[-1], whole) == (("get", ['{"text": "two"}']), [("get", {"text": "two"})])
