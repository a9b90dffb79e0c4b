"""Whose request runs next: in the built-in scheduler, and by the priorities that vLLM is given."""

import heapq
import itertools

import pytest
import torch

from modelyard_serving.engines.vllm.priorities import Priorities
from tests.support import tiny_models
from tests.support.engines import asking, load
from tests.support.stepped_pod import RecitingCore

FIRST_TOKENS = itertools.count()


class Builtin:
    def __init__(self, **shape):
        self.core = RecitingCore(**shape)

    def ask(self, caller, count=1, length=1, reply=1):
        prompts = ([next(FIRST_TOKENS)] * length for _ in range(count))
        sequences = [asking(prompt, reply, caller=caller) for prompt in prompts]
        for one in sequences:
            self.core.add(one)
        return sequences

    def step(self):
        """Gives the callers whose replies ended."""
        ended = [sequence for sequence, output in self.core.step() if output.finish]
        for one in ended:
            self.core.remove(one)
        return "".join(one.caller for one in ended)

    def steps_to_first_token(self, sequence):
        steps = 0
        while not sequence.num_output_tokens:
            self.step()
            steps += 1
        return steps


class Vllm:
    """Runs one request at a time, by priority and then by arrival."""

    def __init__(self):
        self.priorities, self.waiting, self._arrivals = Priorities(), [], itertools.count()

    def ask(self, caller, count=1):
        for _ in range(count):
            heapq.heappush(self.waiting, (self.priorities.take(caller), next(self._arrivals), caller))

    def step(self):
        *_, caller = heapq.heappop(self.waiting)
        self.priorities.end(caller, has_started=True)
        return caller


@pytest.fixture(params=["builtin", "vllm"])
def one_at_a_time(request):
    return Builtin(slots=1) if request.param == "builtin" else Vllm()


def finish(engine, count):
    return "".join(engine.step() for _ in range(count))


def test_callers_take_turns_however_many_requests_one_has_queued(one_at_a_time):
    one_at_a_time.ask("a", 100)
    assert finish(one_at_a_time, 20) == "a" * 20
    one_at_a_time.ask("b", 3)
    assert finish(one_at_a_time, 7) == "bababaa"


def test_callers_that_send_one_request_at_a_time_cannot_starve_one_with_many(one_at_a_time):
    for name, count in {"a": 100, "b": 1, "c": 1}.items():
        one_at_a_time.ask(name, count)
    order = ""
    for _ in range(30):
        one_at_a_time.ask(name := one_at_a_time.step())
        order += name
    assert [order.count(one) for one in "abc"] == [10] * 3


@pytest.mark.parametrize("decoding", [0, 30])
def test_a_short_prompt_that_passes_its_callers_long_ones_moves_nobody_back(decoding):
    engine = Builtin()
    engine.ask("b", decoding, reply=10_000)
    long, [short] = engine.ask("a", 100, length=1000), engine.ask("a", length=10)
    engine.steps_to_first_token(short)
    [other] = engine.ask("b", length=1000)
    engine.steps_to_first_token(other)
    assert sum(one.started_at < other.started_at for one in long if one.started_at) == 1


@pytest.mark.parametrize("has_started", [True, False])
def test_on_vllm_a_request_that_ends_out_of_turn_moves_nobody_back(has_started):
    priorities = Priorities()
    flood = [priorities.take("a") for _ in range(101)]
    priorities.end("a", has_started=has_started)
    assert priorities.take("b") < flood[1]


def test_on_vllm_requests_that_never_started_cost_their_caller_no_turns():
    priorities = Priorities()
    first = min(priorities.take("a") for _ in range(100))
    for _ in range(100):
        priorities.end("a", has_started=False)
    assert priorities.take("a") == first


@pytest.mark.parametrize("blocks", [64, 4096], ids=["cache", "slots"])
def test_a_caller_starts_at_once_when_anothers_replies_fill_the_engine(blocks):
    engine = Builtin(blocks=blocks)
    flood = engine.ask("a", 64, length=10, reply=500)
    assert finish(engine, 100) == ""
    for _ in range(3):
        [other] = engine.ask("b", length=400)
        assert engine.steps_to_first_token(other) <= 3
        finish(engine, 5)
    while engine.core.running or engine.core.scheduler.waiting:
        engine.step()
    assert {one.num_output_tokens for one in flood} == {500}


def test_a_short_prompt_gets_a_slot_during_anothers_long_prefill():
    engine = Builtin(slots=4)
    engine.ask("a", length=20_000)
    engine.ask("a", 3, reply=1000)
    finish(engine, 2)
    assert engine.core.running == 4
    assert engine.steps_to_first_token(*engine.ask("b", length=20)) == 1


def test_two_floods_share_the_slots_evenly_and_then_preempt_nothing():
    engine = Builtin()
    scheduler = engine.core.scheduler
    engine.ask("a", 200, reply=300)
    finish(engine, 5)
    for number in range(200):
        engine.ask("b", reply=40 + number)
    finish(engine, 3)
    for _ in range(5):
        assert (sum(one.caller == "b" for one in scheduler.running) in (31, 32), scheduler.preemptions) == (
            True,
            32,
        )
        ended = finish(engine, 45)
    assert set(ended) == {"b"}


def test_nobody_is_preempted_for_a_prompt_that_would_not_fit_even_so():
    engine = Builtin(blocks=32)
    engine.ask("a", 4, length=100, reply=10)
    finish(engine, 2)
    engine.ask("b", length=500)
    assert (finish(engine, 5), engine.core.running, engine.core.scheduler.preemptions) == ("", 4, 0)


def test_with_no_prefix_cache_a_reply_is_not_started_over_for_each_request_of_another_caller():
    engine = Builtin(slots=4, cached_states=2)
    engine.ask("a", 4, length=200, reply=1000)
    for _ in range(10):
        finish(engine, 5)
        assert engine.steps_to_first_token(*engine.ask("b")) == 1
    assert engine.core.scheduler.preemptions == 1


def test_a_burst_fills_a_step_only_while_its_caller_has_the_engine_alone():
    def burst():
        engine.ask("a", 8, length=32)
        return len(engine.step())

    engine = Builtin()
    assert burst() == 8
    engine.steps_to_first_token(*engine.ask("b"))
    assert burst() == 2


@pytest.mark.parametrize("family", ["llama", "mistral", "lfm2", "bloom"])
def test_replies_are_the_same_when_paused_and_preempted_for_another_caller(family, tmp_path):
    def step(count):
        for _ in range(count):
            core.step()

    folder = tiny_models.save(family, tmp_path)
    prompts = [[5, 6, 7] * 30, [8, 9] * 40, [10, 11] * 70]
    core = load(folder, max_total_tokens=256, cache_tokens=256, speculation={"method": "none"})
    paused, preempted, other = (
        asking(one, 12, caller=name) for one, name in zip(prompts, "aab", strict=True)
    )
    core.add(paused)
    core.add(preempted)
    with torch.inference_mode():
        step(3)
        paused.is_unread = True
        step(2)
        assert paused.num_output_tokens == 3
        paused.is_unread = False
        core.add(other)
        left = {paused, preempted, other}
        while left:
            for ended in [sequence for sequence, output in core.step() if output.finish]:
                core.remove(ended)
                left.remove(ended)
    replies = [one.tokens[-12:] for one in (paused, preempted, other)]
    assert replies == tiny_models.greedy(folder, prompts, 12)
    assert family == "bloom" or core.scheduler.preemptions > 0
