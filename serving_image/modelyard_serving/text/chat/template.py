"""Applies a model's Jinja chat template."""

import inspect
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from modelyard.resources.schema import Json
from modelyard.wire.messages import Conversation
from modelyard_serving.errors import BadRequestError
from modelyard_serving.text.chat.capabilities import detect_capabilities
from modelyard_serving.text.chat.examples import Examples
from modelyard_serving.text.chat.history import History
from modelyard_serving.text.chat.jinja import Jinja
from modelyard_serving.text.chat.rewrites import Chat, tools_as_text
from modelyard_serving.text.chat.turns import tool_specs, turns_of
from modelyard_serving.text.parsers.call_format import CallFormat
from modelyard_serving.text.parsers.reasoning import ContentMarkers, Reasoning
from modelyard_serving.text.parsers.tool_formats import TAGS

# Enough of a prompt's end to hold a marker, even at a token for each byte.
TAIL_TOKENS = 64
# Templates know low, medium and high, and some raise an error for any other.
NEAREST_EFFORT = {"none": "low", "minimal": "low", "xhigh": "high", "max": "high"}


@dataclass(frozen=True)
class Rendered:
    tokens: list[int]
    call_format: CallFormat | None
    reasoning: Reasoning | None
    # The model is one that reasons, and the prompt lets it.
    may_reason: bool
    content: ContentMarkers


class ChatTemplate:
    def __init__(
        self, tokenizer: Any, source: str, enable_thinking: bool, stops: Collection[str] = ()
    ) -> None:
        """`stops` are the texts of the EOS tokens. Raises TemplateSyntaxError."""
        self._tokenizer, self._source, self._enable_thinking = tokenizer, source, enable_thinking
        # A template's variables travel as keyword arguments, so these would change how it is rendered.
        taken = inspect.signature(tokenizer.apply_chat_template).parameters
        self._reserved = {"self", "messages", "conversations", *taken} - {"documents"}
        jinja = Jinja(source, tokenizer.special_tokens_map)
        self.capabilities = found = detect_capabilities(jinja, stops, tokenizer.get_added_vocab())
        jinja.has_own_limit = False
        knows_tools = found.writes_calls or found.inputs.tools_variable is not None
        self._history = History(
            Examples(jinja, found.inputs), found.call_format or TAGS, knows_tools=knows_tools
        )

    def _apply(self, tokenizer: Any, chat: Chat, variables: Json, continues: bool) -> list[int]:
        turns, variables = self._history.inputs_for(chat, variables)
        try:
            tokens: list[int] = tokenizer.apply_chat_template(
                turns,
                chat_template=self._source,
                return_dict=False,
                continue_final_message=continues,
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

    def _tokens(self, tokenizer: Any, conversation: Conversation, variables: Json) -> list[int]:
        tools = tool_specs(conversation.tools if conversation.callable else [])
        chat = Chat(list(turns_of(conversation.messages)), tools)
        try:
            return self._apply(tokenizer, chat, variables, conversation.continue_final_message)
        except BadRequestError:
            if not tools:
                raise
        # Templates that walk through a schema fail on many a valid one.
        chat = tools_as_text(chat, self.capabilities.call_format or TAGS)
        return self._apply(tokenizer, chat, variables, conversation.continue_final_message)

    def render(self, conversation: Conversation, tokenizer: Any = None) -> Rendered:
        """`tokenizer` is the calling thread's own copy."""
        tokenizer = self._tokenizer if tokenizer is None else tokenizer
        if reserved := conversation.chat_template_kwargs.keys() & self._reserved:
            raise BadRequestError(f"chat_template_kwargs cannot set {min(reserved)}.", "chat_template_kwargs")
        given = {
            name: value for name, value in conversation.chat_template_kwargs.items() if value is not None
        }
        if effort := conversation.reasoning_effort:
            given = {
                **conversation.thinking_switch,
                "reasoning_effort": NEAREST_EFFORT.get(effort, effort),
                **given,
            }
        for_reply = conversation.add_generation_prompt and not conversation.continue_final_message
        variables = {"enable_thinking": self._enable_thinking, **given, "add_generation_prompt": for_reply}
        if not isinstance(thinks := variables["enable_thinking"], bool):
            raise BadRequestError(
                "chat_template_kwargs.enable_thinking must be true or false.", "chat_template_kwargs"
            )
        tokens, found = self._tokens(tokenizer, conversation, variables), self.capabilities
        if (reasoning := found.reasoning) is None or conversation.continue_final_message:
            return Rendered(tokens, found.call_format, None, False, found.content)
        tail = tokenizer.decode(tokens[-TAIL_TOKENS:]).rstrip()
        begun = for_reply and tail.endswith(reasoning.opener)
        if begun and not thinks:
            # This template ignores enable_thinking, so the reasoning block is closed here.
            tokens += tokenizer.encode(f"\n{reasoning.closer}\n\n", add_special_tokens=False)
        may_reason = thinks and not tail.endswith(reasoning.closer)
        return Rendered(
            tokens, found.call_format, replace(reasoning, begun=begun and thinks), may_reason, found.content
        )
