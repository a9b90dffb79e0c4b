"""In float32, greedy replies equal plain transformers' token for token, however they are scheduled."""

import random

import pytest

from hack.hub import fetch
from tests.support import tiny_models
from tests.support.engines import asking, drive, generate, load, sequence
from tests.support.machine import SMOLLM

COUNT = 24
REAL = [
    pytest.param(SMOLLM, marks=pytest.mark.model),
    pytest.param("openai-community/gpt2", marks=[pytest.mark.model, pytest.mark.long]),
]
BATCHED, HYBRID = tiny_models.checked(), tiny_models.checked("hybrid")


def prompts():
    draw = random.Random(0)
    shared = draw.choices(range(256), k=270)
    return [
        *(shared + draw.choices(range(256), k=own) for own in (0, 2, 9)),
        *(draw.choices(range(256), k=length) for length in (1, 16, 33, 60)),
    ]


PROMPTS = prompts()


@pytest.fixture(scope="module", params=BATCHED + REAL)
def case(request, tmp_path_factory):
    name = request.param
    folder = fetch(name) if "/" in name else tiny_models.save(name, tmp_path_factory.mktemp(name))
    return folder, tiny_models.greedy(folder, PROMPTS, COUNT)


def test_alone_and_then_from_the_cache(case):
    folder, expected = case
    core = load(folder)
    assert core.describe()["batching"] == "continuous"
    for cached in (0, 256):
        one = sequence(PROMPTS[0], COUNT)
        assert (drive(core, [one]), one.cached_tokens) == (expected[:1], cached)


@pytest.mark.parametrize("steps_between", [0, 3])
def test_in_a_busy_batch_whose_shared_prefix_is_computed_once(case, steps_between):
    folder, expected = case
    sequences = [sequence(prompt, COUNT) for prompt in PROMPTS]
    assert drive(load(folder), sequences, steps_between) == expected
    assert [one.cached_tokens for one in sequences[:3]] == [0, 256, 256]


def test_after_preemption(case):
    folder, expected = case
    core = load(folder, max_total_tokens=320, cache_tokens=320)
    assert generate(core, PROMPTS[::-1], COUNT) == expected[::-1]
    cache = core.describe()["cache"]
    assert (cache["preemptions"] > 0, cache["used_tokens"]) == (True, 0)


@pytest.mark.parametrize("family", HYBRID)
def test_layers_with_a_state_are_batched_also_after_preemption(family, tmp_path):
    folder = tiny_models.save(family, tmp_path)
    expected = tiny_models.greedy(folder, PROMPTS, COUNT)
    core = load(folder)
    assert core.describe()["batching"] == "continuous"
    assert generate(core, PROMPTS, COUNT, steps_between=3) == expected
    core = load(folder, max_total_tokens=160, cache_tokens=160)
    assert generate(core, PROMPTS[3:], COUNT) == expected[3:]
    assert core.describe()["cache"]["preemptions"] > 0


def test_a_sliding_window_frees_its_old_blocks_and_so_serves_more_than_it_holds(tmp_path):
    folder = tiny_models.save("gemma3_text", tmp_path)
    prompts = [random.Random(seed).choices(range(256), k=1500) for seed in range(2)]
    core = load(folder, max_total_tokens=2048)
    full, sliding = sorted((layer.memory.nbytes for layer in core.runner.kv_cache.layers), reverse=True)
    assert (core.runner.kv_cache.window.num_blocks * 16 < 1500, sliding < full / 10) == (True, True)
    assert generate(core, prompts, COUNT) == tiny_models.greedy(folder, prompts, COUNT)
    assert core.describe()["cache"]["preemptions"] == 0


def test_latent_attention_keeps_one_vector_for_a_token(tmp_path):
    core = load(tiny_models.save("deepseek_v3", tmp_path))
    assert [layer.spec.values_per_token for layer in core.runner.kv_cache.layers] == [32 + 16] * 2


@pytest.mark.parametrize("family", tiny_models.checked("serial"))
def test_a_model_that_cannot_be_batched_is_served_one_request_at_a_time(family, tmp_path):
    folder = tiny_models.save(family, tmp_path)
    core = load(folder)
    assert core.describe()["batching"] == "serial"
    assert generate(core, PROMPTS[2:], COUNT) == tiny_models.greedy(folder, PROMPTS[2:], COUNT)


def test_a_seeded_reply_is_the_same_alone_and_preempted_in_a_batch(tiny_llama):
    def seeded():
        options = {"temperature": 1, "logit_bias": {tiny_models.BROKEN: -100}}
        return [sequence(prompt, COUNT, seed=seed, **options) for seed, prompt in enumerate(PROMPTS)]

    core = load(tiny_llama, max_total_tokens=320, cache_tokens=320)
    assert drive(core, seeded()) == [drive(core, [one])[0] for one in seeded()]
    assert core.describe()["cache"]["preemptions"] > 0


def test_a_sequence_that_turns_to_nan_fails_alone(tiny_llama):
    # One shares a group with the healthy ones, and one leaves its NaN in a block that is used again.
    broken = [PROMPTS[0] + [tiny_models.BROKEN], [5] * 15 + [tiny_models.BROKEN]]
    core = load(tiny_llama)
    expected = tiny_models.greedy(tiny_llama, PROMPTS, COUNT)
    replies = generate(core, PROMPTS[:2] + broken + PROMPTS[2:], COUNT, steps_between=2)
    assert ["not a number" in str(error) for error in replies[2:4]] == [True, True]
    assert replies[:2] + replies[4:] == generate(core, PROMPTS, COUNT) == expected


@pytest.mark.parametrize("family", HYBRID)
def test_a_hybrid_models_next_turn_prefills_only_what_is_new_and_only_for_its_caller(family, tmp_path):
    core, draw = load(folder := tiny_models.save(family, tmp_path)), random.Random(0)

    def words(count):
        return draw.choices(range(256), k=count)

    def cached(*prompts, salt="team"):
        sequences = [asking(prompt, 20, cache_salt=salt) for prompt in prompts]
        assert drive(core, sequences) == tiny_models.greedy(folder, prompts, 20)
        return [one.cached_tokens for one in sequences], sequences[0].tokens

    counts, whole = cached(first := words(100))
    assert counts == [0]
    assert cached(whole + words(9))[0] == [112]
    # The template has dropped the reply's reasoning, and the tokens that opened it.
    assert cached(first[:-4] + words(30))[0] == [80]
    assert cached(first, salt="other")[0] == [0]
    system = words(70)
    assert cached(*(system + words(40) for _ in range(3)))[0] == [0, 64, 64]
