"""Transcribing and translating recordings, with Whisper."""

import asyncio
import base64
import threading
from collections.abc import AsyncIterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Literal

from fastapi import APIRouter, Response

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.audio import SpeechOptions, SpeechRequest, Transcript
from modelyard_serving.admission.admit import Cost, admitted
from modelyard_serving.admission.batch_queue import BatchItem, CancelCheck
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.admission.capacity import Capacity
from modelyard_serving.apps.queued import QueuedApp, blaming_config
from modelyard_serving.audio import decoding, formats
from modelyard_serving.audio.recording import Recording
from modelyard_serving.audio.windows import WINDOWS_AT_ONCE, Transcriber
from modelyard_serving.errors import BadRequestError, UnsupportedError
from modelyard_serving.models.speech import RATE, Heard, Window

# The cap on all open recordings together. An hour takes 110 MiB, and each counts as at least a minute.
MOST_OPEN_SECONDS, LEAST_SECONDS = 3 * decoding.LONGEST_SECONDS, 60


def _recording(coded: str, check_cancelled: CancelCheck) -> Recording:
    try:
        content = base64.b64decode(coded.partition(",")[2] if coded.startswith("data:") else coded)
    except ValueError:
        raise BadRequestError("file must be a file in a form, or base64.", "file") from None
    return Recording(decoding.decode(content, check_cancelled), check_cancelled)


class Speech2Text(QueuedApp[Window, Heard]):
    task = Task.SPEECH2TEXT
    Options = SpeechOptions
    # Counted in 30-second audio windows, not in tokens.
    batch_size = WINDOWS_AT_ONCE

    def load(self) -> None:
        from modelyard_serving.models.whisper import Whisper

        self.whisper = Whisper(self.runtime)
        with blaming_config():
            self._language(self.options(SpeechOptions))
        self._decoders = ThreadPoolExecutor(2, "audio")
        self._open_seconds = Capacity(MOST_OPEN_SECONDS, "Too many recordings are open.")

    def _language(self, options: SpeechOptions) -> str | None:
        given = options.language
        return self.whisper.language_code(given) if given else self.whisper.config.language

    def compile(self) -> None:
        self.whisper.compile()

    def limits(self) -> Json:
        return {"audio_seconds": decoding.LONGEST_SECONDS}

    def compute(self, items: list[Window], checkpoint: CancelCheck) -> list[Heard]:
        return self.whisper.listen(items, checkpoint)

    @asynccontextmanager
    async def _decoded(self, coded: str) -> AsyncIterator[Recording]:
        is_over = threading.Event()

        def check_cancelled() -> None:
            if is_over.is_set():
                raise CancelledError

        try:
            recording = await asyncio.wrap_future(self._decoders.submit(_recording, coded, check_cancelled))
        finally:
            is_over.set()
        seconds = max(LEAST_SECONDS, len(recording.samples) // RATE)
        with admitted(request_usage(), Cost(self._open_seconds, seconds)):
            yield recording

    async def _listen(self, windows: list[Window]) -> list[Heard]:
        heard = await self.queue.run(
            [BatchItem(one, kind=(len(one.prompt), one.temperature)) for one in windows]
        )
        request_usage().count(
            prompt=sum(len(one.prompt) for one in windows),
            generated=sum(one.generated_tokens for one in heard),
        )
        return heard

    async def _answer(self, request: SpeechRequest, task: Literal["transcribe", "translate"]) -> Response:
        if "word" in request.timestamp_granularities:
            raise UnsupportedError("There are times for segments only.", "timestamp_granularities")
        options, whisper = self.options(SpeechOptions, request), self.whisper
        whisper.check_task(task)
        language, prompt = self._language(options), whisper.prompt_tokens(options.prompt)
        async with self._decoded(request.file) as recording:
            settings = Window(recording.samples, task, language, prompt, options.temperature)
            transcriber = Transcriber(recording, settings, whisper.config, self._listen, whisper.text)
            await transcriber.run()
        transcript = Transcript(
            task=task,
            language=whisper.language_name("en" if task == "translate" else transcriber.language),
            duration=round(len(recording.samples) / RATE, 2),
            text="".join(one.text for one in transcriber.segments).strip(),
            segments=transcriber.segments,
        )
        return formats.written(transcript, request.response_format)

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/v1/audio/transcriptions")
        async def transcriptions(request: SpeechRequest) -> Response:
            """OpenAI's route for what is said in a recording."""
            return await self._answer(request, "transcribe")

        @router.post("/v1/audio/translations")
        async def translations(request: SpeechRequest) -> Response:
            """The same in English."""
            return await self._answer(request, "translate")
