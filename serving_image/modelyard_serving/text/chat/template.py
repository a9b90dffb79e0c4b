"""Applies a model's Jinja chat template."""

from collections.abc import Collection, Container
from dataclasses import dataclass, replace
from typing import Any

from modelyard.resources.schema import Json
from modelyard.wire.messages import Conversation
from modelyard_serving.errors import BadRequestError
from modelyard_serving.text.chat.capabilities import TemplateCapabilities, detect_capabilities
from modelyard_serving.text.chat.control_tokens import ControlTokens
from modelyard_serving.text.chat.examples import ANSWER, ANSWERED, QUESTION, Examples
from modelyard_serving.text.chat.history import History
from modelyard_serving.text.chat.jinja import Jinja
from modelyard_serving.text.chat.rewrites import Chat
from modelyard_serving.text.chat.tool_results import with_results_in_order
from modelyard_serving.text.chat.turns import as_text_unless_images, images_in, tool_specs, turns_of
from modelyard_serving.text.parsers.call_format import CallFormat
from modelyard_serving.text.parsers.reasoning import ContentMarkers, Reasoning
from modelyard_serving.text.parsers.tool_formats import TAGS

# Enough of a prompt's end to hold a marker, even at one token per byte.
TAIL_TOKENS = 64
# Templates know low, medium and high, and some raise an error for any other.
NEAREST_EFFORT = {"none": "low", "minimal": "low", "xhigh": "high", "max": "high"}
# chat_template_kwargs may not set these variables, which come from the request's own fields.
RESERVED = {"messages", "tools", "add_generation_prompt", "continue_final_message", "chat_template"}
# Appended to the message that the reply continues, so that what the template writes after it can be cut.
END_OF_PREFILL = "theendoftheprefill "


@dataclass(frozen=True)
class Rendered:
    # The prompt, in which each image is still one placeholder token.
    tokens: list[int]
    # The request fields that hold the images, in the prompt's order.
    image_params: list[str]
    call_format: CallFormat | None
    reasoning: Reasoning | None
    # Whether the model can reason, and the prompt lets it.
    may_reason: bool
    content: ContentMarkers
    end_tokens: frozenset[int]


def _end_of_turn(examples: Examples, found: TemplateCapabilities, tokenizer: Any) -> frozenset[int]:
    """The token with which the template ends a reply, if that is none of the configured EOS tokens."""
    next_question = {"role": "user", "content": "thenextquestion"}
    text = examples.render([QUESTION, ANSWER, next_question], [])
    between_turns = text.partition(ANSWERED)[2].partition(next_question["content"])[0]
    if any(stop in between_turns for stop in examples.stops):
        return frozenset()
    added = tokenizer.added_tokens_decoder
    tokens = tokenizer.encode(between_turns, add_special_tokens=False)
    first = [token for token in tokens if token in added and added[token].special][:1]
    # gpt-oss writes that token after its reasoning too, and GigaChat before a call.
    within_reply = [found.reasoning.closer] if found.reasoning else []
    within_reply += [found.call_format.start] if found.call_format else []
    return frozenset(token for token in first if added[token].content not in "".join(within_reply))


def _as_templates_read_it(turn: Json) -> Json:
    """Drops null fields, which templates would print as None, and adds `thinking` for gpt-oss."""
    reasoning = turn.get("reasoning_content") or turn.get("thinking") or turn.get("reasoning")
    turn = {"thinking": reasoning, **turn, "reasoning_content": reasoning} if reasoning else turn
    return {name: value for name, value in turn.items() if value is not None}


def _until_prefill_ends(jinja: Jinja, turns: list[Json], variables: Json) -> str:
    """The prompt, with the last turn left open."""
    content = turns[-1].get("content")
    parts = [(part, "text") for part in content if "text" in part] if isinstance(content, list) else []
    holder, name = parts[-1] if parts else (turns[-1], "content")
    if not isinstance(holder.get(name), str):
        raise ValueError("the last message has no text to continue")
    holder[name] += END_OF_PREFILL
    before, end, after = jinja.render(turns, variables).rpartition(END_OF_PREFILL.strip())
    if not end:
        raise ValueError("it leaves out the last message's text, which is to be continued")
    # If the template trimmed the marker's trailing space, it would have trimmed the message's too.
    return before if after.startswith(" ") else before.rstrip()


