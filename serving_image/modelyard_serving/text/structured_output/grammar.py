"""Writes the one grammar, in llguidance's dialect of Lark, for all that a request asks of a reply."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from llguidance import regex_to_lark

from modelyard.resources.schema import Json
from modelyard.wire.tools import Function
from modelyard_serving.text.parsers.reply_parser import ParserConfig, Reasoning
from modelyard_serving.text.parsers.tool_formats import CallFormat

# Without a bound, a small model writes white space until the token limit.
COMPACT = {"whitespace_flexible": False, "item_separator": ", ?", "key_separator": ": ?"}
ANY_TEXT = "/(?s:.*)/"
# With one of these, more keys may be meant than `properties` lists.
OPEN_ENDED = {"additionalProperties", "patternProperties", "minProperties", "allOf", "anyOf", "oneOf", "$ref"}


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def json_rule(schema: Json, whitespace: str | None) -> str:
    # In place of the schema's own options, by which it could ask for keywords to be ignored.
    options = COMPACT if whitespace is None else {"whitespace_pattern": whitespace}
    return f"%json {json.dumps({**schema, 'x-guidance': options})}"


def regex_rule(pattern: str) -> str:
    return f"/{regex_to_lark(pattern, 'dw') or '()'}/"


def choice_rule(choices: Iterable[str]) -> str:
    return nested_rule(f"start: CHOICE\nCHOICE: {' | '.join(map(_quoted, choices))}")


def nested_rule(lark: str) -> str:
    return f"%lark {{\n{lark}\n}}"


def with_special_tokens_as_text(lark: str, special_texts: Iterable[str]) -> str:
    """llguidance tokenizes text that must come next, which would turn "</s>" into the end token."""
    plain = lark.replace("\\", "")
    return (
        f'%llguidance {{"no_forcing": true}}\n{lark}' if any(one in plain for one in special_texts) else lark
    )


def _arguments(function: Function) -> Json:
    """The schema of a function's arguments, closed to other keys, which a small model would make up."""
    schema = {**(function.parameters or {"properties": {}}), "type": "object"}
    listed, required = schema.get("properties"), schema.get("required", [])
    is_complete = (
        isinstance(listed, dict)
        and isinstance(required, list)
        and all(str(key) in listed for key in required)
    )
    return (
        {**schema, "additionalProperties": False}
        if is_complete and not schema.keys() & OPEN_ENDED
        else schema
    )


@dataclass(frozen=True)
class ToolCallRules:
    format: CallFormat
    required: bool


class GrammarWriter:
    """`special_token` gives the id of a marker that a grammar cannot match as text."""

    def __init__(
        self, parser_config: ParserConfig, whitespace: str | None, special_token: Callable[[str], int | None]
    ) -> None:
        self._parser_config, self._whitespace = parser_config, whitespace
        self._special = {
            one: token for one in sorted(parser_config.markers) if (token := special_token(one)) is not None
        }
        self._rules: list[str] = []

    def _rule(self, body: str, attributes: str = "", stem: str = "rule") -> str:
        name = f"{stem}{len(self._rules)}"
        self._rules.append(f"{name}{attributes}: {body}")
        return name

    def _literal(self, text: str) -> str:
        pieces = re.split(f"({'|'.join(map(re.escape, self._special)) or '(?!)'})", text)
        return " ".join(
            f"<[{self._special[one]}]>" if one in self._special else _quoted(one) for one in pieces if one
        )

    def _text_without(self, marker: str) -> str:
        return self._rule(f"{ANY_TEXT} & ~({ANY_TEXT} {_quoted(marker)} {ANY_TEXT})", stem="TEXT")

    def _text_through(self, marker: str) -> str:
        """Any text, and then the first `marker`."""
        if marker in self._special:
            return f"{self._text_without(marker)} {self._literal(marker)}"
        return self._rule(f"{ANY_TEXT} {_quoted(marker)}", "[lazy]")

    def _thought(self, reasoning: Reasoning) -> str:
        rest = f"{self._text_through(reasoning.closer)} /\\n\\n?/?"
        return rest if reasoning.begun else f"({self._literal(reasoning.opener)} {rest})?"

    def _calls(self, tool_rules: ToolCallRules) -> str:
        """All but the first one's opener."""
        form, options = tool_rules.format, []
        for function in self._parser_config.functions.values():
            schema = _arguments(function) if tool_rules.required or function.strict else {"type": "object"}
            arguments = self._rule(json_rule(schema, self._whitespace))
            head = form.head_for(function.name)
            # The lexer never goes back, so where JSON content could stand instead, it must cut both alike.
            lexemes = re.findall(r'"[^"]*"|[:,] |.', head) if head.startswith("{") else [head]
            options.append(f"{' '.join(map(self._literal, lexemes))} {arguments}")
        one = self._rule(f"({' | '.join(options)}) {self._literal(form.tail)}")
        if form.gap is None or not self._parser_config.several_calls:
            return one
        return f"{one} ({self._literal(form.gap + form.opener)} {one})*"

    def _free_text_or_calls(self, tool_rules: ToolCallRules) -> str:
        form, calls = tool_rules.format, self._calls(tool_rules)
        if form.opener:
            alone = self._text_without(form.opener) if form.opener in self._special else ANY_TEXT
            return f"{alone} | {self._text_through(form.opener)} {calls}"
        heads = (form.head_for(name) for name in self._parser_config.functions)
        starts = {"{" if head.startswith("{") else head for head in heads}
        starts |= {reasoning.opener} if (reasoning := self._parser_config.reasoning) else set()
        taken = f"/\\n/ | /[\\s;]*/ ({' | '.join(map(_quoted, sorted(starts)))})"
        text = self._rule(f"{ANY_TEXT} & ~(({taken}) {ANY_TEXT})", stem="TEXT")
        return f"{text} | {calls}"

    def write(self, content: str | None, tool_rules: ToolCallRules | None) -> str:
        """`content` is the body of a rule. With none, the content is free."""
        if tool_rules and not (content or tool_rules.required):
            answers = [self._free_text_or_calls(tool_rules)]
        else:
            answers = [self._rule(content)] if content and not (tool_rules and tool_rules.required) else []
            answers += (
                [f"{self._literal(tool_rules.format.opener)} {self._calls(tool_rules)}"] if tool_rules else []
            )
        thought = self._thought(self._parser_config.reasoning) if self._parser_config.reasoning else ""
        return "\n".join([f"start: {thought} ({' | '.join(answers)})", *self._rules])
