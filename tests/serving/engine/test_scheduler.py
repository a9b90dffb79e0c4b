"""The scheduler and the cache's bookkeeping, with a list of prefixes in place of a model."""

from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from modelyard_serving.engines.builtin.attention.grouping import slot, window_table
from modelyard_serving.engines.builtin.kv_cache.block_pool import (
    BLOCK_SIZE,
    NULL_BLOCK,
    BlockPool,
    blocks_for,
)
from modelyard_serving.engines.builtin.kv_cache.manager import SlidingWindow
from modelyard_serving.engines.builtin.scheduler import Scheduler
from tests.support.engines import asking
from tests.support.seeded import seeded

LONGEST = 8 * BLOCK_SIZE
# Runs of few different tokens, so that prompts often share blocks.
PROMPTS = st.lists(
    st.tuples(st.integers(0, 1), st.sampled_from([1, 15, 16, 24])), min_size=1, max_size=3
).map(lambda runs: [token for token, length in runs for _ in range(length)])
EVENTS = st.one_of(
    st.tuples(st.just("add"), PROMPTS, st.integers(1, LONGEST - 72)),
    st.tuples(st.just("add"), PROMPTS, st.just(LONGEST - 72)),
    st.tuples(st.just("add"), PROMPTS, st.integers(1, 9), st.sampled_from([7, 20])),
    st.tuples(st.just("steps"), st.integers(1, 20)),
    st.tuples(st.just("cancel"), st.integers(0, 10)),
    st.tuples(st.just("fail")),
    st.tuples(st.just("speculate"), st.integers(0, 20), st.integers(0, 20)),
)


def with_drafts(chunk):
    return chunk.sequence.tokens[: chunk.start] + chunk.tokens


