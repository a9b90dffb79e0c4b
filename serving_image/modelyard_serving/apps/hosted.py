"""Anthropic's and Gemini's models, on the routes of text2text and text2image."""

import asyncio

from fastapi import APIRouter, Response

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.base import Body
from modelyard.wire.complete import CompleteRequest
from modelyard.wire.images import PaintOptions
from modelyard.wire.openai import ChatRequest
from modelyard_serving.errors import BadRequestError, NotFoundError
from modelyard_serving.hosted.account import MOST_RUNNING, Account
from modelyard_serving.hosted.answers import HostedAnswers, Provider
from modelyard_serving.hosted.question import Request, question_of
from modelyard_serving.painting.order import Painted, PaintOrder
from modelyard_serving.painting.routes import PaintingApp
from modelyard_serving.pictures.fetching import Fetcher
from modelyard_serving.shell.accounting import watch_load
from modelyard_serving.shell.app import TaskApp
from modelyard_serving.text.metrics import TextMetrics
from modelyard_serving.text.routes import chat, native


class _HostedApp(TaskApp):
    account: Account

    def start(self) -> None:
        assert self.spec.hosted, "this app is for source.hosted"
        self.account = Account(self.spec.hosted, self.spec.key_file or "")
        self.load()

    def describe(self) -> Json:
        source = self.account.source
        return {
            "engine": source.provider,
            "hosted_model": source.model,
            "limits": {"running_requests": MOST_RUNNING},
        }


class HostedText(_HostedApp):
    task = Task.TEXT2TEXT
    provider: Provider

    def load(self) -> None:
        self.options(Body)
        # Each client library takes a second or two, and tens of MiB.
        if self.account.source.provider == "anthropic":
            from modelyard_serving.hosted.anthropic import Anthropic

            self.provider = Anthropic(self.account)
        else:
            from modelyard_serving.hosted.gemini import Gemini

            self.provider = Gemini(self.account)
        self._fetcher = Fetcher(self.spec.config.image_hosts or ())
        self._counts = TextMetrics(lambda: (self.account.running, 0), self.metrics)

    async def _ask(self, request: Request, count: int) -> HostedAnswers:
        question = await question_of(request, self._fetcher, self.spec.config.enable_thinking)
        return await HostedAnswers(self.provider, self.account, self._counts, question, count).accepted()

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/complete")
        async def complete(request: CompleteRequest) -> Response:
            """Streams a reply as lines of JSON."""
            if request.adapter is not None:
                raise NotFoundError("A hosted model has no adapters.", "adapter", "model_not_found")
            return native.answer(await self._ask(request, 1))

        @router.post("/v1/chat/completions")
        async def chat_completions(request: ChatRequest) -> Response:
            """OpenAI's chat route."""
            return await chat.answer(self.spec.model, request, await self._ask(request, request.n))


class HostedImage(PaintingApp, _HostedApp):
    def load(self) -> None:
        from modelyard_serving.hosted.gemini import Gemini

        self.options(PaintOptions)
        self.gemini = Gemini(self.account)
        watch_load(lambda: (self.account.running, 0), self.metrics)

    async def paint(self, orders: list[PaintOrder]) -> list[Painted]:
        order = orders[0]
        given = {
            "image": order.picture,
            "negative_prompt": order.settings.negative_prompt,
            "strength": order.settings.strength,
        }
        if name := next((name for name, value in given.items() if value), None):
            raise BadRequestError(f"Gemini is given a prompt only. Leave {name} out.", name)
        painting = [asyncio.create_task(self.gemini.paint(one)) for one in orders]
        try:
            return await asyncio.gather(*painting)
        finally:
            for task in painting:
                task.cancel()
