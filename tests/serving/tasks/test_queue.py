import asyncio
import threading

import pytest

from modelyard.resources.rate_limits import CallerLimits
from modelyard_common.callers.limiter import Limiter
from modelyard_common.launch import Peers
from modelyard_serving.admission.batch_queue import BatchItem, BatchQueue
from modelyard_serving.admission.callers import RequestUsage, counting_usage
from modelyard_serving.errors import QueueFullError


def through_the_queue(requests, leaving=(), **limits):
    """They all arrive while the model is busy. Returns their outcomes, and the batches."""
    batches, busy, free = [], threading.Event(), threading.Event()

    def compute(items, checkpoint):
        if items == ["first"]:
            busy.set()
            return [free.wait(10)]
        batches.append(items)
        return [1 / item for item in items]

    async def main():
        queue = BatchQueue(compute, **{"most_waiting": 9, "batch_size": 30} | limits)
        first = asyncio.create_task(queue.run([BatchItem("first")]))
        await asyncio.to_thread(busy.wait, 10)
        tasks = [asyncio.create_task(queue.run(batch_items)) for batch_items in requests]
        await asyncio.sleep(0)
        for number in leaving:
            tasks[number].cancel()
        await asyncio.sleep(0)
        free.set()
        outcomes = await asyncio.gather(first, *tasks, return_exceptions=True)
        assert queue.load()[1] == 0
        return outcomes[1:]

    return asyncio.run(main()), batches


def test_pieces_of_one_kind_and_a_similar_size_share_a_batch_and_results_keep_their_order():
    outcomes, batches = through_the_queue(
        [
            [BatchItem(1, 5), BatchItem(2, 25)],
            [BatchItem(4, 6)],
            [BatchItem(5, 5, "other")],
            [BatchItem(8, 7)],
        ]
    )
    assert (outcomes, batches) == ([[1, 0.5], [0.25], [0.2], [0.125]], [[2], [4, 8, 1], [5]])


def test_a_large_request_takes_turns_with_those_behind_it():
    assert through_the_queue([[BatchItem(1)] * 3, [BatchItem(2)]], batch_size=0)[1] == [[1], [2], [1], [1]]


def test_only_the_request_that_is_to_blame_fails():
    outcomes, _ = through_the_queue([[BatchItem(1)], [BatchItem(0)], [BatchItem(2)]])
    assert (outcomes[0], type(outcomes[1]), outcomes[2]) == ([1], ZeroDivisionError, [0.5])


def test_a_request_whose_client_left_is_never_computed():
    assert through_the_queue([[BatchItem(1)], [BatchItem(2)]], leaving=[0])[1] == [[2]]


def test_a_request_that_ends_early_counts_the_tokens_of_the_items_that_were_started():
    busy, free = threading.Event(), threading.Event()

    def compute(items, checkpoint):
        busy.set()
        free.wait(10)
        checkpoint()

    async def leave_during_the_first():
        usage.permit = await Limiter(Peers, None).admit("", CallerLimits())
        task = asyncio.create_task(BatchQueue(compute, 9).run([BatchItem(0, 30), BatchItem(1, 12)], 42))
        await asyncio.to_thread(busy.wait, 10)
        assert usage.permit.allowance.tokens.reserved == 42
        task.cancel()
        await asyncio.wait([task])
        free.set()

    with counting_usage(RequestUsage()) as usage:
        asyncio.run(leave_during_the_first())
        usage.end()
    assert (usage.prompt_tokens, usage.permit.allowance.tokens.reserved) == (30, 0)


@pytest.mark.parametrize("most_waiting", [1, 2])
def test_a_full_queue_refuses(most_waiting):
    outcomes, _ = through_the_queue([[BatchItem(1)]] * 3, most_waiting=most_waiting)
    assert list(map(type, outcomes)) == [list] * most_waiting + [QueueFullError] * (3 - most_waiting)
