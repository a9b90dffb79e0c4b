"""Applies a model's Jinja chat template."""

import contextlib
import inspect
from dataclasses import dataclass, replace
from typing import Any

from jinja2 import TemplateSyntaxError

from modelyard.resources.schema import Json
from modelyard.wire.messages import Conversation
from modelyard_serving.errors import BadRequestError
from modelyard_serving.text.chat.capabilities import QUESTION, detect_capabilities
from modelyard_serving.text.chat.history import history, tool_specs
from modelyard_serving.text.parsers.reply_parser import Reasoning
from modelyard_serving.text.parsers.tool_formats import CallFormat

# Enough of a prompt's end to hold a marker, even at a token for each character.
TAIL_TOKENS = 16


@dataclass(frozen=True)
class Rendered:
    tokens: list[int]
    call_format: CallFormat | None
    reasoning: Reasoning
    # The model is one that reasons, and the prompt lets it.
    may_reason: bool


class ChatTemplate:
    """Use it only on the tokenizer's thread."""

    def __init__(self, tokenizer: Any, source: str, enable_thinking: bool) -> None:
        self._tokenizer, self._source, self._enable_thinking = tokenizer, source, enable_thinking
        self._reasoning = Reasoning("[THINK]", "[/THINK]") if "[THINK]" in source else Reasoning()
        # A template's variables travel as keyword arguments, so these would change how it is rendered.
        taken = inspect.signature(tokenizer.apply_chat_template).parameters
        self._reserved = {"self", "messages", "conversations", *taken} - {"documents"}
        self._capabilities = detect_capabilities(source, self._text_or_nothing)

    def _apply(self, turns: list[Json], tools: list[Json], **options: object) -> Any:
        options = {"add_generation_prompt": True, **options}
        return self._tokenizer.apply_chat_template(
            turns, tools=tools or None, chat_template=self._source, **options
        )

    def syntax_error(self) -> str | None:
        with contextlib.suppress(Exception):
            try:
                self._apply([QUESTION], [], tokenize=False)
            except TemplateSyntaxError as error:
                return f"line {error.lineno}: {error.message}"
        return None

    def _text_or_nothing(self, turns: list[Json], tools: list[Json]) -> str:
        try:
            return str(self._apply(turns, tools, tokenize=False))
        except Exception:
            return ""

    def _tokens(self, conversation: Conversation, variables: Json) -> list[int]:
        tools = tool_specs(conversation.tools if conversation.callable else [])
        try:
            tokens: list[int] = self._apply(
                history(conversation.messages, tools, self._capabilities),
                tools if self._capabilities.call_format else [],
                return_dict=False,
                # A user who writes the end-of-turn token's text must not end the turn.
                sanitize_control_tokens=True,
                tokenizer_kwargs={"verbose": False},
                **variables,
            )
        # A template is a program, and can raise anything.
        except Exception as error:
            message = f"The model's chat template refuses these messages: {str(error)[:500]}"
            raise BadRequestError(message, "messages") from None
        return tokens

    def render(self, conversation: Conversation, *, for_reply: bool = True) -> Rendered:
        if reserved := conversation.chat_template_kwargs.keys() & self._reserved:
            raise BadRequestError(f"chat_template_kwargs cannot set {min(reserved)}.", "chat_template_kwargs")
        given = {
            name: value for name, value in conversation.chat_template_kwargs.items() if value is not None
        }
        variables = {"enable_thinking": self._enable_thinking, **given, "add_generation_prompt": for_reply}
        if not isinstance(thinks := variables["enable_thinking"], bool):
            raise BadRequestError(
                "chat_template_kwargs.enable_thinking must be true or false.", "chat_template_kwargs"
            )
        tokens, reasoning = self._tokens(conversation, variables), self._reasoning
        tail = self._tokenizer.decode(tokens[-TAIL_TOKENS:]).rstrip()
        begun = for_reply and tail.endswith(reasoning.opener)
        if begun and not thinks:
            # This template ignores enable_thinking, so the reasoning block is closed here.
            tokens += self._tokenizer.encode(f"\n{reasoning.closer}\n\n", add_special_tokens=False)
        may_reason = thinks and (
            begun or (reasoning.closer in self._source and not tail.endswith(reasoning.closer))
        )
        return Rendered(
            tokens, self._capabilities.call_format, replace(reasoning, begun=begun and thinks), may_reason
        )
