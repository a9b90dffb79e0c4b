"""The routes that local and hosted text models both have."""

from collections.abc import Callable

from fastapi import APIRouter, Response

from modelyard.wire.anthropic import CountTokensRequest, MessagesRequest, TokenCounted
from modelyard.wire.openai import ChatRequest
from modelyard.wire.responses import ResponsesRequest
from modelyard_serving.text.routes import chat, messages, responses
from modelyard_serving.text.routes.chat_model import ChatModel


def add_chat_routes(router: APIRouter, model: Callable[[], ChatModel]) -> None:
    """Adds the chat routes. `model` is a getter, since routes are added before the model is loaded."""

    @router.post("/v1/chat/completions")
    async def chat_completions(request: ChatRequest) -> Response:
        """OpenAI's chat route."""
        return await chat.chat(model(), request)

    @router.post("/v1/responses")
    async def create_response(request: ResponsesRequest) -> Response:
        """OpenAI's Responses API. It keeps no state."""
        return await responses.responses(model(), request)

    @router.post("/v1/messages")
    async def create_message(request: MessagesRequest) -> Response:
        """Anthropic's Messages API."""
        return await messages.messages(model(), request)

    @router.post("/v1/messages/count_tokens")
    async def count_tokens(request: CountTokensRequest) -> TokenCounted:
        """The size of the prompt that /v1/messages would make."""
        return await messages.count_tokens(model(), request)
