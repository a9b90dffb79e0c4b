"""What the chat route, the Responses API and the Messages API need of a model, local or hosted."""

from dataclasses import dataclass
from typing import Protocol

from modelyard.wire.openai import ChatRequest
from modelyard.wire.unknown_fields import note_ignored
from modelyard_serving.admission.identity import identity
from modelyard_serving.text.model import TextModel, TextRequest
from modelyard_serving.text.replies import ReplyStream
from modelyard_serving.text.routes import openai
from modelyard_serving.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Answer:
    # The name under which the caller can ask this model again.
    model: str
    replies: ReplyStream
    # Set only if the replies have logprobs.
    tokenizer: Tokenizer | None = None


class ChatModel(Protocol):
    async def reply(self, request: ChatRequest, *, lowers_limit: bool = False) -> Answer:
        """Starts the replies. `lowers_limit` lowers a token limit that does not fit, instead of raising."""

    async def count_tokens(self, request: ChatRequest) -> int: ...


@dataclass(frozen=True)
class LocalChatModel:
    model: TextModel

    async def reply(self, request: ChatRequest, *, lowers_limit: bool = False) -> Answer:
        model, adapter = self.model, await self.model.adapter_named(request.model)
        if request.inference_geo:
            note_ignored("inference_geo")
        chat = await model.prompts.render(request, adapter)
        reply_format = await model.formats.for_chat(request, request, chat.rendered)
        prompt = await model.prompts.with_images(chat, adapter)
        asked = request.max_completion_tokens or request.max_tokens
        tokens_left = openai.max_reply_tokens(
            model, len(prompt.tokens), None if lowers_limit else asked, "messages"
        )
        if not request.model_fields_set & {"max_tokens", "max_completion_tokens"}:
            asked = model.defaults.max_new_tokens
        text_request = TextRequest(
            [prompt],
            asked or tokens_left,
            openai.sampling_of(model, request, min(asked or tokens_left, tokens_left)),
            adapter,
            reply_format,
            request.n,
            request.top_logprobs if request.logprobs else None,
            streams_calls=request.stream,
            skip_special_tokens=request.skip_special_tokens,
            end_tokens=chat.rendered.end_tokens,
        )
        name = identity().name(model.name)
        return Answer(name, model.generate(text_request), model.tokenizer if request.logprobs else None)

    async def count_tokens(self, request: ChatRequest) -> int:
        chat = await self.model.prompts.render(request, await self.model.adapter_named(request.model))
        return len(await self.model.prompts.with_image_tokens(chat))
