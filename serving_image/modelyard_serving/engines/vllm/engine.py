"""An Engine that passes token ids to vLLM and back."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from http import HTTPStatus
from pathlib import Path
from tempfile import mkdtemp

import aiohttp
from pydantic_core import from_json, to_json

from modelyard.errors import ModelError
from modelyard.resources.schema import Json
from modelyard_common.launch import ServedAdapter, ServingSpec
from modelyard_common.sizing import start_seconds
from modelyard_serving.device import dtype_name, why_no_cuda
from modelyard_serving.engines.generation_config import read_generation_config
from modelyard_serving.engines.interface import (
    EngineOutput,
    EngineRequest,
    Listener,
    RequestHandle,
    eos_tokens,
)
from modelyard_serving.engines.vision.preprocessor import load_vision
from modelyard_serving.engines.vllm import wire
from modelyard_serving.engines.vllm.health import HUNG_SECONDS, SLOWEST_PREFILL, Watchdog
from modelyard_serving.engines.vllm.options import ServedModel, max_num_seqs, options
from modelyard_serving.engines.vllm.priorities import Priorities
from modelyard_serving.engines.vllm.process import VllmProcess
from modelyard_serving.engines.vllm.ranks import gather_workers
from modelyard_serving.engines.vllm.relayed import RelayedRequest, can_continue
from modelyard_serving.engines.vllm.turns import Turns
from modelyard_serving.engines.vllm.vision import VllmImages
from modelyard_serving.errors import BadRequestError, NanError, NotReadyError, RequestError
from modelyard_serving.models.pretrained import check_checkpoint

logger = logging.getLogger(__name__)

RECORD = b"data: {"


async def _check_status(response: aiohttp.ClientResponse) -> None:
    if not response.ok:
        kind = BadRequestError if response.status == HTTPStatus.BAD_REQUEST else RequestError
        raise kind(f"vLLM answered {response.status}: {(await response.text())[:500]}")


class VllmEngine:
    def __init__(self, spec: ServingSpec) -> None:
        model = self._model = ServedModel.of(spec)
        arguments, text_config = options(model), model.config.get_text_config()
        # transformers cannot tell which weights a repo's own code needs.
        if not spec.config.trust_remote_code:
            for folder in filter(None, (spec.folder, spec.draft_folder)):
                check_checkpoint(folder)
        self._active, self._priorities, self._turns = set[RelayedRequest](), Priorities(), Turns()
        self._ranks, self._socket = gather_workers(spec.nodes or 1), str(Path(mkdtemp(), "vllm.sock"))
        self._is_serving = asyncio.Event()
        self._is_serving.set()
        self._death: str | None = None
        self._start_seconds = seconds = start_seconds(model.weight_bytes, "vllm")
        self._process = VllmProcess(
            [*arguments, f"--uds={self._socket}", *self._ranks.options()],
            self._ranks.variables() | model.variables | {"VLLM_ENGINE_READY_TIMEOUT_S": str(seconds)},
        )
        self._ranks.when_another_ends(self._process.stop)
        self._watchdog = Watchdog(self._process, self._socket)
        self.vocabulary_size = text_config.vocab_size
        self.eos_tokens = eos_tokens(text_config, read_generation_config(spec.folder))
        self._wait_until_ready(seconds)
        self.max_total_tokens = (
            self._watchdog.max_model_len() if model.fits_context else spec.config.max_total_tokens
        )
        self.vision_encoder, self._images = load_vision(
            spec.folder, model.config, lambda: VllmImages(spec.folder, model.config, self.max_total_tokens)
        )
        self.max_num_seqs = max_num_seqs(arguments)
        threading.Thread(target=self._watch, name="vllm-health", daemon=True).start()

    def _wait_until_ready(self, seconds: int) -> None:
        try:
            self._watchdog.wait_until_ready(seconds)
        except ModelError as error:
            lacks_gpu = self._model.spec.accelerator != "cpu" and self._model.device.type == "cpu"
            cause = f"{error} There is no CUDA device: {why_no_cuda()}." if lacks_gpu else str(error)
            self._ranks.end(cause)
            raise ModelError(error.reason, cause) from None

    def _watch(self) -> None:
        self._watchdog.watch(self._prefill_seconds)
        self._ranks.end(cause := self._process.wait())
        logger.error("%s", cause)

    def _prefill_seconds(self) -> float:
        # Any active request may be prefilled again, if vLLM preempts its sequence.
        longest = max((len(one.sequence.tokens) for one in list(self._active)), default=0)
        return longest / SLOWEST_PREFILL[self._model.device.type]

    @cached_property
    def _http(self) -> aiohttp.ClientSession:
        # A connection for each request, since closing it is what makes vLLM abort.
        return aiohttp.ClientSession(
            connector=aiohttp.UnixConnector(self._socket, limit=0, force_close=True),
            timeout=aiohttp.ClientTimeout(),
            headers={"Content-Type": "application/json"},
        )

    def check(self, request: EngineRequest) -> None:
        wire.check(request, self.max_total_tokens, speculates=self._model.spec.config.speculates)

    def can_resume(self, request: EngineRequest) -> bool:
        return can_continue(request)

    def submit(self, request: EngineRequest, listener: Listener) -> RequestHandle:
        if problem := self.problem():
            raise NotReadyError(problem)
        priority = self._priorities.take(request.caller, request.priority)
        relayed = RelayedRequest(request, listener, priority, self._active, self.max_num_seqs)
        relayed.task = asyncio.create_task(self._relay(relayed))
        relayed.task.add_done_callback(lambda _: self._forget(relayed))
        self._active.add(relayed)
        self._let_flex_yield()
        return relayed

    def check_adapter(self, adapter: ServedAdapter) -> int:
        self._model.lora.check(adapter)
        return 0

    async def load_adapter(self, key: str, adapter: ServedAdapter) -> None:
        await self._is_serving.wait()
        body = to_json({"lora_name": key, "lora_path": adapter.folder})
        async with self._http.post(wire.LOAD_URL, data=body) as response:
            if not response.ok:
                raise RequestError(f"vLLM cannot load the adapter {adapter.name}: {await response.text()}")

    async def unload_adapter(self, key: str) -> None:
        await self._is_serving.wait()
        async with self._http.post(wire.UNLOAD_URL, data=to_json({"lora_name": key})) as response:
            await _check_status(response)

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        """vLLM goes on as soon as it wakes, so its tokens are held back until the probe has passed."""
        self._is_serving.clear()
        self._watchdog.is_asleep = True
        yield
        self._watchdog.is_asleep = False
        self._is_serving.set()

    def sleep(self) -> None:
        self._watchdog.post(wire.SLEEP_URL, None, self._start_seconds)

    def wake_up(self) -> None:
        self._watchdog.post(wire.WAKE_URL, None, self._start_seconds)

    def probe(self) -> list[float]:
        answer = self._watchdog.post(wire.URL, wire.WAKE_PROBE, HUNG_SECONDS + self._prefill_seconds())
        [entry] = answer["choices"][0]["logprobs"]["content"]
        return sorted(one["logprob"] for one in entry["top_logprobs"])

    def _forget(self, relayed: RelayedRequest) -> None:
        has_started = not relayed.task.cancelled() or relayed.sequence.num_output_tokens > 0
        self._priorities.end(relayed.sequence.caller, has_started=has_started)
        self._active.remove(relayed)
        self._let_flex_yield()

    def _let_flex_yield(self) -> None:
        flex = [one for one in self._active if one.sequence.is_flex]
        for relayed in flex:
            relayed.set_yielding(len(flex) < len(self._active))

    def request_counts(self) -> tuple[int, int]:
        running = sum(one.sequence.num_output_tokens > 0 for one in self._active)
        return running, len(self._active) - running

    def kv_cache_usage(self) -> float:
        return self._watchdog.kv_cache_usage

    def describe(self) -> Json:
        return {
            "engine": "vllm",
            "device": self._model.device.type,
            "dtype": dtype_name(self._model.dtype),
            "batching": "continuous",
            "pictures": self._images or "continuous",
            "compile": "ready" if self._model.compiles else "off",
        }

    def problem(self) -> str | None:
        return self._process.problem() or self._death

    async def _unless_dead(self, error: Exception) -> Exception:
        """vLLM's server outlives its engine by seconds, and meanwhile blames each request."""
        with suppress(aiohttp.ClientError):
            async with self._http.get(wire.HEALTH_URL) as response:
                if response.status != HTTPStatus.SERVICE_UNAVAILABLE:
                    return error
                self._death = self._death or str(error)
        return NotReadyError(self.problem() or str(error))

    def _turn(self, relayed: RelayedRequest) -> AbstractAsyncContextManager[None]:
        is_on_cpu = self._model.device.type == "cpu"
        return self._turns.turn(is_adapted=is_on_cpu and relayed.sequence.request.adapter is not None)

    async def _score_prompt(self, relayed: RelayedRequest) -> None:
        sequence = relayed.sequence
        self.check(sequence.request)
        body = to_json(wire.scoring_request(sequence.request, relayed.priority))
        async with self._turn(relayed), self._http.post(wire.URL, data=body) as response:
            await _check_status(response)
            sequence.prompt_logprobs = wire.prompt_logprobs(
                from_json(await response.read()), sequence.request
            )
        self._watchdog.last_heard = time.monotonic()
        await self._is_serving.wait()

    def _pass_on(self, choice: Json, relayed: RelayedRequest) -> EngineOutput | None:
        """Passes each token to the listener, except the final one, which it returns."""
        sequence = relayed.sequence
        for at, token in enumerate(choice["token_ids"]):
            score = wire.reply_score(choice["logprobs"]["content"][at], sequence.request)
            if (output := sequence.append(token, score)).finish:
                relayed.is_whole = True
                return output
            relayed.listener(output)
        # vLLM may count more tokens for an image, and so reach the end of the context first.
        return EngineOutput(None, "length", 0) if choice["finish_reason"] == "length" else None

    async def _generate(self, relayed: RelayedRequest) -> EngineOutput | None:
        """Streams a reply, and returns its last output with the cached token count, or None at a pause."""
        last, unfinished, sequence = None, b"", relayed.sequence
        # A stream from another pod begins with output tokens, and what it finds cached here does count.
        is_continued = sequence.num_output_tokens > len(sequence.request.output_tokens)
        body = to_json(wire.reply_request(relayed.rest(), relayed.priority))
        async with self._turn(relayed), self._http.post(wire.URL, data=body) as response:
            await _check_status(response)
            while data := await response.content.readany():
                self._watchdog.last_heard = time.monotonic()
                await self._is_serving.wait()
                # Checked only when new data arrives, so that a reader that was briefly behind has caught up.
                if not last and relayed.must_abort():
                    return None
                *lines, unfinished = (unfinished + data).split(b"\n\n")
                for record in (
                    from_json(line[len(RECORD) - 1 :]) for line in lines if line.startswith(RECORD)
                ):
                    if "error" in record:
                        raise RequestError(f"vLLM failed: {record['error'].get('message')}")
                    if not last:
                        last = self._pass_on(record["choices"][0], relayed) if record["choices"] else None
                        relayed.check_yielding()
                    elif usage := record.get("usage"):
                        cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
                        # A continued reply hits the cache for its own prompt, which does not count.
                        return replace(last, cached_tokens=0 if is_continued else cached)
        raise RequestError("vLLM ended the reply early.")

    async def _last_output(self, relayed: RelayedRequest) -> EngineOutput:
        sequence = relayed.sequence
        if sequence.unscored:
            await self._score_prompt(relayed)
        if not sequence.request.max_new_tokens:
            return EngineOutput(None, "length", 0, None, sequence.prompt_logprobs)
        while (last := await relayed.unless_yielding(partial(self._generate, relayed))) is None:
            await relayed.resumed.wait()
        return last

    async def _relay(self, relayed: RelayedRequest) -> None:
        result: EngineOutput | Exception
        try:
            result = await self._last_output(relayed)
        except aiohttp.ClientError as error:
            result = NotReadyError(self.problem() or f"vLLM broke off with {type(error).__name__}.")
        except NanError as error:
            result, self._watchdog.suspects_cache = error, True
        except RequestError as error:
            result = await self._unless_dead(error)
        except Exception as error:
            result = error
        relayed.listener(result)
