"""Random histories of three callers in one pod, from its HTTP edge down to the real scheduler."""

import itertools
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modelyard_serving.admission.capacity import Capacity
from modelyard_serving.engines.builtin.kv_cache.block_pool import blocks_for
from modelyard_serving.engines.builtin.kv_cache.manager import SlidingWindow
from modelyard_serving.text import backlog
from tests.support.seeded import seeded
from tests.support.stepped_pod import CALLERS, text_pod

LONGEST_PROMPT, LONGEST_REPLY, BUDGET, PLACES = 150, 42, 64, 60
LONGEST_BLOCKS = blocks_for(LONGEST_PROMPT + LONGEST_REPLY)
UNREAD_TOKENS = 8
# A long prefill gets half of what the decodes leave of a step, or more.
PREFILL_STEPS = 2 * LONGEST_PROMPT // BUDGET + 2

SHAPES = st.fixed_dictionaries(
    {
        "blocks": st.just(3 * LONGEST_BLOCKS + 1)
        | st.sampled_from([500, 2 * LONGEST_BLOCKS, LONGEST_BLOCKS]),
        "slots": st.just(16) | st.sampled_from([3, 1]),
        "cached_states": st.sampled_from([0, 0, 1, 4]),
        "window": st.sampled_from([None, None, None, SlidingWindow(17, blocks_for(17 + BUDGET) + 2)]),
    }
)
CALLER = st.sampled_from("aabc")
COMPLETIONS = st.tuples(
    st.just("complete"),
    CALLER,
    # Prompts of the same token share a prefix.
    st.lists(
        st.tuples(st.integers(0, 12), st.sampled_from([LONGEST_PROMPT, 70, 20, 3])), min_size=1, max_size=4
    ),
    st.sampled_from([1, 1, 3, 10]),
    st.sampled_from([LONGEST_REPLY, 6, 1]),
    st.sampled_from([{}, {}, {"logprobs": 2}, {"stop": "ef"}, {"stream": False}]),
)
FLOOD_LENGTHS = st.sampled_from([3, 70])
EVENTS = st.one_of(
    COMPLETIONS,
    COMPLETIONS.map(lambda event: (*event, True)),
    st.tuples(st.just("score"), CALLER, st.sampled_from([5, 100]), st.sampled_from([1, 12])),
    st.tuples(st.just("flood"), CALLER, FLOOD_LENGTHS),
    st.tuples(st.just("leave"), st.just(0)),
    st.tuples(st.sampled_from(["leave", "toggle_reading"]), st.integers(0, 5)),
)
STEPS = st.sampled_from([0, 1, 1, 4, 30])
# One caller arrives while another fills the engine.
OPENING = st.tuples(
    st.tuples(st.tuples(st.just("flood"), st.just("a"), FLOOD_LENGTHS), st.sampled_from([4, 20, 35])),
    st.tuples(COMPLETIONS.map(lambda event: ("complete", "b", *event[2:])), STEPS),
)


