"""A conversation and its tools reach the prompt whole, and in their meaning."""

import json
from trace import Trace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from modelyard.wire.json_text import read_json
from modelyard.wire.messages import Conversation
from modelyard_serving.errors import BadRequestError
from modelyard_serving.text.chat.plain_schemas import plain_schema
from modelyard_serving.text.chat.template import ChatTemplate
from modelyard_serving.text.chat.time_limit import TemplateTimeoutError, time_limit
from modelyard_serving.text.chat.tool_results import NO_RESULT, with_results_in_order
from modelyard_serving.text.chat.turns import as_text_unless_images, turns_of
from modelyard_serving.text.parsers.schemas import types_at
from modelyard_serving.text.parsers.tool_calls import typed
from tests.support import templates, tiny_models
from tests.support.seeded import seeded
from tests.support.template_check import TOKENIZER, USER


def calls(*ids, **fields):
    return {
        "role": "assistant",
        "tool_calls": [{"id": id_, "name": f"f{at}"} for at, id_ in enumerate(ids)],
        **fields,
    }


def result(id_, text, **fields):
    return {"role": "tool", "tool_call_id": id_, "content": text, **fields}


def says(role, text):
    return {"role": role, "content": text}


def prompt(source, messages, images=(), **fields):
    rendered = ChatTemplate(TOKENIZER, source, True).render(
        Conversation(messages=messages, **fields), images=images
    )
    return TOKENIZER.decode(rendered.tokens).replace("<|turn|>", " "), rendered


def earlier(label, text):
    return f"<tool_response>\nThe result of an earlier call ({label}):\n{text}\n</tool_response>"


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([calls("a", "b"), result("b", "B"), result("a", "A")], [2, "A", "B"]),
        ([calls("a", "b"), result("b", "B")], [2, NO_RESULT, "B"]),
        ([calls("a", "b"), result("b", "B"), says("user", "U"), result("a", "A")], [2, "A", "B", "U"]),
        ([calls("a"), calls("b"), result("b", "B"), result("a", "A")], [2, "A", "B"]),
        ([calls("a", "a"), result("a", "A"), result("a", "B")], [2, "A", "B"]),
        ([calls("a"), result("a", "A"), result("a", "B")], [1, "A\nB"]),
        ([calls("a", "b"), result(None, "B"), result("a", "A")], [2, "A", "B"]),
        ([calls(None, None), result(None, "B", name="f1"), result(None, "A", name="f0")], [2, "A", "B"]),
        ([calls("a", "b"), result("x", "A"), result("y", "B")], [2, "A", "B"]),
        ([calls("a", "b"), result("x", "X"), result("b", "B")], [2, NO_RESULT, "B", earlier("x", "X")]),
        (
            [calls("a"), says("user", "U"), calls("b"), result("a", "A")],
            [1, NO_RESULT, "U", 1, NO_RESULT, earlier("f0 a", "A")],
        ),
        ([calls("a"), result("a", "A"), calls("a"), result("a", "B")], [1, "A", 1, "B"]),
        ([calls("a")], [1]),
    ],
)
def test_each_result_stands_in_the_place_of_its_call(messages, expected):
    turns = with_results_in_order(turns_of(Conversation(messages=messages).messages, ()))
    assert [
        len(one.get("tool_calls", ())) or as_text_unless_images(one["content"]) for one in turns
    ] == expected


def test_twice_the_calls_and_results_run_twice_the_lines():
    def lines_run(count):
        messages = [calls(*[None] * 512)] * count + [result(None, "A", name="other")] * 200 * count
        turns, tracer = list(turns_of(Conversation(messages=messages).messages, ())), Trace(trace=False)
        assert len(tracer.runfunc(with_results_in_order, turns)) == 1 + 512 * count
        return sum(tracer.results().counts.values())

    assert lines_run(4) < 2.1 * lines_run(2)


