"""Priorities and flex requests in a pod's queue."""

import asyncio
import threading

import pytest

from modelyard_serving.admission.batch_queue import BatchItem, BatchQueue
from modelyard_serving.admission.callers import FLEX_PRIORITY, Caller, RequestUsage, counting_usage
from modelyard_serving.engines.builtin.scheduler import Scheduler
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.engines.vllm.priorities import Priorities
from tests.support.stepped_pod import text_pod


@pytest.fixture
def pod(tiny_llama, tmp_path):
    with text_pod(tiny_llama, tmp_path) as pod:
        yield pod


def text_of(client):
    return "".join(choice["text"] for record in client.records for choice in record["choices"])


@pytest.mark.parametrize("shape", [{}, {"slots": 4}, {"blocks": 12}, {"slots": 4, "cached_states": 2}])
def test_flex_leaves_every_step_to_chat_and_then_goes_on(pod, shape):
    pod.reset(**shape)
    flex = [pod.complete("a", [number] * 30, 20, service_tier="flex") for number in range(8)]
    pod.step(3)
    chat = pod.complete("a", [9] * 30, 10)
    for _ in range(10):
        pod.step()
        assert [one.sequence for one in pod.core.chunks] == chat.sequences
    assert text_of(chat) == "abcdefghij"
    while pod.step():
        pass
    assert {text_of(one) for one in flex} == {"abcdefghijklmnopqrst"}


def test_a_full_queue_of_flex_leaves_room_for_chat(pod):
    while pod.complete("a", [1], 50, n=16, service_tier="flex").status != 429:
        pass
    assert pod.complete("a", [1], 5, n=32).status in (None, 200)


def test_a_higher_priority_starts_first_and_takes_a_lower_ones_place():
    def add(caller, priority):
        scheduler.add(
            sequence := Sequence(EngineRequest([1], 9, None, frozenset(), caller=caller, priority=priority))
        )
        return sequence

    def step():
        for chunk in (chunks := scheduler.schedule()):
            chunk.sequence.append(1)
        return [one.sequence for one in chunks]

    scheduler = Scheduler(64, 64, 2)
    low = [add("a", 0) for _ in range(3)]
    assert step() == low[:2]
    middle, high = add("b", 1), [add("c", 5), add("c", 5)]
    assert step() == high
    scheduler.remove(high[0])
    assert step() == [high[1], middle]


def test_vllm_is_given_the_same_order():
    priorities = Priorities()
    flex, low, high = (
        [priorities.take(caller, own) for _ in range(3)]
        for caller, own in (("a", FLEX_PRIORITY), ("b", 0), ("c", 1))
    )
    assert high + low + flex == sorted(flex + low + high)


def test_the_batch_queue_goes_by_priority_and_adds_no_lower_one_to_a_batch():
    batches, started, gate = [], threading.Event(), threading.Event()

    def compute(items, _):
        started.set()
        gate.wait()
        batches.append(items)
        return items

    async def ask():
        queue, tasks = BatchQueue(compute, 100, 100), []
        for number, priority in enumerate([0, FLEX_PRIORITY, 0, 3, FLEX_PRIORITY, 3]):
            with counting_usage(RequestUsage(Caller(str(number)), priority=priority)):
                tasks.append(asyncio.create_task(queue.run([BatchItem(priority)])))
            await asyncio.to_thread(started.wait)
        gate.set()
        await asyncio.gather(*tasks)

    asyncio.run(ask())
    assert batches == [[0], [3, 3], [0], [FLEX_PRIORITY] * 2]