@pytest.fixture(scope="module")
def pod(tiny_llama, tmp_path_factory):
    with (
        text_pod(tiny_llama, tmp_path_factory.mktemp("histories")) as pod,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(backlog, "MAX_BYTES", UNREAD_TOKENS * backlog.DELTA_BYTES)
        yield pod


def made(client):
    return sum(one.num_output_tokens for one in client.sequences)


def unread_replies(client):
    if client.path == "/loglikelihoods":
        return len(client.sequences)
    return len(client.sequences) - sum(b'"finish_reason":"' in chunk for chunk in client.chunks)


class History:
    def __init__(self, pod, shape):
        pod.reset(budget=BUDGET, **shape)
        pod.app.model.places = Capacity(PLACES)
        self.pod, self.scheduler, self.clients = pod, pod.core.scheduler, []
        self.has_room_for_each = (
            shape["slots"] >= len(CALLERS) and shape["blocks"] > 3 * LONGEST_BLOCKS and not shape["window"]
        )
        self.before = {caller: (pod.exported(caller), pod.charged(caller)) for caller in CALLERS}
        # For each caller with waiting replies and no running one: for how long, and who has started since.
        self.waited, self.passed_by = Counter(), {caller: Counter() for caller in CALLERS}

    @property
    def open(self):
        return [one for one in self.clients if not one.log]

    def note(self, client, replies):
        others = sum(map(unread_replies, self.open))
        self.clients.append(client)
        if client.status == 429:
            assert not client.sequences
            assert others + replies > PLACES * 4 // 5
        assert self.pod.app.model.places.held[client.caller] <= PLACES * 4 // 5

    def complete(self, caller, prompts, n, max_tokens, fields, is_unread=False):
        prompt = [[token] * length for token, length in prompts]
        client = self.pod.complete(caller, prompt, max_tokens, n=n, **fields)
        self.note(client, len(prompts) * n)
        if is_unread and client.body["stream"]:
            client.reading.clear()

    def flood(self, caller, length):
        """Its replies take all slots, and grow until they fill a small KV cache."""
        self.complete(caller, [(0, length), (1, length)], 10, LONGEST_REPLY, {})

    def score(self, caller, length, count):
        messages = [{"role": "user", "content": "x" * length}]
        continuations = [f"{number}." for number in range(count)]
        self.note(
            self.pod.post(caller, "/loglikelihoods", messages=messages, continuations=continuations), count
        )

    def leave(self, index):
        for client in self.open[::-1][index : index + 1]:
            self.pod.leave(client)

    def toggle_reading(self, index):
        for client in (one for one in self.open[index : index + 1] if one.body.get("stream")):
            client.reading.clear() if client.reading.is_set() else client.reading.set()
            self.pod.settle()

    def step(self):
        before = {*self.scheduler.running, *self.scheduler.paused}
        has_work = self.pod.step()
        self.check_turns(before)
        for client in (one for one in self.open if one.body.get("stream")):
            assert made(client) - len(client.chunks) <= (UNREAD_TOKENS + 3) * len(client.sequences)
        return has_work

    def check_turns(self, before):
        chunks = self.pod.core.chunks
        running = {chunk.sequence.caller for chunk in chunks} | {one.caller for one in self.scheduler.running}
        shut_out = {one.caller for one in self.scheduler.waiting if not one.paused} - running
        # A short prompt may pass while a long one is prefilled.
        in_turn = itertools.takewhile(
            lambda pair: pair[0] is None or pair[0].is_last, zip([None, *chunks], chunks, strict=False)
        )
        started = Counter(chunk.sequence.caller for _, chunk in in_turn if chunk.sequence not in before)
        for caller in CALLERS:
            is_shut_out = caller in shut_out
            self.waited[caller] = self.waited[caller] + 1 if is_shut_out else 0
            self.passed_by[caller] = self.passed_by[caller] + started if is_shut_out else Counter()
            assert max(self.passed_by[caller].values(), default=0) <= 1
            assert self.waited[caller] <= 2 * PREFILL_STEPS or not self.has_room_for_each

    def drain(self):
        """First only those that are read, so that none of them depends on one that is not."""
        most = sum(len(one.sequences) for one in self.clients) * (LONGEST_REPLY + PREFILL_STEPS) + 2
        for _ in range(2):
            assert not all(self.step() for _ in range(most))
            assert not any(one.reading.is_set() for one in self.open)
            for client in self.open:
                client.reading.set()
            self.pod.settle()
        assert self.open == []

    def check_nothing_is_held(self):
        scheduler, cache = self.scheduler, self.scheduler.kv_cache
        assert scheduler.running + scheduler.paused + scheduler.waiting == []
        assert all(pool.available == pool.size for pool in (cache.pool, cache.window_pool))
        assert self.pod.app.model.places.used == 0
        assert self.pod.app.metrics.get_sample_value("modelyard_requests_open") == 0

    def check_counts(self):
        for client in self.clients:
            prompts = client.sequences[:: client.body.get("n", 1)]
            read = [one for one in prompts if one.started_at]
            used = (
                sum(len(one.request.prompt) for one in read),
                sum(one.cached_tokens for one in read),
                made(client),
            )
            assert client.logged == used
            assert client.log["status"] == (499 if client.has_left else client.status)
            if client.log["status"] == 200 and client.path == "/v1/completions":
                self.check_answer(client)
        for caller, (exported, charged) in self.before.items():
            own = [one.logged for one in self.clients if one.caller == caller]
            assert self.pod.exported(caller) == tuple(map(sum, zip(exported, *own, strict=True)))
            assert self.pod.charged(caller) - charged == sum(prompt + reply for prompt, _, reply in own)

    def check_answer(self, client):
        records, texts = client.records, [""] * len(client.sequences)
        usage = records[-1]["usage"]
        cached = usage["prompt_tokens_details"]["cached_tokens"]
        assert (usage["prompt_tokens"], cached, usage["completion_tokens"]) == client.logged
        for choice in (one for record in records for one in record["choices"]):
            texts[choice["index"]] += choice["text"]
        recited = ("abcdefghijklmnopqrstuvwxyz" * 2)[: client.body["max_tokens"]]
        assert set(texts) == {recited.partition(client.body.get("stop", "!"))[0]}


@seeded(70)
@given(SHAPES, OPENING | st.just(()), st.lists(st.tuples(EVENTS, STEPS), min_size=6, max_size=14))
def test_no_caller_takes_anothers_share_nothing_starves_or_leaks_and_all_counts_agree(
    pod, shape, opening, events
):
    history = History(pod, shape)
    for (name, *arguments), steps in (*opening, *events):
        getattr(history, name)(*arguments)
        for _ in range(steps):
            history.step()
    history.drain()
    history.check_nothing_is_held()
    history.check_counts()