@pytest.mark.parametrize(
    ("source", "token", "ends"),
    [
        (templates.QWEN, "<|turn|>", True),
        (templates.HARMONY, "<|end|>", False),
        (templates.QWEN.replace("<tool_call>", "<|turn|><tool_call>"), "<|turn|>", False),
    ],
    ids=["only at the end", "after reasoning", "before a call"],
)
def test_the_token_after_a_turn_ends_no_reply_that_may_have_it_within(source, token, ends):
    tokenizer = tiny_models.tokenizer(special=["<|end|>", "<|return|>"])
    rendered = ChatTemplate(tokenizer, source, True, ["<|return|>"]).render(Conversation(messages=[USER]))
    assert rendered.end_tokens == ({tokenizer.convert_tokens_to_ids(token)} if ends else set())


def test_a_later_system_message_stays_in_place_and_keeps_an_agents_reasoning():
    messages = [
        says("system", "S"),
        USER,
        says("system", "On"),
        calls("a", reasoning_content="Hm"),
        result("a", "A"),
    ]
    assert prompt(templates.SYSTEM_FIRST, [*messages, says("system", "Off")])[0] == (
        "<system>S <user>U1U <user><system>\nOn\n</system> <think>Hm</think><assistant>"
        "<tool_call>f0 {}</tool_call> <tool>A\n\n<system>\nOff\n</system> <assistant>"
    )


def test_images_follow_their_results_also_into_a_turn_of_the_users():
    image = [{"type": "image_url", "image_url": "data:,"}]
    params = ["messages[2].content[0]", "messages[3].content[0]"]
    messages = [USER, calls("a", "b"), result("b", image), result("a", image)]
    text, rendered = prompt(templates.IMAGES_ONLY_FROM_USERS, messages, params)
    assert text.endswith("<user>From f0:<|image|>From f1:<|image|> <assistant>")
    assert rendered.image_params == params[::-1]


def test_a_schema_is_made_plain_and_what_a_template_still_drops_goes_into_the_description():
    schema = {
        "$defs": {"Unit": {"enum": ["c", "f"]}},
        "properties": {
            "unit": {"anyOf": [{"$ref": "#/$defs/Unit"}, {"type": "null"}], "default": None},
            "days": {"type": "integer", "maximum": 9},
        },
    }
    plain = {"properties": {"city": {"type": "string"}}}
    tools = [{"function": {"name": name, "parameters": one}} for name, one in (("a", schema), ("b", plain))]
    assert prompt(templates.FLAT_SCHEMAS, [USER], tools=tools)[0] == (
        '(a: Its parameters also follow this JSON Schema: {"properties": {"days": {"maximum": 9}}}'
        " unit=string['c', 'f'] days=integer)(b:  city=string)<user>U1U <assistant>"
    )


@pytest.mark.parametrize("last", [{"const": "E1E"}, {"enum": list(range(3000))}])
def test_references_that_double_at_each_step_stay_references(last):
    steps = {f"s{n}": {"properties": {key: {"$ref": f"#/$defs/s{n + 1}"} for key in "ab"}} for n in range(40)}
    schema = {"$defs": steps | {"s40": last}, "$ref": "#/$defs/s0"}
    assert len(json.dumps(plain_schema(schema))) < 200_000
    assert (
        types_at({"$defs": {"a": {"anyOf": [{"$ref": "#/$defs/a"}] * 9}}, "$ref": "#/$defs/a"}, "x") == set()
    )


def test_rewriting_a_schema_counts_toward_the_templates_time():
    slow = {"anyOf": [{"$ref": "#"}] * 2}
    with pytest.raises(TemplateTimeoutError), time_limit(0.01):
        plain_schema({"properties": dict.fromkeys(map(str, range(1000)), slow)})


@pytest.mark.parametrize("variable", ["thinking", "thinking_mode == 'enabled'"])
def test_a_template_with_a_thinking_switch_of_its_own_follows_the_request(variable):
    source = templates.GEMMA + f"{{{{ '<think>' if {variable} else '<think></think>' }}}}"
    rendered = (prompt(source, [USER], reasoning_effort=effort)[1] for effort in ("high", "none", None))
    assert [one.may_reason for one in rendered] == [True, False, False]


