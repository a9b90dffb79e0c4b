"""Chat and completion with a decoder-only language model."""

from fastapi import APIRouter, Response

from modelyard.resources.schema import Json
from modelyard.wire.complete import CompleteRequest
from modelyard.wire.openai import ChatRequest, CompletionRequest
from modelyard_serving.shell.app import TaskApp
from modelyard_serving.text import native, openai
from modelyard_serving.text.model import TextModel


class Text2Text(TaskApp):
    model: TextModel

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/complete")
        async def complete(request: CompleteRequest) -> Response:
            """Streams a reply as lines of JSON."""
            return await native.complete(self.model, request)

        @router.post("/v1/chat/completions")
        async def chat_completions(request: ChatRequest) -> Response:
            """OpenAI's chat route."""
            return await openai.chat(self.model, request)

        @router.post("/v1/completions")
        async def completions(request: CompletionRequest) -> Response:
            """OpenAI's route for a prompt with no chat template around it."""
            return await openai.completions(self.model, request)

    def load(self) -> None:
        # Imported here, since these take seconds and the probes must answer meanwhile.
        from modelyard_serving.engine.start import start_engine
        from modelyard_serving.text.tokenizer import Tokenizer

        engine = start_engine(self.spec)
        self.model = TextModel(self.spec.model, Tokenizer(self.spec.folder), engine, self.metrics)

    def describe(self) -> Json:
        return self.model.describe()

    def problem(self) -> str | None:
        return self.model.engine.problem()
