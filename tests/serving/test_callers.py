"""Named callers in the pod: their counts, their limits, their shares and their caches."""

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

from hack.processes import eventually, free_port
from modelyard_common.callers import token_bucket
from modelyard_common.launch import METRICS_PORT_VARIABLE, ReplicaLimits
from modelyard_serving.admission.batch_queue import BatchItem, BatchQueue
from modelyard_serving.admission.callers import Caller, RequestUsage, counting_usage
from modelyard_serving.admission.capacity import Capacity
from modelyard_serving.admission.turns import FairSemaphore
from modelyard_serving.engines.builtin.models.transformers.vision.encoder_cache import CachedEncoder
from modelyard_serving.errors import QueueFullError
from modelyard_serving.text.structured_output.compiler import GrammarCompiler
from tests.support import commands, tiny_vision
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
    manifest, port = callers_manifest(tiny_llama, scratch, names, limits=LIMITS), free_port()
    with run(manifest, scratch, **{METRICS_PORT_VARIABLE: str(port)}) as server:
        server.metrics_url = f"http://127.0.0.1:{port}"
        yield server


def complete(server, caller, prompt=PROMPT, **more):
    body = {"prompt": prompt, "max_tokens": 3, "temperature": 0, "ignore_eos": True, **more}
    return server.http.post("/v1/completions", json=body, headers=bearer(caller))


def counts(server, caller):
    families = text_string_to_metric_families(server.http.get(f"{server.metrics_url}/metrics").text)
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
    whole, streamed, refused = sorted(lines(), key=lambda line: line["status"])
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


def test_the_models_own_port_tells_the_load_and_nothing_of_callers(server):
    assert complete(server, "search", "Hi").is_success
    assert counts(server, "search")["generated_tokens_total"] > 0
    for headers in ({}, bearer("agents")):
        text = server.http.get("/metrics", headers=headers).text
        assert "modelyard_requests_running" in text
        assert [
            word for word in ("search", "caller=", "_tokens_total", "requests_total") if word in text
        ] == []
    assert [server.http.get("/keys", headers=one).status_code for one in ({}, bearer("agents"))] == [401, 404]
    # A Host header does not choose the port.
    assert "search" not in server.http.get("/metrics", headers={"Host": server.metrics_url[7:]}).text


def test_the_metrics_port_does_not_lead_to_the_model(server):
    answer = server.http.post(f"{server.metrics_url}/v1/completions", json={}, headers=bearer("search"))
    assert answer.status_code == 404


def cached(server, caller):
    return complete(server, caller).json()["usage"]["prompt_tokens_details"]["cached_tokens"]


def test_one_caller_finds_nothing_of_another_in_the_prefix_cache(server):
    assert [cached(server, one) for one in ("search", "agents", "agents")] == [0, 0, 48]


def test_callers_can_agree_to_share_the_prefix_cache(tiny_llama, tmp_path):
    with in_process(tiny_llama, fields=with_callers(tmp_path, "a", "b"), share_prefix_cache=True) as server:
        assert [cached(server, one) for one in "ab"] == [0, 48]


@pytest.mark.parametrize(("is_shared", "expected"), [(False, [1, 1, 2]), (True, [1, 1, 1])])
def test_images_and_schemas_are_cached_by_caller_as_prefixes_are(tmp_path, monkeypatch, is_shared, expected):
    def counting(kind, name):
        calls, own = [], getattr(kind, name)
        monkeypatch.setattr(kind, name, lambda *arguments: calls.append(name) or own(*arguments))
        return calls

    def work_after(caller):
        assert server.http.post("/v1/chat/completions", json=body, headers=bearer(caller)).is_success
        return len(encoded), len(compiled)

    tiny_vision.save("llava", folder := tmp_path / "model")
    message = tiny_vision.message("What is it?", tiny_vision.noise(1))
    body = {"messages": [message], "max_tokens": 1, "guided_json": {"type": "object"}}
    with in_process(folder, fields=with_callers(tmp_path, "a", "b"), share_prefix_cache=is_shared) as server:
        encoded, compiled = counting(CachedEncoder, "encode"), counting(GrammarCompiler, "_run_check")
        assert [work_after(caller) for caller in "aab"] == [(count, count) for count in expected]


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
    file.write_text(ReplicaLimits(limits={"concurrency": 2}).model_dump_json())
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
@given(st.integers(1, 10**5), st.lists(st.tuples(st.floats(0, 20), st.integers(1, 5000))))
def test_a_bucket_gives_a_minutes_worth_its_rate_and_one_request_more(limit, arrivals):
    now, taken = [0.0], []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(token_bucket, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
        (bucket := token_bucket.TokenBucket("tokens")).configure(limit)
        for pause, size in arrivals:
            now[0] += pause
            try:
                bucket.check()
            except token_bucket.OverLimitError as error:
                now[0] += error.seconds + 1e-6
                bucket.check()
            bucket.used += size
            taken.append(size)
    assert sum(taken[:-1]) <= limit * (1 + now[0] / 60) + 1e-3


@pytest.mark.parametrize(
    ("asked", "taken"),
    [
        ([("a", 128), ("a", 25), ("a", 128)], [True, True, False]),
        ([("a", 128), ("a", 128), ("a", 1), ("b", 30)], [True, True, False, True]),
        ([("a", 256), ("b", 64), ("b", 51), ("c", 10), ("d", 2), ("e", 1)], [True, False, *[True] * 4]),
        ([("", 320), ("", 1)], [True, False]),
        ([("/flex", 240), ("/flex", 1), ("", 80)], [True, False, True]),
        ([("a/flex", 192), ("a/flex", 1), ("a", 100)], [True, False, True]),
    ],
)
def test_a_named_caller_holds_at_most_four_fifths_of_what_the_others_leave(asked, taken):
    def takes(caller, amount):
        try:
            places.check(caller, amount)
        except QueueFullError:
            return False
        places.add(caller, amount)
        return True

    places = Capacity(320)
    assert [takes(*one) for one in asked] == taken


@contextmanager
def acting_as(name):
    with counting_usage(RequestUsage(Caller(name))):
        yield


def test_callers_take_turns_at_a_semaphore():
    async def work(semaphore, name):
        async with semaphore:
            order.append(name)
            await asyncio.sleep(0)

    async def flood_and_ask():
        semaphore, tasks = FairSemaphore(1), []
        for name in "a" * 20 + "bb":
            with acting_as(name):
                tasks.append(asyncio.create_task(work(semaphore, name)))
        await asyncio.gather(*tasks)

    order = []
    asyncio.run(flood_and_ask())
    assert "".join(order[:6]) == "aababa"


def test_the_batch_queue_gives_callers_turns_too():
    order, gate = [], threading.Event()

    def compute(items, _):
        gate.wait()
        order.extend(items)
        return items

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
