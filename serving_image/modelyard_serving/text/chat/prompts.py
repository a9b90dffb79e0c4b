"""Makes a prompt of a conversation and its pictures."""

from functools import partial

from pydantic_core import to_json

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.settings import Config
from modelyard.wire.messages import Conversation, ImagePart
from modelyard_serving.errors import UnsupportedError
from modelyard_serving.pictures.fetching import Fetcher
from modelyard_serving.text.chat.template import ChatTemplate, Rendered
from modelyard_serving.text.generation import Prompt, Sight
from modelyard_serving.text.tokenizer import Tokenizer


def picture_urls(conversation: Conversation) -> dict[str, str]:
    return {
        f"messages[{number}].content[{index}]": part.image_url.url
        for number, message in enumerate(conversation.messages)
        for index, part in enumerate(message.content)
        if isinstance(part, ImagePart)
    }


def _characters(conversation: Conversation) -> int:
    messages = conversation.messages
    others = (conversation.tools, conversation.chat_template_kwargs, *(one.tool_calls for one in messages))
    texts = sum(len(message.text) + len(message.reasoning_content or "") for message in messages)
    return texts + sum(len(to_json(one)) for one in others if one)


class ChatPrompts:
    def __init__(self, tokenizer: Tokenizer, sight: Sight | None, config: Config) -> None:
        self._tokenizer, self._sight = tokenizer, sight
        self._fetcher = Fetcher(config.image_hosts or ())
        given = (
            config.chat_template or (sight and sight.chat_template) or tokenizer.encoder.chat_template or {}
        )
        # Some models have a second template for requests with tools.
        sources = given if isinstance(given, dict) else {"default": given}
        self._templates = {
            name: ChatTemplate(tokenizer.encoder, sources[name], config.enable_thinking)
            for name in sources.keys() & {"default", "tool_use"}
        }
        if config.chat_template and (flaw := self._templates["default"].syntax_error()):
            raise ModelError(
                Reason.UNSUPPORTED_CONFIG, f"config.chatTemplate is no valid Jinja template: {flaw}"
            )

    async def render(self, conversation: Conversation, *, for_reply: bool = True) -> Rendered:
        """Each picture is still one token."""
        if self._sight is None and (param := next(iter(picture_urls(conversation)), None)):
            raise UnsupportedError(f"{param} is a picture, and this deployment reads text only.", param)
        for_tools = self._templates.get("tool_use") if conversation.callable else None
        if not (template := for_tools or self._templates.get("default")):
            message = "This model has no chat template. Set config.chatTemplate, or use /v1/completions."
            raise UnsupportedError(message, "messages")
        self._tokenizer.check_length(_characters(conversation), "messages")
        return await self._tokenizer.on_its_thread(
            partial(template.render, conversation, for_reply=for_reply)
        )

    async def with_pictures(
        self, tokens: list[int], conversation: Conversation, adapter: str | None
    ) -> Prompt:
        if self._sight and (urls := picture_urls(conversation)):
            return await self._sight.look(tokens, await self._fetcher.fetch(urls), adapter)
        return Prompt(tokens)

    async def with_picture_tokens(self, tokens: list[int], conversation: Conversation) -> list[int]:
        if self._sight and (urls := picture_urls(conversation)):
            return await self._sight.expand(tokens, await self._fetcher.fetch(urls))
        return tokens