class Simulation:
    def __init__(self, blocks, max_num_batched_tokens, window=None):
        # The least in which one sequence can run.
        self.window = window and SlidingWindow(window, blocks_for(window + max_num_batched_tokens) + 2)
        self.scheduler = Scheduler(blocks, max_num_batched_tokens, 4, self.window)
        self.max_num_batched_tokens = max_num_batched_tokens
        self.active, self.cache, self.window_cache = [], {}, {}
        self.right_drafts = self.wrong_drafts = 0

    def speculate(self, right, wrong):
        self.right_drafts, self.wrong_drafts = right, wrong

    def add(self, prompt, count, shared=0):
        self.active.append(asking(prompt, count, shared_prefix_tokens=min(shared, len(prompt) - 1)))
        self.scheduler.add(self.active[-1])

    def cancel(self, index):
        if index < len(self.active):
            self.scheduler.remove(self.active.pop(index))

    def fail(self):
        self.scheduler.restart([chunk.sequence for chunk in self.scheduler.schedule()])
        self.cache.clear()
        self.window_cache.clear()

    def steps(self, count):
        for _ in range(count):
            if self.active:
                self.step()

    def check_window(self, chunks):
        for one in chunks:
            for at in range(one.start, one.end):
                self.window_cache[slot(one, at, window_table)] = with_drafts(one)[: at + 1]
        for one in chunks:
            visible = range(max(0, one.start - self.window.tokens + 1), one.end)
            assert all(
                self.window_cache[slot(one, at, window_table)] == with_drafts(one)[: at + 1] for at in visible
            )
            assert not any(window_table(one)[: visible.start // BLOCK_SIZE])

    def step(self):
        first = (self.scheduler.running or self.scheduler.waiting)[0]
        for one in self.active:
            right = [(len(one.tokens) + at) % 2 for at in range(self.right_drafts)]
            one.draft_tokens = right + [9] * self.wrong_drafts
        chunks = self.scheduler.schedule()
        assert chunks[0].sequence is first
        assert sum(chunk.end - chunk.start for chunk in chunks) <= self.max_num_batched_tokens
        assert [chunk.sequence for chunk in chunks] == self.scheduler.running
        written = {
            slot(one, at): with_drafts(one)[: at + 1] for one in chunks for at in range(one.start, one.end)
        }
        assert len(written) == sum(chunk.end - chunk.start for chunk in chunks)
        self.cache |= written
        self.cache |= {own: self.cache[source] for chunk in chunks for source, own in chunk.copies}
        if self.window:
            self.check_window(chunks)
        for chunk in chunks:
            one = chunk.sequence
            assert NULL_BLOCK not in one.block_table
            assert len(chunks) == 1 or not one.retry_alone
            assert all(self.cache[slot(chunk, at)] == with_drafts(chunk)[: at + 1] for at in range(chunk.end))
            if chunk.is_last:
                one.retry_alone = False
                for _ in range(1 + min(self.right_drafts, len(chunk.draft_tokens))):
                    one.append(len(one.tokens) % 2)
        self.scheduler.roll_back_rejected(chunks)
        for one in (chunk.sequence for chunk in chunks):
            assert len(one.block_table) <= blocks_for(len(one.tokens))
            assert one.num_output_tokens <= one.request.max_new_tokens
            if one.num_output_tokens == one.request.max_new_tokens:
                self.cancel(self.active.index(one))


@seeded(200)
@given(
    st.integers(8, 14),
    st.sampled_from([5, 20, 64]),
    st.sampled_from([None, None, 1, 17, 40]),
    st.lists(EVENTS, min_size=5, max_size=25),
)
def test_each_token_reads_its_own_prefix_no_request_starves_and_no_block_leaks(
    blocks, max_num_batched_tokens, window, events
):
    simulation = Simulation(blocks, max_num_batched_tokens, window)
    for name, *arguments in events:
        getattr(simulation, name)(*arguments)
    simulation.steps(2 * LONGEST * len(simulation.active))
    assert simulation.active == []
    for pool in (simulation.scheduler.kv_cache.pool, simulation.scheduler.kv_cache.window_pool):
        assert sorted(pool.take([], pool.size)) == list(range(1, pool.size + 1))


def test_a_long_prompt_does_not_hold_up_a_stream():
    simulation = Simulation(blocks=100, max_num_batched_tokens=20)
    simulation.add([0], 100)
    simulation.steps(1)
    simulation.add([1] * 1000, 1)
    simulation.steps(10)
    stream, long = simulation.active
    assert (stream.num_output_tokens, long.num_computed_tokens) == (11, 190)


def test_the_prefix_that_was_used_longest_ago_is_evicted_first_from_its_end():
    pool = BlockPool(4)
    for keys in ([b"a1", b"a2"], [b"b1", b"b2"]):
        blocks = pool.take([], 2)
        for block, key in zip(blocks, keys, strict=True):
            pool.publish(block, key)
        pool.release(blocks)
    pool.take([], 1)
    assert (len(pool.lookup([b"a1", b"a2"])), len(pool.lookup([b"b1", b"b2"]))) == (1, 2)


def test_a_short_prompt_shares_the_steps_of_a_long_one_and_overtakes_a_waiting_long_one():
    simulation = Simulation(1000, 64)
    for prompt in ([0] * 2000, [1] * 2000):
        simulation.add(prompt, 1)
    simulation.steps(2)
    simulation.add([2] * 40, 20)
    first, second, short = simulation.active
    simulation.steps(6)
    assert (short.num_output_tokens, second.num_computed_tokens) == (5, 0)
    assert first.num_computed_tokens == 8 * 64 - 40 - 4


def test_a_sequence_whose_mask_is_not_ready_holds_up_no_other():
    scheduler, matcher = Scheduler(100, 64, 4), SimpleNamespace(prepare=lambda: False)
    for sequence in (guided := asking([0] * 10, 5, matcher=matcher), plain := asking([1] * 10, 5)):
        scheduler.add(sequence)
    assert [one.end for one in scheduler.schedule()] == [9, 10]
    plain.append(1)
    assert [one.sequence for one in scheduler.schedule()] == [plain]
    plain.append(1)
    matcher.prepare = lambda: True
    assert [(one.sequence, one.is_last) for one in scheduler.schedule()] == [(guided, True), (plain, True)]
