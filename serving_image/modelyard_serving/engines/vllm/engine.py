"""An Engine that passes token ids to vLLM and back."""

import asyncio
import json
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path

import httpx2
from transformers import AutoConfig, GenerationConfig

from modelyard._internal.launch import ServingSpec
from modelyard.resources.schema import Json
from modelyard_serving.device import checkpoint_dtype, choose_device, choose_dtype, dtype_name
from modelyard_serving.engines.interface import (
    Cancel,
    EngineOutput,
    EngineRequest,
    Listener,
    VisionEncoder,
    eos_tokens,
)
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.engines.vllm import wire
from modelyard_serving.engines.vllm.lora import adapter_options
from modelyard_serving.engines.vllm.process import MAX_RUNNING, VllmProcess, options
from modelyard_serving.errors import NotReadyError, RequestError
from modelyard_serving.store.model_config import cache_layout

ROUTE = "http://vllm/v1/completions"


async def _check_status(response: httpx2.Response) -> None:
    if response.is_error:
        raise RequestError(f"vLLM answered {response.status_code}: {(await response.aread()).decode()[:500]}")


class VllmEngine:
    vision_encoder: VisionEncoder | None = None

    def __init__(self, spec: ServingSpec) -> None:
        config = AutoConfig.from_pretrained(spec.folder, trust_remote_code=spec.config.trust_remote_code)
        text_config, device = config.get_text_config(), choose_device(spec.accelerator)
        dtype = choose_dtype(spec.config.dtype, checkpoint_dtype(spec.folder), device)
        self.max_total_tokens, self.vocabulary_size = spec.config.max_total_tokens, text_config.vocab_size
        has_defaults = Path(spec.folder, "generation_config.json").exists()
        self.eos_tokens = eos_tokens(
            text_config, has_defaults and GenerationConfig.from_pretrained(spec.folder)
        )
        self.max_num_seqs = MAX_RUNNING[device.type]
        self._description = {
            "engine": "vllm",
            "device": device.type,
            "dtype": dtype_name(dtype),
            "batching": "continuous",
            "pictures": "none",
            "compile": "ready" if spec.config.compile else "off",
        }
        self._process = VllmProcess(
            options(spec, device.type, dtype, cache_layout(text_config.to_dict()))
            + adapter_options(spec, config)
        )
        self._process.wait_until_ready()
        # A connection for each request, since closing it is what makes vLLM abort.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        transport = httpx2.AsyncHTTPTransport(uds=self._process.socket, limits=limits)
        self._http = httpx2.AsyncClient(transport=transport, timeout=None)
        self._active: dict[asyncio.Task[None], Sequence] = {}

    def check(self, request: EngineRequest) -> None:
        wire.check(request, self.max_total_tokens)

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

    def describe(self) -> Json:
        return self._description

    def problem(self) -> str | None:
        return self._process.problem()

    async def _records(self, response: httpx2.Response) -> AsyncIterator[Json]:
        await _check_status(response)
        # Split as bytes: a reply's text may hold what Python takes for the end of a line.
        unfinished = b""
        async for data in response.aiter_raw():
            *lines, unfinished = (unfinished + data).split(b"\n")
            for record in (json.loads(line[6:]) for line in lines if line.startswith(b"data: {")):
                if "error" in record:
                    raise RequestError(f"vLLM failed: {record['error'].get('message')}")
                yield record

    async def _score_prompt(self, sequence: Sequence) -> None:
        wire.check(sequence.request, self.max_total_tokens)
        response = await self._http.post(ROUTE, json=wire.scoring_request(sequence.request))
        await _check_status(response)
        sequence.prompt_logprobs = wire.prompt_logprobs(response.json()["choices"][0], sequence.request)

    async def _generate(self, sequence: Sequence, listener: Listener) -> EngineOutput:
        """Returns the last output, which is held until vLLM's usage record gives the cached tokens."""
        request, last = sequence.request, None
        async with self._http.stream("POST", ROUTE, json=wire.reply_request(request)) as response:
            async for record in self._records(response):
                for token, score in (
                    one for choice in record["choices"] for one in wire.reply_tokens(choice, request)
                ):
                    if (output := sequence.append(token, score)).finish:
                        last = output
                    else:
                        listener(output)
                if last and record.get("usage"):
                    details = record["usage"].get("prompt_tokens_details") or {}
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
        except httpx2.HTTPError as error:
            listener(NotReadyError(self.problem() or f"vLLM broke off with {type(error).__name__}."))
        except Exception as error:
            listener(error)
