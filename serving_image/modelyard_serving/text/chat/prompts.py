"""Builds a prompt from a conversation and its images."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from jinja2 import TemplateSyntaxError
from pydantic_core import to_json

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.wire.messages import Conversation
from modelyard_common.launch import ServedAdapter, ServingSpec
from modelyard_serving.admission.adapters import Adapter
from modelyard_serving.engines.interface import Prompt, VisionEncoder
from modelyard_serving.errors import BadRequestError, UnsupportedError
from modelyard_serving.media.fetching import ImageFetcher
from modelyard_serving.media.images import ImageFile
from modelyard_serving.text.chat.adapter_files import read_adapter_files
from modelyard_serving.text.chat.attachments import Images, read_images
from modelyard_serving.text.chat.template import ChatTemplate, Rendered
from modelyard_serving.text.chat.time_limit import (
    QUICK_SECONDS,
    TEMPLATE_SECONDS,
    TemplateTimeoutError,
    time_limit,
)
from modelyard_serving.text.tokenizer import Tokenizer, is_short

# Some models have a second template for requests with tools.
TEMPLATE_NAMES = {"default", "tool_use"}


@dataclass(frozen=True)
class ChatPrompt:
    rendered: Rendered
    images: list[ImageFile]


@dataclass(frozen=True)
class AdapterChat:
    # The adapter's chat templates by name, which may be the base model's.
    templates: dict[str, ChatTemplate]
    end_tokens: frozenset[int]


ChatAdapter = Adapter[AdapterChat]


def _texts(conversation: Conversation) -> list[str]:
    messages = conversation.messages
    others = (
        conversation.tools,
        conversation.chat_template_kwargs,
        *(part for one in messages for part in (one.tool_calls, one.reasoning_content)),
    )
    return [*(message.text for message in messages), *(to_json(one).decode() for one in others if one)]


def _render_within(
    seconds: float, template: ChatTemplate, conversation: Conversation, images: Images, encoder: Any
) -> Rendered:
    with time_limit(seconds):
        return template.render(conversation, encoder, images)


def _flaw(error: TemplateSyntaxError) -> str:
    return f"is no valid Jinja template: line {error.lineno}: {error.message}"


class ChatPrompts:
    def __init__(
        self,
        tokenizer: Tokenizer,
        vision_encoder: VisionEncoder | None,
        spec: ServingSpec,
    ) -> None:
        config = spec.config
        self._tokenizer, self._vision_encoder, self._folder = tokenizer, vision_encoder, spec.folder
        self._fetcher = ImageFetcher(config.image_hosts or ()) if vision_encoder else None
        given = (
            config.chat_template
            or (vision_encoder and vision_encoder.chat_template)
            or tokenizer.encoder.chat_template
            or {}
        )
        stops = [tokenizer.decode([token]) for token in tokenizer.eos_tokens]
        # Adapters from one training script have the same template.
        self._load = lru_cache(16)(partial(ChatTemplate, enable_thinking=config.enable_thinking, stops=stops))
        self._templates: dict[str, ChatTemplate] = {}
        self._absence = "This model has no chat template."
        sources = given if isinstance(given, dict) else {"default": given}
        for name in sources.keys() & TEMPLATE_NAMES:
            try:
                self._templates[name] = self._load(tokenizer.encoder, sources[name])
            except TemplateSyntaxError as error:
                if config.chat_template:
                    raise ModelError(
                        Reason.UNSUPPORTED_CONFIG, f"config.chatTemplate {_flaw(error)}"
                    ) from None
                self._absence = f"This model's chat template {_flaw(error)}"

    def read_adapter(self, adapter: ServedAdapter) -> AdapterChat:
        return self._tokenizer.run_blocking(partial(self._read_adapter, adapter))

    def _read_adapter(self, adapter: ServedAdapter, encoder: Any) -> AdapterChat:
        own = read_adapter_files(adapter, self._folder, encoder)
        try:
            loaded = {
                name: self._load(encoder, own.templates[name])
                for name in own.templates.keys() & TEMPLATE_NAMES
            }
        except TemplateSyntaxError as error:
            message = f"The chat template of the adapter {adapter.name} {_flaw(error)}"
            raise ModelError(Reason.ADAPTER_MISMATCH, message) from None
        ends = encoder.convert_tokens_to_ids([own.eos_token] if own.eos_token else [])
        return AdapterChat(loaded or self._templates, frozenset(ends))

    async def _rendered(self, template: ChatTemplate, conversation: Conversation, images: Images) -> Rendered:
        texts, run = _texts(conversation), self._tokenizer.run_on_thread
        self._tokenizer.check_length(sum(map(len, texts)), "messages")
        arguments = template, conversation, images
        if is_short(texts):
            with suppress(TemplateTimeoutError):
                return await run(partial(_render_within, QUICK_SECONDS, *arguments), slow=False)
        await self._tokenizer.check_tokens(texts, "messages")
        try:
            return await run(partial(_render_within, TEMPLATE_SECONDS, *arguments), slow=True)
        except TemplateTimeoutError:
            message = f"The model's chat template takes over {TEMPLATE_SECONDS} s for these messages."
            raise BadRequestError(message, "messages") from None

    async def render(self, conversation: Conversation, adapter: ChatAdapter | None) -> ChatPrompt:
        """Applies the chat template, and fetches the images."""
        images = await read_images(conversation, self._fetcher)
        templates = adapter.details.templates if adapter else self._templates
        for_tools = templates.get("tool_use") if conversation.callable else None
        if not (template := for_tools or templates.get("default")):
            message = f"{self._absence} Set config.chatTemplate, or use /v1/completions."
            raise UnsupportedError(message, "messages")
        rendered = await self._rendered(template, conversation, images)
        return ChatPrompt(rendered, [images[param] for param in rendered.image_params])

    async def with_images(self, prompt: ChatPrompt, adapter: ChatAdapter | None) -> Prompt:
        if self._vision_encoder and prompt.images:
            key = adapter.key if adapter else None
            return await self._vision_encoder.encode(prompt.rendered.tokens, prompt.images, key)
        return Prompt(prompt.rendered.tokens)

    async def with_image_tokens(self, prompt: ChatPrompt) -> list[int]:
        if self._vision_encoder and prompt.images:
            return await self._vision_encoder.expand(prompt.rendered.tokens, prompt.images)
        return prompt.rendered.tokens
