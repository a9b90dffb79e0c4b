"""Whatever a grammar for calls lets a model write, the splitter reads as the call that was meant."""

import json
import random

import jsonschema
import pytest
from llguidance import LLMatcher, LLTokenizer

from modelyard.wire.tools import Function
from modelyard_serving.text.parsers.reply_parser import ParserConfig, Reasoning, ReplyParser
from modelyard_serving.text.parsers.tool_formats import FORMATS_BY_TEMPLATE_TEXT
from modelyard_serving.text.structured_output.grammar import GrammarWriter, ToolCallRules, json_rule
from tests.support import tiny_models
from tests.support.schemas import SMALL, WORD, record

SCHEMA = record(word=WORD, count=SMALL)
FUNCTIONS = {name: Function(name=name, parameters=SCHEMA, strict=True) for name in ("get", "get.all")}
pytestmark = [
    pytest.mark.parametrize(
        "form", FORMATS_BY_TEMPLATE_TEXT.values(), ids=map("".join, FORMATS_BY_TEMPLATE_TEXT)
    ),
    pytest.mark.parametrize("special", [False, True], ids=["text", "special"]),
]


class Model:
    def __init__(self, form, special, *, required, content=None, begun=False):
        self.expected = ParserConfig(Reasoning(begun=begun), [form], FUNCTIONS, literal_content=bool(content))
        markers = sorted(self.expected.markers) if special else []
        self.tokenizer = tiny_models.tokenizer(special=markers)
        ids = dict(zip(markers, self.tokenizer.convert_tokens_to_ids(markers), strict=True))
        grammar = GrammarWriter(self.expected, None, ids.get).write(content, ToolCallRules(form, required))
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


def written(form, count):
    return f"{form.opener}{form.head_for('get')}{json.dumps({'word': '', 'count': count})}{form.tail}"


def test_random_tokens_make_valid_calls(form, special):
    model, draw = Model(form, special, required=True, begun=True), random.Random(0)
    for _ in range(10):
        parsed = model.babble("Hm <b>.\n</think>", draw)
        assert (parsed.thinking, parsed.content, len(parsed.calls) > 0) == ("Hm <b>.", "", True)
        for call in parsed.calls:
            jsonschema.validate(call.arguments, SCHEMA)
    assert not model.may_write("</think>No.")


def test_a_strict_tool_may_be_left_alone_but_not_called_wrongly(form, special):
    model = Model(form, special, required=False)
    texts = ["No <need>.", written(form, 1), f"<think>a</think>\n\n{written(form, 1)}", written(form, 999)]
    assert list(map(model.may_write, texts)) == [True, True, True, False]
    assert not model.may_write(f"<think>a</think>\n\n{written(form, 999)}")
    if form.opener:
        assert [model.may_write(f"First: {written(form, count)}") for count in (1, 999)] == [True, False]


def test_with_a_response_format_the_reply_is_that_or_calls(form, special):
    model = Model(form, special, required=False, content=json_rule(record(a=SMALL), None))
    assert list(map(model.may_write, ['{"a": 1}', written(form, 1), "No."])) == [True, True, False]
