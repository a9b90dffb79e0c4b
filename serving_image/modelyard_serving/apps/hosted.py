"""Models that a provider runs, on the routes of text2text and text2image."""

import asyncio

from fastapi import APIRouter, Response

from modelyard.quantities import MIB
from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.base import Body
from modelyard.wire.complete import CompleteRequest
from modelyard.wire.images import ImageOptions
from modelyard.wire.openai import ChatRequest
from modelyard.wire.unknown_fields import note_ignored
from modelyard_serving.admission.admit import Cost, admitted
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.admission.identity import identity
from modelyard_serving.admission.metrics import export_request_counts
from modelyard_serving.errors import BadRequestError, NotFoundError, TooLargeError
from modelyard_serving.hosted.account import MAX_RUNNING, Account
from modelyard_serving.hosted.large_requests import ThreadedProvider
from modelyard_serving.hosted.replies import HostedReplies, Provider
from modelyard_serving.hosted.request import WireRequest, hosted_request
from modelyard_serving.images.routes import ImageGenerationApp
from modelyard_serving.media.fetching import ImageFetcher
from modelyard_serving.models.image_generation import GeneratedImage, ImageGenerationRequest
from modelyard_serving.task_app import TaskApp
from modelyard_serving.text.metrics import TextMetrics
from modelyard_serving.text.routes import native
from modelyard_serving.text.routes.chat_model import Answer
from modelyard_serving.text.routes.chat_routes import add_chat_routes

MOST_BYTES_OF_COPIES = 32 * MIB


class _HostedApp(TaskApp):
    account: Account
    caps_memory = True

    def start(self) -> None:
        assert self.spec.hosted, "this app is for source.hosted"
        self.account = Account(self.spec.hosted, self.spec.key_file or "")
        self.load()

    def describe(self) -> Json:
        source = self.account.source
        return {
            "engine": source.provider,
            "hosted_model": source.model,
            "limits": {"running_requests": MAX_RUNNING},
        }


class HostedText(_HostedApp):
    task = Task.TEXT2TEXT
    provider: Provider

    def load(self) -> None:
        self.options(Body)
        # Imported here, since each client library takes a second or two and tens of MiB.
        if self.account.source.provider == "anthropic":
            from modelyard_serving.hosted.anthropic import Anthropic

            self.provider = ThreadedProvider(lambda: Anthropic(self.account))
        elif self.account.source.provider == "openai":
            from modelyard_serving.hosted.openai import OpenAI

            self.provider = ThreadedProvider(lambda: OpenAI(self.account))
        else:
            from modelyard_serving.hosted.gemini import Gemini

            self.provider = ThreadedProvider(lambda: Gemini(self.account))
        self._fetcher = ImageFetcher(self.spec.config.image_hosts or ())
        self._counts = TextMetrics(lambda: (self.account.places.used, 0), self.metrics)

    async def _send(self, request: WireRequest, count: int) -> HostedReplies:
        hosted = await hosted_request(request, self._fetcher, self.spec.config.enable_thinking)
        if count > 1 and hosted.size > MOST_BYTES_OF_COPIES:
            raise TooLargeError(
                f"The provider gets a copy of the request for each reply, and {count} copies are over "
                f"{MOST_BYTES_OF_COPIES // MIB} MiB. Lower n.",
                "n",
            )
        return await HostedReplies(self.provider, self.account, self._counts, hosted, count).accepted()

    async def reply(self, request: ChatRequest, *, lowers_limit: bool = False) -> Answer:
        """Sends the request on. `lowers_limit` is ignored, since only the provider knows what fits."""
        return Answer(identity().name(self.spec.model), await self._send(request, request.n))

    async def count_tokens(self, request: ChatRequest) -> int:
        hosted = await hosted_request(request, self._fetcher, self.spec.config.enable_thinking)
        with admitted(request_usage(), Cost(self.account.places)):
            return await self.provider.count_tokens(hosted)

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/complete")
        async def complete(request: CompleteRequest) -> Response:
            """Streams a reply as lines of JSON."""
            if request.adapter is not None:
                raise NotFoundError("A hosted model has no adapters.", "adapter", "model_not_found")
            return native.answer(await self._send(request, 1))

        add_chat_routes(router, lambda: self)


class HostedImage(ImageGenerationApp, _HostedApp):
    def load(self) -> None:
        from modelyard_serving.hosted.gemini import Gemini

        self.options(ImageOptions)
        self.gemini = Gemini(self.account)
        export_request_counts(lambda: (self.account.places.used, 0), self.metrics)

    async def generate_images(self, requests: list[ImageGenerationRequest]) -> list[GeneratedImage]:
        first = requests[0]
        given = {
            "image": first.picture,
            "negative_prompt": first.settings.negative_prompt,
            "strength": first.settings.strength,
        }
        if name := next((name for name, value in given.items() if value), None):
            raise BadRequestError(f"Gemini is given a prompt only. Leave {name} out.", name)
        for name in sorted(first.asked_for & {"steps", "guidance"}):
            note_ignored(name)
        with admitted(request_usage(), Cost(self.account.places, len(requests))):
            tasks = [asyncio.create_task(self.gemini.generate_image(one)) for one in requests]
            try:
                return await asyncio.gather(*tasks)
            finally:
                for task in tasks:
                    task.cancel()
