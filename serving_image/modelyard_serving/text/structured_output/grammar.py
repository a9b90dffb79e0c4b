"""Writes the one grammar, in llguidance's dialect of Lark, for all that a request asks of a reply."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from llguidance import regex_to_lark

from modelyard.resources.schema import Json
from modelyard.wire.tools import Function
from modelyard_serving.text.parsers.call_format import ID, INDEX, KEY, NAME, CallFormat, Pairs
from modelyard_serving.text.parsers.reasoning import Reasoning
from modelyard_serving.text.parsers.reply_parser import ParserConfig
from modelyard_serving.text.structured_output.arguments import (
    ANY_ARGUMENTS,
    ANY_TEXT,
    Argument,
    arguments_of,
    closed_schema,
    quoted,
)
from modelyard_serving.text.structured_output.compiler import LONGEST_GRAMMAR

# Without a bound, a small model writes white space until the token limit.
COMPACT = {"whitespace_flexible": False, "item_separator": ", ?", "key_separator": ": ?"}
BOUNDS = {"minimum": -1, "exclusiveMinimum": -1, "maximum": 1, "exclusiveMaximum": 1}
LARGEST_BOUND = 2**53 - 1
ANY_NAME = "/[A-Za-z0-9_.-]+/"
PLACEHOLDERS = {ID: "/[A-Za-z0-9]{9}/", INDEX: "/[0-9]{1,3}/", NAME: ANY_NAME, KEY: ANY_NAME}


def _with_small_bounds(schema: Any) -> Any:
    """Clamps numeric bounds, since llguidance refuses the int64 or float range of generated schemas."""
    if isinstance(schema, list):
        return list(map(_with_small_bounds, schema))
    if not isinstance(schema, dict):
        return schema
    bounded = {
        key: value if key in ("const", "enum") else _with_small_bounds(value) for key, value in schema.items()
    }
    for key, sign in BOUNDS.items():
        if isinstance(bound := bounded.get(key), int | float) and sign * bound > LARGEST_BOUND:
            bounded[key] = sign * LARGEST_BOUND
    return bounded


def json_rule(schema: Json, whitespace: str | None) -> str:
    # These replace the schema's own x-guidance options, which could ask for keywords to be ignored.
    options = COMPACT if whitespace is None else {"whitespace_pattern": whitespace}
    text = json.dumps(schema := {**schema, "x-guidance": options})
    # An overlong schema is not walked: that would take seconds, and it is refused anyway.
    return f"%json {text if len(text) > LONGEST_GRAMMAR else json.dumps(_with_small_bounds(schema))}"


def regex_rule(pattern: str) -> str:
    return f"/{regex_to_lark(pattern, 'dw') or '()'}/"


def choice_rule(choices: Iterable[str]) -> str:
    return nested_rule(f"start: CHOICE\nCHOICE: {' | '.join(map(quoted, choices))}")


def nested_rule(lark: str) -> str:
    return f"%lark {{\n{lark}\n}}"


def with_special_tokens_as_text(lark: str, special_texts: Iterable[str]) -> str:
    """Turns off forcing if needed, since llguidance would tokenize a forced "</s>" as the end token."""
    plain = lark.replace("\\", "")
    return (
        f'%llguidance {{"no_forcing": true}}\n{lark}' if any(one in plain for one in special_texts) else lark
    )


@dataclass(frozen=True)
class ToolCallRules:
    format: CallFormat
    required: bool


class GrammarWriter:
    """Builds a grammar. `control_tokens` are the tokens that it can match only by id, and not as text."""

    def __init__(
        self, parser_config: ParserConfig, whitespace: str | None, control_tokens: Mapping[str, int]
    ) -> None:
        self._config, self._whitespace = parser_config, whitespace
        needed = sorted(parser_config.needed_among(control_tokens), key=lambda text: (-len(text), text))
        self._not_text = {text: f"<[{control_tokens[text]}]>" for text in needed} | PLACEHOLDERS
        self._splitter = re.compile(f"({'|'.join(map(re.escape, self._not_text))})")
        self._rules: list[str] = []

    def _rule(self, body: str, attributes: str = "", stem: str = "rule") -> str:
        name = f"{stem}{len(self._rules)}"
        self._rules.append(f"{name}{attributes}: {body}")
        return name

    def _literal(self, text: str) -> str:
        return " ".join(self._not_text.get(one) or quoted(one) for one in self._splitter.split(text) if one)

    def _without(self, marker: str, text: str = ANY_TEXT) -> str:
        return f"({text}) & ~({ANY_TEXT} {quoted(marker)} {ANY_TEXT})"

    def _text_through(self, marker: str, text: str = ANY_TEXT) -> str:
        """A rule for `text` up to and including the first `marker`."""
        plain, *rest = self._splitter.split(marker, 1)
        if not rest:
            return self._rule(f"({text}) {quoted(marker)}", "[lazy]")
        lexeme = f"({self._without(marker.partition(KEY)[0].strip(), text)}) {quoted(plain) if plain else ''}"
        return f"{self._rule(lexeme, stem='TEXT')} {self._literal(''.join(rest))}"

    def _thought(self, reasoning: Reasoning) -> str:
        rest = self._text_through(reasoning.closer) + ("" if self._config.is_harmony else " /\\n\\n?/?")
        return rest if reasoning.begun else f"({self._literal(reasoning.opener)} {rest})?"

    def _value(self, pairs: Pairs, argument: Argument) -> str:
        """The grammar from the end of a key to the end of its value."""
        # A JSON string is also a valid Python literal, so only other quotes need a rule of their own.
        if argument.text is None or pairs.quote in ("'", '"'):
            value = self._rule(json_rule(argument.schema, self._whitespace))
            return f"{self._literal(pairs.key_end)} {value} {self._literal(pairs.value_end)}"
        opening = self._literal(pairs.key_end_for(is_string=True) + pairs.quote)
        return f"{opening} {self._text_through(pairs.quote + pairs.value_end, argument.text)}"

    def _any_pairs(self, pairs: Pairs) -> str:
        values = " | ".join(self._value(pairs, one) for one in ANY_ARGUMENTS)
        pair = self._rule(f"{self._literal(pairs.key_start)} {ANY_NAME} ({values})")
        return f"({pair} ({self._literal(pairs.separator)} {pair})*)?"

    def _declared_pairs(self, pairs: Pairs, function: Function) -> str:
        """The grammar for the arguments in the schema's order, with a separator before all but the first."""
        first = later = ""
        for key, argument in reversed(arguments_of(function).items()):
            value = self._value(replace(pairs, value_end=pairs.value_end_for(key)), argument)
            pair = self._rule(f"{self._literal(pairs.key_start)} {quoted(key)} {value}")
            another = f"{self._literal(pairs.separator)} {pair}"
            if argument.is_required:
                first, later = self._rule(f"{pair} {later}"), self._rule(f"{another} {later}")
            else:
                first = self._rule(f"{pair} {later} | {first}" if first else f"{pair}?")
                later = self._rule(f"({another})? {later}")
        return first

    def _arguments(self, form: CallFormat, function: Function, *, enforced: bool) -> str:
        if form.pairs:
            return self._declared_pairs(form.pairs, function) if enforced else self._any_pairs(form.pairs)
        return self._rule(
            json_rule(closed_schema(function) if enforced else {"type": "object"}, self._whitespace)
        )

    def _calls(self, tool_rules: ToolCallRules) -> str:
        """The grammar for the tool calls, without the first call's opener."""
        form, options = tool_rules.format, []
        start = form.start.removeprefix(form.opener)
        # The lexer never backtracks, so a call that JSON content could replace is split into JSON's lexemes.
        like_json = form.start.startswith("{") and form.between is None
        for name, function in self._config.functions.items():
            head = name + form.after_name.replace(NAME, name)
            parts = re.findall(r'"[^"]*"|[:,] |.', start + head) if like_json else [head]
            arguments = self._arguments(form, function, enforced=tool_rules.required or function.strict)
            closer = self._literal(form.closer.replace(NAME, name))
            options.append(f"{' '.join(map(self._literal, parts))} {arguments} {closer}")
        one = self._rule(" | ".join(options))
        several = form.between is not None and self._config.several_calls
        further = f"({self._literal(form.between or '')} {one})*" if several else ""
        return f"{'' if like_json else self._literal(start)} {one} {further} {self._literal(form.end)}"

    def _free_text_or_calls(self, tool_rules: ToolCallRules) -> str:
        form, calls = tool_rules.format, self._calls(tool_rules)
        if self._config.content.opener:
            return f"{self._content(ANY_TEXT)} | {self._literal(form.opener)} {calls}"
        if form.opener:
            is_text = len(self._splitter.split(form.opener)) == 1
            alone = ANY_TEXT if is_text else self._rule(self._without(form.opener), stem="TEXT")
            return f"{alone} | {self._text_through(form.opener)} {calls}"
        starts = {form.start[:1] or name + form.after_name for name in self._config.functions}
        starts |= {reasoning.opener} if (reasoning := self._config.reasoning) else set()
        taken = f"/\\n/ | /[\\s;]*/ ({' | '.join(map(quoted, sorted(starts)))})"
        text = self._rule(f"{ANY_TEXT} & ~(({taken}) {ANY_TEXT})", stem="TEXT")
        return f"{text} | {calls}"

    def _content(self, body: str) -> str:
        markers = self._config.content
        closer = f"({self._literal(markers.closer)})?" if markers.closer else ""
        return f"{self._literal(markers.opener)} {self._rule(body)} {closer}"

    def write(self, content: str | None, tool_rules: ToolCallRules | None) -> str:
        """The whole grammar. `content` is the body of the content's rule, or None for free text."""
        if tool_rules and not (content or tool_rules.required):
            answers = [self._free_text_or_calls(tool_rules)]
        else:
            answers = [self._content(content)] if content and not (tool_rules and tool_rules.required) else []
            answers += (
                [f"{self._literal(tool_rules.format.opener)} {self._calls(tool_rules)}"] if tool_rules else []
            )
        thought = self._thought(self._config.reasoning) if self._config.reasoning else ""
        return "\n".join([f"start: {thought} ({' | '.join(answers)})", *self._rules])
