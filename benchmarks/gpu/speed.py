"""Times decode steps, and says how near they come to the memory's bandwidth."""

import json
import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import torch

from modelyard.resources.model_import import ModelFacts
from modelyard.tasks import Task
from modelyard.wire.sampling import Sampling
from modelyard_common.launch import VLLM_PYTHON_VARIABLE
from modelyard_common.sizing import Sizes
from modelyard_serving.engines.builtin.core import BatchingCore
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.engines.vllm.process import VARIABLES

# The same decodes on vLLM: the time of replies that go on, less that of replies of one token.
VLLM_PROGRAM = """
import json, random, sys, time
from vllm import LLM, SamplingParams

def seconds(llm, rows, length, tokens):
    prompts = [{"prompt_token_ids": random.choices(range(512), k=length)} for _ in range(rows)]
    sampling = SamplingParams(temperature=0, max_tokens=tokens, ignore_eos=True, detokenize=False)
    began = time.perf_counter()
    llm.generate(prompts, sampling, use_tqdm=False)
    return time.perf_counter() - began

if __name__ == "__main__":
    folder, batches, length, steps, options = json.loads(sys.argv[1])
    llm = LLM(folder, skip_tokenizer_init=True, max_model_len=4096, enable_prefix_caching=False, **options)
    seconds(llm, 2, length, 4)
    spent = [seconds(llm, rows, length, steps + 1) - seconds(llm, rows, length, 1) for rows in batches]
    rates = [rows * steps / one for rows, one in zip(batches, spent)]
    print("RATES", json.dumps(rates))
"""
VLLM_STEPS = 256


@dataclass(frozen=True)
class Workload:
    batches: list[int]
    prompt_tokens: int
    steps: int


def _wait(device: torch.device) -> None:
    if device.type == "cuda":
        torch.cuda.synchronize()


def copy_bandwidth(device: torch.device) -> float:
    """The bytes a second that a large copy reads and writes."""
    source = torch.ones(2**30 if device.type == "cuda" else 2**26, dtype=torch.uint8, device=device)
    target, times = torch.empty_like(source), []
    for _ in range(6):
        _wait(device)
        began = time.perf_counter()
        target.copy_(source)
        _wait(device)
        times.append(time.perf_counter() - began)
    return 2 * source.nbytes / min(times)


def facts_of(shape: dict[str, int]) -> ModelFacts:
    hidden, layers = shape["hidden_size"], shape["num_hidden_layers"]
    queries, keys = (shape[f"num_{kind}_heads"] * shape["head_dim"] for kind in ("attention", "key_value"))
    in_layers = layers * hidden * (2 * queries + 2 * keys + 3 * shape["intermediate_size"])
    parameters = in_layers + 2 * shape["vocab_size"] * hidden
    return ModelFacts(
        task=Task.TEXT2TEXT,
        dtype="bfloat16",
        parameters=parameters,
        linear_parameters=in_layers,
        weight_bytes=2 * parameters,
        total_bytes=2 * parameters,
        cache_values_per_token=2 * layers * keys,
    )


def step_bytes(sizes: Sizes, shape: dict[str, int], tokens: int) -> float:
    """What a step must read: each weight but the embeddings, and the KV cache of its tokens."""
    embeddings = shape["vocab_size"] * shape["hidden_size"]
    return sizes.weights + ((sizes.facts.cache_values_per_token or 0) * tokens - embeddings) * sizes.width


@torch.inference_mode()
def step_seconds(core: BatchingCore, rows: int, workload: Workload, sampling: Sampling) -> float:
    """The median step in which all of the rows decode."""
    prompts = (random.choices(range(512), k=workload.prompt_tokens) for _ in range(rows))
    sequences = [Sequence(EngineRequest(prompt, 10**6, sampling, frozenset())) for prompt in prompts]
    times: list[float] = []
    for sequence in sequences:
        core.add(sequence)
    while len(times) < workload.steps:
        all_decode, began = all(one.num_output_tokens for one in sequences), time.perf_counter()
        for _, result in core.step():
            if isinstance(result, Exception):
                raise result
        times += [time.perf_counter() - began] * all_decode
    for sequence in sequences:
        core.remove(sequence)
    return median(times)


def vllm_rates(folder: Path, workload: Workload, seconds: float, on_gpu: bool) -> list[float] | None:
    """Tokens a second for each batch. None if vLLM is not installed."""
    python = os.environ.get(VLLM_PYTHON_VARIABLE) or (find_spec("vllm") and sys.executable)
    if not python:
        return None
    (program := folder.with_name("on_vllm.py")).write_text(VLLM_PROGRAM)
    options = {} if on_gpu else {"dtype": "float32", "enforce_eager": True, "kv_cache_memory_bytes": 2**26}
    order = json.dumps([str(folder), workload.batches, workload.prompt_tokens, VLLM_STEPS, options])
    variables = {**VARIABLES, "VLLM_HOST_IP": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo", **os.environ}
    variables.pop("TRITON_INTERPRET", None)
    # `timeout` ends vLLM's own processes with it.
    command = ["timeout", "--kill-after=5", f"{seconds:.0f}", python, str(program), order]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    if "RATES" not in done.stdout:
        raise RuntimeError(f"vLLM ended with code {done.returncode}: {done.stderr[-500:]}")
    rates: list[float] = json.loads(done.stdout.partition("RATES")[2].partition("\n")[0])
    return rates
