"""Whatever a grammar for calls lets a model write, the parser reads as the call that was meant."""

import random
from dataclasses import replace

import jsonschema
import pytest
from llguidance import LLMatcher, LLTokenizer

from modelyard.wire.tools import Function
from modelyard_serving.text.chat.capabilities import TemplateCapabilities, detect_capabilities
from modelyard_serving.text.chat.jinja import Jinja
from modelyard_serving.text.parsers.reasoning import Reasoning
from modelyard_serving.text.parsers.reply_parser import ParserConfig, ReplyParser
from modelyard_serving.text.parsers.tool_formats import FORMATS_BY_TEMPLATE_TEXT
from modelyard_serving.text.structured_output.arguments import fits_pairs
from modelyard_serving.text.structured_output.grammar import GrammarWriter, ToolCallRules, json_rule
from tests.support import templates, tiny_models
from tests.support.schemas import SMALL, WORD, record

OPTIONAL = {"unit": {"enum": ["m", "mm"]}, "more": {"type": "array", "items": SMALL, "maxItems": 2}}
SCHEMA = record(word=WORD, count=SMALL)
SCHEMA["properties"] = {"unit": OPTIONAL["unit"], **SCHEMA["properties"], "more": OPTIONAL["more"]}
FUNCTIONS = {name: Function(name=name, parameters=SCHEMA, strict=True) for name in ("get", "get.all")}
FORMATS = {
    **{
        "".join(texts): TemplateCapabilities(call_format=one)
        for texts, one in FORMATS_BY_TEMPLATE_TEXT.items()
    },
    **{
        name: detect_capabilities(Jinja(source, {}), (), ())
        for name, source in {**templates.FAMILIES, "harmony": templates.HARMONY}.items()
    },
}
every_format = pytest.mark.parametrize("found", FORMATS.values(), ids=list(FORMATS))
both_kinds_of_marker = pytest.mark.parametrize("special", [False, True], ids=["text", "special"])


class Model:
    def __init__(self, found, special, *, required, content=None, begun=False, functions=FUNCTIONS):
        self.form, self.reasoning = found.call_format, replace(found.reasoning or Reasoning(), begun=begun)
        self.expected = ParserConfig(
            self.reasoning, [self.form], functions, True, bool(content), found.content
        )
        # As in DeepSeek's format, a special token may be a part of a tag.
        markers = sorted({"|X|" if "|X|" in one else one for one in self.expected.markers}) if special else []
        self.tokenizer = tiny_models.tokenizer(special=markers)
        ids = dict(zip(markers, self.tokenizer.convert_tokens_to_ids(markers), strict=True))
        grammar = GrammarWriter(self.expected, None, ids).write(content, ToolCallRules(self.form, required))
        vocabulary = LLTokenizer(self.tokenizer.backend_tokenizer.to_str(), eos_token=tiny_models.END)
        self.start = LLMatcher(vocabulary, grammar)
        assert self.start.get_error() == ""

    def may_write(self, text):
        matcher, tokens = self.start.deep_copy(), self.tokenizer.encode(text, add_special_tokens=False)
        return matcher.try_consume_tokens(tokens) == len(tokens) and matcher.is_accepting()

    def babble(self, start, draw):
        matcher, tokens = self.start.deep_copy(), self.tokenizer.encode(start, add_special_tokens=False)
        assert matcher.consume_tokens(tokens)
        while (
            token := draw.choice([one for one, free in enumerate(matcher.compute_logit_bias()) if free])
        ) != tiny_models.END:
            assert matcher.consume_token(token)
            tokens.append(token)
        return ReplyParser(self.expected).push(self.tokenizer.decode(tokens), last=True)


def written(model, count):
    return model.form.write([("get", {"word": "", "count": count})])


@every_format
@both_kinds_of_marker
def test_random_tokens_make_valid_calls(found, special):
    model, draw = Model(found, special, required=True, begun=not found.content.opener), random.Random(0)
    opener, closer = "" if model.reasoning.begun else model.reasoning.opener, model.reasoning.closer
    for _ in range(10):
        parsed = model.babble(f"{opener}Hm <b>.\n{closer}", draw)
        assert (parsed.thinking, parsed.content, len(parsed.calls) > 0) == ("Hm <b>.", "", True)
        for call in parsed.calls:
            jsonschema.validate(call.arguments, SCHEMA)
    assert not model.may_write(f"{opener}{closer}{found.content.opener}No.")


@every_format
@both_kinds_of_marker
def test_a_strict_tool_may_be_left_alone_but_not_called_wrongly(found, special):
    model = Model(found, special, required=False)
    thought = f"{model.reasoning.opener}a{model.reasoning.closer}"
    texts = [
        f"{found.content.opener}No <need>.",
        written(model, 1),
        thought + written(model, 1),
        written(model, 999),
    ]
    assert list(map(model.may_write, texts)) == [True, True, True, False]
    assert not model.may_write(thought + written(model, 999))
    if model.form.opener and not found.content.opener:
        assert [model.may_write(f"First: {written(model, count)}") for count in (1, 999)] == [True, False]


@every_format
@both_kinds_of_marker
def test_with_a_response_format_the_reply_is_that_or_calls(found, special):
    loose = {"get": Function(name="get", parameters=SCHEMA)}
    model = Model(found, special, required=False, content=json_rule(record(a=SMALL), None), functions=loose)
    texts = [f'{found.content.opener}{{"a": 1}}', written(model, 999), f"{found.content.opener}No."]
    assert list(map(model.may_write, texts)) == [True, True, False]


@pytest.mark.parametrize(
    ("schema", "fits"),
    [
        (SCHEMA, True),
        (None, True),
        (record(a={"type": ["string", "null"], "description": "D"}), True),
        (record(a={"type": "string", "pattern": "^a+$"}), False),
        (record(a={}), False),
        ({"anyOf": [record(a=SMALL)]}, False),
        ({"properties": {}, "additionalProperties": SMALL}, False),
    ],
)
def test_a_schema_that_bare_values_cannot_keep_to_is_told(schema, fits):
    assert fits_pairs(Function(name="f", parameters=schema)) == fits
