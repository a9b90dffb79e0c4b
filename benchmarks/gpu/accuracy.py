"""Compares the engine's logits, of prefills and decodes in one batch, with plain transformers' in float32."""

import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModelForCausalLM

from benchmarks.gpu import models
from modelyard.resources.settings import Config
from modelyard.wire.sampling import Sampling
from modelyard_serving.engines.builtin.core import BatchingCore
from modelyard_serving.engines.builtin.postprocess import postprocess
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.kernels import linear

NEW_TOKENS = 3


@dataclass(frozen=True)
class Case:
    config: Config
    # The most that the logits may differ, as a share of their length.
    tolerance: float
    has_adapter: bool = False


CASES = {
    "float32": Case(Config(dtype="float32"), 1e-3),
    "float16": Case(Config(dtype="float16"), 0.01),
    "bfloat16": Case(Config(dtype="bfloat16"), 0.05),
    "bfloat16, no CUDA graphs": Case(Config(dtype="bfloat16", compile=False), 0.05),
    # The adapter enlarges the queries, and with them what their rounding does.
    "bfloat16, LoRA": Case(Config(dtype="bfloat16"), 0.1, has_adapter=True),
    "int8": Case(Config(quantization="int8"), 0.05),
    "int4": Case(Config(quantization="int4"), 0.05),
}


def _as_quantized(weight: Tensor, quantization: str) -> Tensor:
    """Rounding is no error of a kernel, so the reference has the rounded weights too."""
    if quantization == "int8":
        codes, scales = linear.int8_codes(weight.bfloat16())
        return codes.float() * scales[:, None]
    codes, scales, middles = linear.int4_codes(weight.bfloat16())
    return ((codes.view(*scales.shape[:2], -1).float() - 8) * scales + middles).flatten(1)


def _reference(folder: Path, case: Case, added: Mapping[str, Tensor], device: torch.device) -> nn.Module:
    model: nn.Module = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    for name, layer in model.to(device).named_modules():
        if isinstance(layer, nn.Linear) and name != "lm_head":
            if case.config.quantization != "none":
                layer.weight.data = _as_quantized(layer.weight.data, case.config.quantization)
            if case.has_adapter and name in added:
                layer.weight.data += added[name].to(device)
    return model


def logits_by_step(core: BatchingCore, sequences: list[Sequence]) -> dict[Sequence, list[Tensor]]:
    """One arrives at each step, so that prefills and decodes meet."""
    found, arriving = defaultdict(list), list(sequences)
    while arriving or core.running:
        if arriving:
            core.add(arriving.pop())
        output = core.runner.run(core.scheduler.schedule())
        for chunk, row in zip((one for one in output.chunks if one.is_last), output.logits, strict=False):
            found[chunk.sequence].append(row.to("cpu", torch.float32, copy=True))
        for sequence, result in postprocess(output, core.runner.choose):
            if isinstance(result, Exception):
                raise result
            if result.finish:
                core.remove(sequence)
    return found


def error_of(
    case: Case,
    folder: Path,
    adapter: Path,
    added: Mapping[str, Tensor],
    lengths: list[int],
    device: torch.device,
) -> float:
    """The worst of any token."""
    config = case.config.model_copy(update={"cache_tokens": 8192})
    core = models.load(folder, config, device, adapter if case.has_adapter else None)
    name, draw = models.ADAPTER if case.has_adapter else None, random.Random(0)
    prompts = (draw.choices(range(512), k=length) for length in lengths)
    requests = (EngineRequest(one, NEW_TOKENS, Sampling(temperature=0), frozenset(), name) for one in prompts)
    with torch.inference_mode():
        found = logits_by_step(core, list(map(Sequence, requests)))
    del core
    models.free_memory()
    reference, errors = _reference(folder, case, added, device), []
    with torch.inference_mode():
        for sequence, rows in found.items():
            tokens = torch.tensor([sequence.tokens[:-1]], device=device)
            expected = reference(tokens, logits_to_keep=NEW_TOKENS).logits[0].cpu()
            errors.append((torch.stack(rows) - expected).norm(dim=1) / expected.norm(dim=1))
    return float(torch.cat(errors).max())