class ChatTemplate:
    def __init__(
        self, tokenizer: Any, source: str, enable_thinking: bool, stops: Collection[str] = ()
    ) -> None:
        """Raises TemplateSyntaxError for an invalid template. `stops` are the texts of the EOS tokens."""
        self._tokenizer, self._enable_thinking = tokenizer, enable_thinking
        self._jinja = jinja = Jinja(source, tokenizer.special_tokens_map)
        self._control_tokens = ControlTokens(tokenizer, jinja.literals, jinja.deleted)
        self.capabilities = found = detect_capabilities(jinja, stops, tokenizer.get_added_vocab())
        examples = Examples(jinja, found.inputs, stops)
        knows_tools = found.writes_calls or found.inputs.tools_variable is not None
        self._history = History(examples, found.call_format or TAGS, knows_tools=knows_tools)
        self._end_tokens = _end_of_turn(examples, found, tokenizer)
        jinja.has_own_limit = False

    def _apply(self, tokenizer: Any, chat: Chat, variables: Json, continues: bool) -> list[int]:
        turns, for_tools = self.capabilities.inputs.adapt(chat.turns, chat.tools)
        given = variables | for_tools if chat.tools else for_tools | variables
        try:
            turns, given = self._control_tokens.marked([list(map(_as_templates_read_it, turns)), given])
            text = (
                _until_prefill_ends(self._jinja, turns, given)
                if continues
                else self._jinja.render(turns, given)
            )
            tokens = self._control_tokens.encode(tokenizer, text)
        # A template is a program, and can raise anything.
        except Exception as error:
            message = f"The model's chat template refuses these messages: {str(error)[:500]}"
            raise BadRequestError(message, "messages") from None
        return tokens

    def _variables(self, conversation: Conversation) -> Json:
        if reserved := conversation.chat_template_kwargs.keys() & RESERVED:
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
        if not isinstance(thinks := given.get("enable_thinking", self._enable_thinking), bool):
            raise BadRequestError(
                "chat_template_kwargs.enable_thinking must be true or false.", "chat_template_kwargs"
            )
        # A template with its own thinking switch keeps its default, unless the
        # request or config overrides it.
        if (switch := self.capabilities.thinking_switch) and ("enable_thinking" in given or not thinks):
            name, on, off = switch
            given = {name: on if thinks else off, **given}
        for_reply = conversation.add_generation_prompt and not conversation.continue_final_message
        return {**given, "enable_thinking": thinks, "add_generation_prompt": for_reply}

    def render(
        self, conversation: Conversation, tokenizer: Any = None, images: Container[str] = ()
    ) -> Rendered:
        """Builds the prompt with this thread's `tokenizer`. `images` names the image fields to read."""
        tokenizer = self._tokenizer if tokenizer is None else tokenizer
        variables, found = self._variables(conversation), self.capabilities
        turns = [
            turn | {"content": as_text_unless_images(turn["content"])}
            for turn in with_results_in_order(turns_of(conversation.messages, images))
        ]
        tools = tool_specs(conversation.functions if conversation.callable else [])
        chat = self._history.rewrite(Chat(turns, tools), variables)
        tokens = self._apply(tokenizer, chat, variables, conversation.continue_final_message)
        params = [image["param"] for turn in chat.turns for image in images_in(turn["content"])]
        rendered = Rendered(tokens, params, found.call_format, None, False, found.content, self._end_tokens)
        if (reasoning := found.reasoning) is None or conversation.continue_final_message:
            return rendered
        tail, thinks = tokenizer.decode(tokens[-TAIL_TOKENS:]).rstrip(), variables["enable_thinking"]
        begun = variables["add_generation_prompt"] and tail.endswith(reasoning.opener)
        if begun and not thinks:
            # This template ignores enable_thinking, so the reasoning block is closed here.
            tokens = tokens + tokenizer.encode(f"\n{reasoning.closer}\n\n", add_special_tokens=False)
        return replace(
            rendered,
            tokens=tokens,
            reasoning=replace(reasoning, begun=begun and thinks),
            may_reason=thinks and not tail.endswith(reasoning.closer),
        )
