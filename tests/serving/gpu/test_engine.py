"""The whole engine with the GPU's kernels gives transformers' tokens."""

import random

import pytest
import torch
from triton.runtime.errors import OutOfResources

from modelyard_serving.engines.builtin.attention.cuda import CudaAttention
from tests.support import engines, gpus, tiny_models
from tests.support.engines import drive, generate, sequence

DRAW = random.Random(0)
SHARED = DRAW.choices(range(256), k=35)
PROMPTS = [[*SHARED, 1], [2], [*SHARED, 3, 4]]
FAMILIES = [*tiny_models.checked(), *tiny_models.checked("hybrid"), *tiny_models.checked("serial")]


@pytest.mark.cuda
@pytest.mark.parametrize("family", FAMILIES)
def test_greedy_replies_are_those_of_transformers(family, tmp_path):
    folder = tiny_models.save(family, tmp_path)
    core = gpus.load(folder)
    assert generate(core, PROMPTS, 4, steps_between=1) == tiny_models.greedy(folder, PROMPTS, 4)
    is_plain = family in tiny_models.checked()
    assert core.describe()["batching"] == (
        "serial" if family in tiny_models.checked("serial") else "continuous"
    )
    assert core.describe()["compile"] == ("ready" if is_plain else "off")


@pytest.mark.skipif(not gpus.HAS_GPU, reason="Triton's interpreter has no bfloat16")
@pytest.mark.parametrize("family", [*tiny_models.checked(), *tiny_models.checked("hybrid")])
def test_in_bfloat16_the_logprobs_are_near_those_of_transformers(family, tmp_path):
    folder = tiny_models.save(family, tmp_path, initializer_range=0.05)
    core, reference = gpus.load(folder, dtype="bfloat16"), tiny_models.reference(folder)
    sequences = [engines.asking(prompt, 4, top_logprobs=0) for prompt in PROMPTS]
    for one, outputs in zip(sequences, engines.outputs_of(core, sequences, 1), strict=True):
        expected = tiny_models.logprobs(reference, one.tokens)[1][-4:]
        assert [output.score.logprob for output in outputs] == pytest.approx(expected, abs=0.05)
    assert core.describe()["compile"] == ("ready" if family in tiny_models.checked() else "off")


@pytest.mark.cuda
def test_replies_are_the_same_after_preemption_and_beside_a_nan(tiny_llama):
    prompts = [DRAW.choices(range(256), k=length) for length in (14, 15, 30)]
    core = gpus.load(tiny_llama, max_total_tokens=64, cache_tokens=64)
    *replies, broken = generate(core, [*prompts, [5, tiny_models.BROKEN]], 6)
    assert (replies, "not a number" in str(broken)) == (tiny_models.greedy(tiny_llama, prompts, 6), True)
    assert core.describe()["cache"]["preemptions"] > 0


@pytest.mark.cuda
def test_adapters_penalties_and_seeds_work_as_on_a_cpu(tiny_llama, tiny_adapters):
    def replies(load):
        sampled = {
            "temperature": 1,
            "seed": 3,
            "frequency_penalty": 1,
            "logit_bias": {tiny_models.BROKEN: -100},
        }
        batch = [engines.asking(PROMPTS[0], 4, adapter="law"), sequence(PROMPTS[1], 8, **sampled)]
        return drive(load(tiny_llama, adapters=tiny_adapters), batch)

    assert replies(gpus.load) == replies(engines.load)


@pytest.mark.parametrize(
    "error",
    [torch.OutOfMemoryError("full"), RuntimeError("CUDA error: no kernel"), OutOfResources(2, 1, "memory")],
)
def test_a_fault_of_the_gpu_fails_the_load_and_is_not_taken_for_the_models(tiny_llama, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(CudaAttention, "attend", fail)
    with pytest.raises(type(error)):
        gpus.load(tiny_llama)
