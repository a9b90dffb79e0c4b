"""In float32, log probabilities and hidden states equal plain transformers', however they are scheduled."""

import random

import pytest
from pytest import approx  # noqa: PT013

from hack.hub import fetch
from tests.support import tiny_models
from tests.support.engines import asking, load, outputs_of
from tests.support.machine import SMOLLM

DRAW = random.Random(1)
LONG, SHORT = DRAW.choices(range(256), k=600), DRAW.choices(range(256), k=40)


@pytest.fixture(
    scope="module",
    params=[
        "llama",
        "gemma2",
        "gpt2",
        "lfm2",
        "bloom",
        pytest.param(SMOLLM, marks=[pytest.mark.model, pytest.mark.long]),
    ],
)
def folder(request, tmp_path_factory):
    name = request.param
    return fetch(name) if "/" in name else tiny_models.save(name, tmp_path_factory.mktemp(name))


@pytest.mark.parametrize("steps_between", [1000, 0], ids=["alone", "in a busy batch"])
def test_scores_and_states(folder, steps_between):
    sequences = [
        asking(SHORT, 20, top_logprobs=2, prompt_logprobs_from=1),
        asking(SHORT, 0, wants_hidden_state=True),
        asking(LONG, 0, prompt_logprobs_from=1),
        asking(LONG, 0, prompt_logprobs_from=590),
        asking(LONG[:1], 0, prompt_logprobs_from=1),
        asking(LONG[:300], 0, wants_hidden_state=True),
    ]
    core = load(folder)
    reply, [short], [whole], [end], [single], [long] = outputs_of(core, sequences, steps_between)

    model = tiny_models.reference(folder)
    rows, expected = tiny_models.logprobs(model, SHORT + [output.token for output in reply])
    scores = [*reply[0].prompt_logprobs, *(output.score for output in reply)]
    assert [one.logprob for one in scores] == approx(expected, abs=1e-3)
    assert [[token for token, _ in one.top_logprobs] for one in scores] == rows.topk(2).indices.tolist()
    expected = tiny_models.logprobs(model, LONG)[1]
    for output, first in [(whole, 0), (end, 589), (single, 599)]:
        assert [one.logprob for one in output.prompt_logprobs] == approx(expected[first:], abs=1e-3)
    assert short.hidden_state == approx(tiny_models.last_state(model, SHORT), abs=1e-3)
    assert long.hidden_state == approx(tiny_models.last_state(model, LONG[:300]), abs=1e-3)


def test_a_prompt_that_is_preempted_keeps_the_scores_that_it_has(tiny_llama):
    core = load(tiny_llama, max_total_tokens=656, cache_tokens=656)
    _, [output] = outputs_of(core, [asking((SHORT * 2)[:47], 20), asking(LONG, 0, prompt_logprobs_from=1)])
    expected = tiny_models.logprobs(tiny_models.reference(tiny_llama), LONG)[1]
    assert [one.logprob for one in output.prompt_logprobs] == approx(expected, abs=1e-3)
    assert core.describe()["cache"]["preemptions"] == 1


def test_a_prefill_only_request_that_turns_to_nan_fails_alone(tiny_llama):
    broken = [tiny_models.BROKEN, *SHORT]
    sequences = [
        asking(broken, 0, prompt_logprobs_from=1),
        asking(SHORT, 0, prompt_logprobs_from=1),
        asking(broken, 0, wants_hidden_state=True),
    ]
    [scored], [healthy], [state] = outputs_of(load(tiny_llama), sequences)
    assert ["not a number" in str(error) for error in (scored, state)] == [True, True]
    expected = tiny_models.logprobs(tiny_models.reference(tiny_llama), SHORT)[1]
    assert [one.logprob for one in healthy.prompt_logprobs] == approx(expected, abs=1e-3)
