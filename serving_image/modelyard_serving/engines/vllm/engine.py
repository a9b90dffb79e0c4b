"""An Engine that passes token ids to vLLM and back."""

import asyncio
import logging
import threading
import time
from dataclasses import replace
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from tempfile import mkdtemp

import aiohttp
from pydantic_core import from_json, to_json
from transformers import GenerationConfig

from modelyard._internal.launch import ServingSpec
from modelyard.errors import ModelError
from modelyard.resources.schema import Json
from modelyard_serving.device import dtype_name, why_no_cuda
from modelyard_serving.engines.interface import Cancel, EngineOutput, EngineRequest, Listener, eos_tokens
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.engines.vision.preprocessor import load_vision
from modelyard_serving.engines.vllm import wire
from modelyard_serving.engines.vllm.health import SLOWEST_PREFILL, Watchdog, start_seconds
from modelyard_serving.engines.vllm.options import ServedModel, max_num_seqs, options
from modelyard_serving.engines.vllm.process import VllmProcess
from modelyard_serving.engines.vllm.ranks import gather_workers
from modelyard_serving.engines.vllm.vision import VllmImages
from modelyard_serving.errors import BadRequestError, NotReadyError, RequestError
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
        self._active: dict[asyncio.Task[None], Sequence] = {}
        self._ranks, self._socket = gather_workers(spec.nodes or 1), str(Path(mkdtemp(), "vllm.sock"))
        seconds = start_seconds(model.weight_bytes)
        self._process = VllmProcess(
            [*arguments, f"--uds={self._socket}", *self._ranks.options()],
            self._ranks.variables() | {"VLLM_ENGINE_READY_TIMEOUT_S": str(seconds)},
        )
        self._ranks.when_another_ends(self._process.stop)
        self._watchdog = Watchdog(self._process, self._socket)
        self.max_total_tokens, self.vocabulary_size = spec.config.max_total_tokens, text_config.vocab_size
        has_defaults = Path(spec.folder, "generation_config.json").exists()
        self.eos_tokens = eos_tokens(
            text_config, has_defaults and GenerationConfig.from_pretrained(spec.folder)
        )
        self.vision_encoder, self._images = load_vision(
            spec.folder, model.config, lambda: VllmImages(spec.folder, model.config, self.max_total_tokens)
        )
        self._wait_until_ready(seconds)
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
        # Any of them may be prefilled again, after vLLM has preempted it.
        longest = max((len(one.tokens) for one in list(self._active.values())), default=0)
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

    def submit(self, request: EngineRequest, listener: Listener) -> Cancel:
        if problem := self.problem():
            raise NotReadyError(problem)
        sequence = Sequence(request)
        task = asyncio.create_task(self._relay(sequence, listener))
        self._active[task] = sequence
        task.add_done_callback(self._active.pop)

        def cancel() -> None:
            task.cancel()

        return cancel

    def request_counts(self) -> tuple[int, int]:
        running = sum(sequence.num_output_tokens > 0 for sequence in self._active.values())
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
        return self._process.problem()

    async def _score_prompt(self, sequence: Sequence) -> None:
        self.check(sequence.request)
        async with self._http.post(
            wire.URL, data=to_json(wire.scoring_request(sequence.request))
        ) as response:
            await _check_status(response)
            sequence.prompt_logprobs = wire.prompt_logprobs(
                from_json(await response.read()), sequence.request
            )
        self._watchdog.last_heard = time.monotonic()

    def _pass_on(self, choice: Json, sequence: Sequence, listener: Listener) -> EngineOutput | None:
        """Gives the listener each token but the last, which it returns."""
        for at, token in enumerate(choice["token_ids"]):
            score = wire.reply_score(choice["logprobs"]["content"][at], sequence.request)
            if (output := sequence.append(token, score)).finish:
                return output
            listener(output)
        # vLLM may count more tokens for an image, and so reach the end of the context first.
        return EngineOutput(None, "length", 0) if choice["finish_reason"] == "length" else None

    async def _generate(self, sequence: Sequence, listener: Listener) -> EngineOutput:
        """Returns the last output, which is held until vLLM's usage record gives the cached tokens."""
        last, unfinished = None, b""
        async with self._http.post(wire.URL, data=to_json(wire.reply_request(sequence.request))) as response:
            await _check_status(response)
            while data := await response.content.readany():
                self._watchdog.last_heard = time.monotonic()
                *lines, unfinished = (unfinished + data).split(b"\n\n")
                for record in (
                    from_json(line[len(RECORD) - 1 :]) for line in lines if line.startswith(RECORD)
                ):
                    if "error" in record:
                        raise RequestError(f"vLLM failed: {record['error'].get('message')}")
                    if not last:
                        last = (
                            self._pass_on(record["choices"][0], sequence, listener)
                            if record["choices"]
                            else None
                        )
                    elif usage := record.get("usage"):
                        details = usage.get("prompt_tokens_details") or {}
                        return replace(last, cached_tokens=details.get("cached_tokens") or 0)
        raise RequestError("vLLM ended the reply early.")

    async def _relay(self, sequence: Sequence, listener: Listener) -> None:
        try:
            if sequence.unscored:
                await self._score_prompt(sequence)
            if sequence.request.max_new_tokens:
                listener(await self._generate(sequence, listener))
            else:
                listener(EngineOutput(None, "length", 0, None, sequence.prompt_logprobs))
        except aiohttp.ClientError as error:
            listener(NotReadyError(self.problem() or f"vLLM broke off with {type(error).__name__}."))
        except Exception as error:
            listener(error)
