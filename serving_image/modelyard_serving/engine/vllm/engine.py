"""An Engine that passes token ids to vLLM and back."""

import asyncio
import json
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path

import httpx2
from transformers import AutoConfig, GenerationConfig

from modelyard.launch import ServingSpec
from modelyard.resources.schema import Json
from modelyard_serving.engine.device import choose_device, choose_dtype, dtype_name
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.engine.vllm.process import MOST_RUNNING, VllmProcess, options
from modelyard_serving.errors import NotReadyError, RequestError, UnsupportedError
from modelyard_serving.importer.inspection import cache_values_per_token
from modelyard_serving.text.generation import (
    Cancel,
    Generation,
    Listener,
    check_queue,
    end_tokens,
)

# vLLM would raise a lower one to this, and the likeliest token is nearer to what was asked.
LOWEST_TEMPERATURE = 0.01
HIGHEST_TEMPERATURE = 2
SAME_NAME = {
    "top_p",
    "top_k",
    "min_p",
    "repetition_penalty",
    "presence_penalty",
    "frequency_penalty",
    "logit_bias",
    "min_tokens",
}


def _request(generation: Generation) -> Json:
    sampling = generation.sampling
    if sampling.temperature > HIGHEST_TEMPERATURE:
        raise UnsupportedError(f"vLLM takes a temperature of at most {HIGHEST_TEMPERATURE}.", "temperature")
    return {
        **sampling.model_dump(include=SAME_NAME),
        "prompt": list(generation.prompt),
        "max_tokens": generation.max_new_tokens,
        "temperature": 0 if sampling.temperature < LOWEST_TEMPERATURE else sampling.temperature,
        "seed": None if sampling.seed is None else sampling.seed % 2**63,
        "stop_token_ids": sorted(generation.stop_tokens),
        "ignore_eos": True,
        "return_token_ids": True,
        "stream": True,
        "stream_options": {"include_usage": True},
    }


class VllmEngine:
    def __init__(self, spec: ServingSpec) -> None:
        config = AutoConfig.from_pretrained(spec.folder, trust_remote_code=False)
        text_config, device = config.get_text_config(), choose_device(spec.accelerator)
        dtype = choose_dtype(spec.config.dtype, config.dtype, device)
        self.max_total_tokens, self.vocabulary_size = spec.config.max_total_tokens, text_config.vocab_size
        has_defaults = Path(spec.folder, "generation_config.json").exists()
        self.end_tokens = end_tokens(
            text_config, has_defaults and GenerationConfig.from_pretrained(spec.folder)
        )
        self.most_running = MOST_RUNNING[device.type]
        self._description = {
            "engine": "vllm",
            "device": device.type,
            "dtype": dtype_name(dtype),
            "batching": "continuous",
            "compile": "ready" if spec.config.compile else "off",
        }
        self._process = VllmProcess(
            options(spec, device.type, dtype, cache_values_per_token(text_config.to_dict()))
        )
        self._process.wait_until_ready()
        # A connection for each generation: closing it is what makes vLLM stop.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        transport = httpx2.AsyncHTTPTransport(uds=self._process.socket, limits=limits)
        self._http = httpx2.AsyncClient(transport=transport, timeout=None)
        self._active: dict[asyncio.Task[None], Sequence] = {}

    def submit(self, generation: Generation, listener: Listener) -> Cancel:
        if problem := self.problem():
            raise NotReadyError(problem)
        check_queue(self)
        sequence = Sequence(generation)
        task = asyncio.create_task(self._relay(_request(generation), sequence, listener))
        self._active[task] = sequence
        task.add_done_callback(self._active.pop)

        def cancel() -> None:
            task.cancel()

        return cancel

    def load(self) -> tuple[int, int]:
        running = sum(sequence.generated > 0 for sequence in self._active.values())
        return running, len(self._active) - running

    def describe(self) -> Json:
        return self._description

    def problem(self) -> str | None:
        return self._process.problem()

    async def _records(self, response: httpx2.Response) -> AsyncIterator[Json]:
        if response.is_error:
            raise RequestError(
                f"vLLM answered {response.status_code}: {(await response.aread()).decode()[:500]}"
            )
        # Split as bytes: a reply's text may hold what Python takes for the end of a line.
        unfinished = b""
        async for data in response.aiter_raw():
            *lines, unfinished = (unfinished + data).split(b"\n")
            for record in (json.loads(line[6:]) for line in lines if line.startswith(b"data: {")):
                if "error" in record:
                    raise RequestError(f"vLLM failed: {record['error'].get('message')}")
                yield record

    async def _relay(self, request: Json, sequence: Sequence, listener: Listener) -> None:
        last = None
        try:
            async with self._http.stream("POST", "http://vllm/v1/completions", json=request) as response:
                async for record in self._records(response):
                    for token in (token for choice in record["choices"] for token in choice["token_ids"]):
                        # The last step waits for the usage, which says how much was cached.
                        if (step := sequence.append(token)).finish:
                            last = step
                        else:
                            listener(step)
                    if last and record.get("usage"):
                        details = record["usage"].get("prompt_tokens_details") or {}
                        return listener(replace(last, cached_tokens=details.get("cached_tokens") or 0))
            raise RequestError("vLLM ended the reply early.")
        except httpx2.HTTPError as error:
            listener(NotReadyError(self.problem() or f"vLLM broke off with {type(error).__name__}."))
        except Exception as error:
            listener(error)
