"""Chat, completion and scoring with a decoder-only language model, which may also read images."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, Response

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.complete import CompleteRequest
from modelyard.wire.openai import CompletionRequest
from modelyard.wire.scoring import HiddenStatesRequest, Loglikelihoods, LoglikelihoodsRequest
from modelyard.wire.tokens import Detokenized, DetokenizeRequest, Tokenized, TokenizeRequest
from modelyard_serving.admission.adapters import Adapters
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.engines.start import engine_starter
from modelyard_serving.task_app import TaskApp
from modelyard_serving.text.chat.prompts import AdapterChat
from modelyard_serving.text.generation_config import TextOptions
from modelyard_serving.text.model import TextModel
from modelyard_serving.text.routes import completions, native, scoring, tokens
from modelyard_serving.text.routes.chat_model import LocalChatModel
from modelyard_serving.text.routes.chat_routes import add_chat_routes

QUEUED_PATHS = {
    *("/complete", "/v1/completions", "/v1/chat/completions", "/v1/responses", "/v1/messages"),
    *("/loglikelihoods", "/last_hidden_states"),
}


class Text2Text(TaskApp):
    task = Task.TEXT2TEXT
    model: TextModel

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/complete")
        async def complete(request: CompleteRequest) -> Response:
            """Streams a reply as lines of JSON."""
            return await native.complete(self.model, request)

        @router.post("/loglikelihoods")
        async def loglikelihoods(request: LoglikelihoodsRequest) -> Loglikelihoods:
            """The log probability of each continuation as the reply to the messages."""
            return await scoring.loglikelihoods(self.model, request)

        @router.post("/last_hidden_states")
        async def last_hidden_states(request: HiddenStatesRequest) -> Response:
            """Streams a line of JSON for each part, with a vector for each of its continuations."""
            return await scoring.last_hidden_states(self.model, request)

        add_chat_routes(router, lambda: LocalChatModel(self.model))

        @router.post("/v1/completions", name="completions")
        async def text_completions(request: CompletionRequest) -> Response:
            """OpenAI's route for a prompt with no chat template around it."""
            return await completions.completions(self.model, request)

        @router.post("/tokenize")
        async def tokenize(request: TokenizeRequest) -> Tokenized:
            """The token ids that the model would read for a prompt, or for messages."""
            return await tokens.tokenize(self.model, request)

        @router.post("/detokenize")
        async def detokenize(request: DetokenizeRequest) -> Detokenized:
            """The text of token ids, special ones included."""
            return await tokens.detokenize(self.model, request)

    def load(self) -> None:
        options = self.options(TextOptions)
        # Imported here, since it takes seconds and the probes must answer meanwhile.
        from modelyard_serving.kernels.cpu.build import library

        # Outside the image, the kernels may need compiling. Another core can do that during the imports.
        if self.spec.accelerator == "cpu" and self.spec.config.engine != "vllm":
            threading.Thread(target=library, name="kernels", daemon=True).start()
        self.model = TextModel(self.spec, engine_starter(self.spec), self.metrics, options)

    def describe(self) -> Json:
        return self.model.describe()

    def check_capacity(self, path: str) -> None:
        if path in QUEUED_PATHS:
            self.model.places.check(request_usage().holder, 1)

    def lora_adapters(self) -> Adapters[AdapterChat]:
        return self.model.adapters

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        await self.model.adapters.unload_idle()
        async with self.model.engine.paused():
            yield

    def sleep(self) -> None:
        self.model.engine.sleep()

    def wake_up(self) -> None:
        self.model.engine.wake_up()

    def probe(self) -> list[float]:
        return self.model.engine.probe()

    def problem(self) -> str | None:
        return self.model.engine.problem()
