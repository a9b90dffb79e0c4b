"""Builds a prompt from a conversation and its images."""

from contextlib import suppress
from functools import partial
from typing import Any

from jinja2 import TemplateSyntaxError
from pydantic_core import to_json

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.settings import Config
from modelyard.wire.messages import Conversation, ImagePart
from modelyard_serving.engines.interface import Prompt, VisionEncoder
from modelyard_serving.errors import BadRequestError, UnsupportedError
from modelyard_serving.media.fetching import ImageFetcher
from modelyard_serving.text.chat.template import ChatTemplate, Rendered
from modelyard_serving.text.chat.time_limit import (
    QUICK_SECONDS,
    TEMPLATE_SECONDS,
    TemplateTimeoutError,
    time_limit,
)
from modelyard_serving.text.tokenizer import Tokenizer, is_short


def image_urls(conversation: Conversation) -> dict[str, str]:
    return {
        f"messages[{number}].content[{index}]": part.image_url.url
        for number, message in enumerate(conversation.messages)
        for index, part in enumerate(message.content)
        if isinstance(part, ImagePart)
    }


def _texts(conversation: Conversation) -> list[str]:
    messages = conversation.messages
    others = (
        conversation.tools,
        conversation.chat_template_kwargs,
        *(part for one in messages for part in (one.tool_calls, one.reasoning_content)),
    )
    return [*(message.text for message in messages), *(to_json(one).decode() for one in others if one)]


def _render_within(
    seconds: float, template: ChatTemplate, conversation: Conversation, encoder: Any
) -> Rendered:
    with time_limit(seconds):
        return template.render(conversation, encoder)


class ChatPrompts:
    def __init__(self, tokenizer: Tokenizer, vision_encoder: VisionEncoder | None, config: Config) -> None:
        self._tokenizer, self._vision_encoder = tokenizer, vision_encoder
        self._fetcher = ImageFetcher(config.image_hosts or ())
        given = (
            config.chat_template
            or (vision_encoder and vision_encoder.chat_template)
            or tokenizer.encoder.chat_template
            or {}
        )
        # Some models have a second template for requests with tools.
        sources = given if isinstance(given, dict) else {"default": given}
        stops = [tokenizer.decode([token]) for token in tokenizer.eos_tokens]
        self._templates: dict[str, ChatTemplate] = {}
        self._absence = "This model has no chat template."
        for name in sources.keys() & {"default", "tool_use"}:
            try:
                self._templates[name] = ChatTemplate(
                    tokenizer.encoder, sources[name], config.enable_thinking, stops
                )
            except TemplateSyntaxError as error:
                flaw = f"is no valid Jinja template: line {error.lineno}: {error.message}"
                if config.chat_template:
                    raise ModelError(Reason.UNSUPPORTED_CONFIG, f"config.chatTemplate {flaw}") from None
                self._absence = f"This model's chat template {flaw}"

    async def render(self, conversation: Conversation) -> Rendered:
        """Applies the chat template. Each image is still one placeholder token."""
        if self._vision_encoder is None and (param := next(iter(image_urls(conversation)), None)):
            raise UnsupportedError(f"{param} is a picture, and this deployment reads text only.", param)
        for_tools = self._templates.get("tool_use") if conversation.callable else None
        if not (template := for_tools or self._templates.get("default")):
            message = f"{self._absence} Set config.chatTemplate, or use /v1/completions."
            raise UnsupportedError(message, "messages")
        texts, run = _texts(conversation), self._tokenizer.run_on_thread
        self._tokenizer.check_length(sum(map(len, texts)), "messages")
        if is_short(texts):
            with suppress(TemplateTimeoutError):
                return await run(partial(_render_within, QUICK_SECONDS, template, conversation), slow=False)
        await self._tokenizer.check_tokens(texts, "messages")
        try:
            return await run(partial(_render_within, TEMPLATE_SECONDS, template, conversation), slow=True)
        except TemplateTimeoutError:
            message = f"The model's chat template takes over {TEMPLATE_SECONDS} s for these messages."
            raise BadRequestError(message, "messages") from None

    async def with_images(self, tokens: list[int], conversation: Conversation, adapter: str | None) -> Prompt:
        if self._vision_encoder and (urls := image_urls(conversation)):
            return await self._vision_encoder.encode(tokens, await self._fetcher.fetch(urls), adapter)
        return Prompt(tokens)

    async def with_image_tokens(self, tokens: list[int], conversation: Conversation) -> list[int]:
        if self._vision_encoder and (urls := image_urls(conversation)):
            return await self._vision_encoder.expand(tokens, await self._fetcher.fetch(urls))
        return tokens
