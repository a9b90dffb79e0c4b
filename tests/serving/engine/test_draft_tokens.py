"""A step verifies draft tokens. They save steps when they are right, and never change a reply."""

import random

import pytest
import torch
from pytest import approx  # noqa: PT013

from modelyard.wire.sampling import Sampling
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence
from tests.support import tiny_models
from tests.support.engines import asking, drive, load, outputs_of, sequence

PROMPTS, COUNT = [[7] * 270 + [1], [7] * 270 + [2, 3], [4], list(range(40))], 40


class Speculating:
    """Before each step, drafts the known replies' next tokens, as changed by `spoil`."""

    def __init__(self, core, sequences, replies, spoil=list, count=5):
        self.core, self.add, self.remove, self.steps = core, core.add, core.remove, 0
        self.replies, self.spoil, self.count = dict(zip(sequences, replies, strict=True)), spoil, count

    def step(self):
        self.steps += 1
        for one, reply in self.replies.items():
            one.draft_tokens = self.spoil(reply[one.num_output_tokens :][: self.count])
        return self.core.step()


def partly_wrong():
    draw = random.Random(0)
    return lambda drafts: [(token + 1) % 256 if draw.random() < 0.3 else token for token in drafts]


def test_right_drafts_give_several_tokens_a_step_with_the_logprobs_of_transformers(tiny_llama):
    [expected] = tiny_models.greedy(tiny_llama, PROMPTS[3:], COUNT)
    one = asking(PROMPTS[3], COUNT, top_logprobs=0, prompt_logprobs_from=1)
    core = Speculating(load(tiny_llama), [one], [expected], count=9)
    [outputs] = outputs_of(core, [one])
    assert ([output.token for output in outputs], core.steps) == (expected, 4)
    scores = [*outputs[0].prompt_logprobs, *(output.score for output in outputs)]
    reference = tiny_models.logprobs(tiny_models.reference(tiny_llama), PROMPTS[3] + expected)[1]
    assert [score.logprob for score in scores] == approx(reference, abs=1e-3)


@pytest.mark.parametrize("family", ["llama", "gemma2", "gpt_oss"])
@pytest.mark.parametrize("cache_tokens", [320, 4096])
def test_rejected_drafts_leave_nothing_in_the_reply_or_the_prefix_cache(family, cache_tokens, tmp_path):
    folder = tiny_models.save(family, tmp_path)
    expected = tiny_models.greedy(folder, PROMPTS, COUNT)
    core = load(folder, max_total_tokens=320, cache_tokens=cache_tokens)
    sequences = [sequence(prompt, COUNT) for prompt in PROMPTS]
    assert drive(Speculating(core, sequences, expected, partly_wrong(), 20), sequences, 1) == expected
    assert core.describe()["cache"]["used_tokens"] == 0
    follow_up = sequence(PROMPTS[3] + expected[3][:30], COUNT - 30)
    assert drive(core, [follow_up]) == [expected[3][30:]]
    assert follow_up.cached_tokens == 64


def test_a_seeded_reply_with_penalties_is_the_same_with_drafts(tiny_llama):
    def seeded():
        options = {"temperature": 1, "frequency_penalty": 1, "logit_bias": {tiny_models.BROKEN: -100}}
        return [sequence(prompt, COUNT, seed=seed, **options) for seed, prompt in enumerate(PROMPTS)]

    core, sequences = load(tiny_llama), seeded()
    expected = drive(core, seeded())
    speculating = Speculating(core, sequences, expected, partly_wrong())
    assert drive(speculating, sequences) == expected
    assert speculating.steps < COUNT * 0.7


@torch.inference_mode()
def test_drafts_after_a_stop_token_are_dropped(tiny_llama):
    [reply] = tiny_models.greedy(tiny_llama, PROMPTS[3:], COUNT)
    one = Sequence(EngineRequest(PROMPTS[3], COUNT, Sampling(temperature=0), frozenset({reply[3]})))
    core = load(tiny_llama)
    core.add(one)
    one.draft_tokens = reply[:10]
    outputs = [output for _, output in core.step()]
    assert [output.token for output in outputs] == reply[: reply.index(reply[3]) + 1]
    assert outputs[-1].finish == "stop"


def test_a_draft_that_turns_to_nan_fails_no_request(tiny_llama):
    expected = tiny_models.greedy(tiny_llama, PROMPTS[2:], 6)
    sequences = [sequence(prompt, 6) for prompt in PROMPTS[2:]]
    core = Speculating(
        load(tiny_llama), sequences, expected, lambda drafts: [*drafts[:1], tiny_models.BROKEN]
    )
    assert drive(core, sequences) == expected