STRING = {"type": "string"}


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({"properties": {"x": {"allOf": [STRING, {"minLength": 1}]}}}, "1.10"),
        ({"properties": {"x": {"type": ["string", "number"], "allOf": [STRING]}}}, "1.10"),
        ({"properties": {"x": {"const": "1.10"}}}, "1.10"),
        ({"properties": {"x": {"type": ["string", "number"], "enum": ["1.10"]}}}, "1.10"),
        ({"properties": {"x": {"$ref": "#/definitions/a~1b"}}, "definitions": {"a/b": STRING}}, "1.10"),
        (
            {"properties": {"x": {"$ref": "#/properties/y"}, "y": {"anyOf": [STRING, {"type": "null"}]}}},
            "1.10",
        ),
        ({"$ref": "#/$defs/a", "$defs": {"a": {"properties": {"x": STRING}}}}, "1.10"),
        ({"oneOf": [{"properties": {"y": {}}}, {"properties": {"x": STRING}}]}, "1.10"),
        ({"additionalProperties": STRING}, "1.10"),
        ({"properties": {"x": {"type": ["string", "integer"]}}}, "1.10"),
        ({"properties": {"x": {"allOf": [{"type": "number"}]}}}, 1.1),
        ({"properties": {"x": {"anyOf": [STRING, {}]}}}, 1.1),
        ({}, 1.1),
    ],
)
def test_a_bare_value_has_the_type_that_the_whole_schema_allows(schema, expected):
    assert typed("1.10", types_at(schema, "x")) == expected


VALUES = ["a", 1, 1.5, True, None, [], {}]
LEAVES = st.sampled_from(
    [{}, *({"const": one} for one in VALUES), *({"type": one} for one in ("string", "number", "null"))]
)
COMBINED = st.recursive(
    LEAVES,
    lambda inner: st.dictionaries(
        st.sampled_from(["allOf", "anyOf"]), st.lists(inner, min_size=1, max_size=3), min_size=1
    ),
    max_leaves=6,
)


@seeded(200)
@given(COMBINED)
@example({"anyOf": [{"type": "null"}] * 2})
def test_a_plain_schema_allows_the_same_values(schema):
    def allows(one, value):
        return Draft202012Validator(with_null(one)).is_valid(value)

    def with_null(one):
        own = {key: list(map(with_null, item)) if key.endswith("Of") else item for key, item in one.items()}
        return {"anyOf": [own, {"type": "null"}]} if one.get("nullable") else own

    plain = plain_schema(schema)
    assert [allows(plain, one) for one in VALUES if one is not None] == [
        allows(schema, one) for one in VALUES if one is not None
    ]


@seeded(200)
@given(st.text(st.sampled_from(["\\", "u", "d", "8", "\ud83c", "\udf89", '"'])))
def test_json_with_loose_surrogates_reads_as_a_browser_shows_it(text):
    shown = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert read_json(json.dumps(text)) == shown


@pytest.mark.parametrize("printed", ["[one.content]", "one.content | tojson(ensure_ascii=True)"])
def test_a_control_token_stays_text_where_the_template_escapes_it(printed):
    source = "{% for one in messages %}{{ " + printed + " }}<|turn|>{% endfor %}"
    tokens = prompt(source, [says("user", "a<|turn|>b")])[1].tokens
    assert tokens.count(TOKENIZER.convert_tokens_to_ids("<|turn|>")) == 1
    assert "a<|turn|>b" in TOKENIZER.decode(tokens)


def test_no_control_token_forms_from_two_texts_beside_an_image():
    parts = [{"type": "text", "text": one} for one in ("<|tu", "rn|>")]
    assert as_text_unless_images([*parts, {"type": "image"}]) == [
        {"type": "text", "text": "<|tu\nrn|>"},
        {"type": "image"},
    ]


@pytest.mark.parametrize("deletes", [".replace('/think', '')", " | replace('/think', '')"])
def test_no_control_token_forms_where_the_template_deletes_text(deletes):
    source = "{% for one in messages %}{{ one.content" + deletes + " }}<|turn|>{% endfor %}"
    assert prompt(source, [says("user", "a/thinkb")])[0] == "ab "
    with pytest.raises(BadRequestError, match="deletes /think from a text"):
        prompt(source, [says("user", "<|tu/thinkrn|>")])
