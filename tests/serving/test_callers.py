"""Named callers in the pod: their counts, their limits, their turns and their prefix caches."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx2
import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from hack.processes import eventually
from modelyard._internal.launch import ReplicaLimits
from modelyard.wire.sampling import Sampling
from modelyard_serving.engines.builtin.scheduler import Scheduler
from modelyard_serving.engines.fair_queue import FairQueue
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence
from modelyard_serving.errors import QueueFullError, RateLimitError
from modelyard_serving.server import token_bucket
from modelyard_serving.server.batch_queue import BatchItem, BatchQueue
from modelyard_serving.server.callers import Caller, counting_usage
from tests.support import commands
from tests.support.callers import bearer, callers_manifest, with_callers
from tests.support.seeded import seeded
from tests.support.server import in_process, run
from tests.support.toy_pod import ADDRESSES, toy_pod

LIMITS = {"callers": {"few": {"requestsPerMinute": 2}, "small": {"tokensPerMinute": 60}}}
PROMPT = "A prompt that must stay private, and fills several blocks."


@pytest.fixture(scope="module")
def server(tiny_llama, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("callers")
    names = ["search", "agents", "counted", "few", "small"]
    with run(callers_manifest(tiny_llama, scratch, names, limits=LIMITS), scratch) as server:
        yield server


def complete(server, caller, prompt=PROMPT, **more):
    body = {"prompt": prompt, "max_tokens": 3, "temperature": 0, "ignore_eos": True, **more}
    return server.http.post("/v1/completions", json=body, headers=bearer(caller))


def counts(server, caller):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    samples = (one for family in families for one in family.samples if one.labels.get("caller") == caller)
    return {one.name.removeprefix("modelyard_"): one.value for one in samples if one.name.endswith("_total")}


def test_each_request_is_counted_and_logged_for_its_caller_with_no_key_or_prompt(server):
    usage = complete(server, "counted").json()["usage"]
    assert complete(server, "counted", stream=True).is_success
    assert complete(server, "nobody").status_code == 401

    def lines():
        found = [json.loads(one) for one in server.log.read_text().splitlines() if one.startswith("{")]
        return [one for one in found if one["caller"] in ("counted", None)]

    eventually(lambda: len(lines()) == 3)
    whole, streamed, refused = lines()
    assert counts(server, "counted") == {
        "requests_total": 2,
        "prompt_tokens_total": 2 * usage["prompt_tokens"],
        "cached_prompt_tokens_total": 48,
        "generated_tokens_total": 6,
    }
    for line in (whole, streamed):
        assert (line["prompt_tokens"], line["completion_tokens"]) == (usage["prompt_tokens"], 3)
        assert 0 < line["first_token_seconds"] <= line["seconds"]
    assert (streamed["cached_tokens"], refused["status"]) == (48, 401)
    assert not any(secret in server.log.read_text() for secret in ("key-of", "private"))


def cached(server, caller):
    return complete(server, caller).json()["usage"]["prompt_tokens_details"]["cached_tokens"]


def test_one_caller_finds_nothing_of_another_in_the_prefix_cache(server):
    assert [cached(server, one) for one in ("search", "agents", "agents")] == [0, 0, 48]


def test_callers_can_agree_to_share_the_prefix_cache(tiny_llama, tmp_path):
    with in_process(tiny_llama, fields=with_callers(tmp_path, "a", "b"), share_prefix_cache=True) as server:
        assert [cached(server, one) for one in "ab"] == [0, 48]


def test_beyond_its_requests_a_caller_gets_openais_429_and_nobody_else_does(server):
    answers = [complete(server, "few") for _ in range(2)]
    assert [one.headers["x-ratelimit-remaining-requests"] for one in answers] == ["1", "0"]
    with pytest.raises(openai.RateLimitError, match="2 requests a minute") as refused:
        server.openai.with_options(api_key="key-of-few").responses.create(model="m", input="Hi")
    headers = refused.value.response.headers
    assert (refused.value.code, headers["x-ratelimit-limit-requests"]) == ("rate_limit_exceeded", "2")
    assert 0 < int(headers["retry-after"]) <= 30
    assert "x-ratelimit-limit-requests" not in complete(server, "search", "Hi").raise_for_status().headers


def test_a_burst_of_long_prompts_cannot_pass_the_limit_of_tokens_together(server):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: complete(server, "small", PROMPT * 2), range(8)))
    assert sorted(one.status_code for one in answers) == [200] + [429] * 7
    assert {one.headers["x-ratelimit-remaining-tokens"] for one in answers} == {"0"}


def test_run_refuses_a_limit_for_a_caller_that_the_secret_lacks(tiny_llama, tmp_path):
    manifest = callers_manifest(tiny_llama, tmp_path, ["few"], limits=LIMITS)
    done = commands.modelyard("run", "-f", manifest, "--port", 0)
    assert (done.exit_code, "limits.callers names small" in done.output) == (1, True)


def test_callers_and_limits_follow_their_files_and_a_stream_holds_its_place(tmp_path):
    def status(caller):
        return http.post("/v1/a", json={}, headers=bearer(caller)).status_code

    fields, file = with_callers(tmp_path, "first"), tmp_path / "limits.json"
    file.write_text(ReplicaLimits(limits={"concurrency": 3}, replicas=2).model_dump_json())
    with (
        toy_pod(address := next(ADDRESSES), limits_file=str(file), **fields),
        httpx2.Client(base_url=f"http://{address}:8000", trust_env=False) as http,
        ExitStack() as streams,
    ):
        for _ in range(2):
            stream = http.stream("POST", "/v1/a", json={"stream": True}, headers=bearer("first"))
            assert streams.enter_context(stream).is_success
        assert (status("first"), status("second")) == (429, 401)
        with_callers(tmp_path, "second")
        eventually(lambda: status("second") == 200)
        file.write_text(ReplicaLimits(limits={"concurrency": 3}).model_dump_json())
        eventually(lambda: status("first") == 200)


@seeded(50)
@given(st.integers(1, 10**5), st.integers(1, 4), st.lists(st.tuples(st.floats(0, 20), st.integers(1, 5000))))
def test_a_bucket_gives_a_minutes_worth_its_rate_and_one_request_more(limit, replicas, arrivals):
    now, taken = [0.0], []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(token_bucket, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
        (bucket := token_bucket.TokenBucket()).configure(limit, replicas)
        for pause, size in arrivals:
            now[0] += pause
            try:
                bucket.check("tokens")
            except RateLimitError as error:
                now[0] += int(error.headers["Retry-After"]) + 1e-6
                bucket.check("tokens")
            bucket.take(size)
            taken.append(size)
    assert sum(taken[:-1]) <= limit / replicas * (1 + now[0] / 60) + 1e-3


class OneAtATime:
    """The real scheduler, with room for one sequence."""

    max_num_seqs = 1

    def __init__(self):
        self.scheduler, self.listeners = Scheduler(64, 64, 1), {}

    def request_counts(self):
        return 0, len(self.listeners)

    def submit(self, request, listener):
        self.scheduler.add(sequence := Sequence(request))
        self.listeners[sequence] = listener
        return lambda: None

    def finish_one(self):
        [chunk] = self.scheduler.schedule()
        self.scheduler.remove(chunk.sequence)
        self.listeners.pop(chunk.sequence)(chunk.sequence.append(0))


def fair_queue():
    engine, served = OneAtATime(), []
    queue = FairQueue(engine, shares_prefix_cache=False)

    def ask(name, count):
        for _ in range(count):
            queue.check_room(caller := Caller(name), 1)
            queue.submit(
                caller, EngineRequest([1], 1, Sampling(), frozenset()), lambda _: served.append(name)
            )

    def finish(count):
        served.clear()
        for _ in range(count):
            engine.finish_one()
        return "".join(served)

    return ask, finish


def test_callers_take_turns_however_many_requests_one_has_queued():
    ask, finish = fair_queue()
    ask("a", 100)
    assert finish(20) == "a" * 20
    ask("b", 3)
    assert finish(7) == "bababaa"


def test_callers_that_send_one_request_at_a_time_cannot_starve_one_with_many():
    ask, finish = fair_queue()
    for name, count in {"a": 100, "b": 1, "c": 1}.items():
        ask(name, count)
    order = ""
    for _ in range(30):
        ask(name := finish(1), 1)
        order += name
    assert [order.count(one) for one in "abc"] == [10] * 3


def test_a_caller_that_floods_the_queue_leaves_room_for_another():
    ask, _ = fair_queue()
    with pytest.raises(QueueFullError):
        ask("flood", 1000)
    ask("other", 30)


def test_the_batch_queue_gives_callers_turns_too():

    order, gate = [], threading.Event()

    def compute(items, _):
        gate.wait()
        order.extend(items)
        return items

    @contextmanager
    def acting_as(name):
        with counting_usage() as usage:
            usage.caller = Caller(name)
            yield

    async def flood_and_ask():
        queue, tasks = BatchQueue(compute, 100), []
        for name in "a" * 20 + "bb":
            with acting_as(name):
                tasks.append(asyncio.create_task(queue.run([BatchItem(name)])))
        await asyncio.sleep(0.05)
        gate.set()
        await asyncio.gather(*tasks)

    asyncio.run(flood_and_ask())
    assert "".join(order[:5]) == "ababa"
