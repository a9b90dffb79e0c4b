"""A caller's limit, the log and the metrics have one count, however a request ends."""

import asyncio
from contextlib import contextmanager

import pytest

from modelyard_serving.apps.hosted import HostedText
from modelyard_serving.errors import QueueFullError
from modelyard_serving.text import backlog
from modelyard_serving.text.output_processor import Delta
from modelyard_serving.text.replies import usage_of
from tests.support.stepped_pod import pod_of, text_pod

CHAT = "/v1/chat/completions"
HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture(scope="module")
def shared_pod(tiny_llama, tmp_path_factory):
    with text_pod(tiny_llama, tmp_path_factory.mktemp("counts")) as pod:
        yield pod


@pytest.fixture
def pod(shared_pod):
    shared_pod.reset()
    return shared_pod


@contextmanager
def counting(pod, prompt, cached, generated):
    """Checks what the limit and the metrics of the caller `a` gain."""
    exported, charged = pod.exported("a"), pod.charged("a")
    yield
    gained = tuple(after - before for after, before in zip(pod.exported("a"), exported, strict=True))
    assert (gained, pod.charged("a") - charged) == ((prompt, cached, generated), prompt + generated)


def test_a_stream_that_is_not_read_is_counted_as_it_is_made_then_paused_and_later_whole(pod):
    # A token with 21 log probabilities takes 3,201 bytes, so 41 of them fill a reply's backlog.
    with counting(pod, 3, 0, 64 * 41):
        client = pod.complete("a", [1, 2, 3], 60, is_reading=False, n=64, logprobs=20)
        assert not pod.step(60)
    other = pod.complete("b", [4], 2)
    pod.step(2)
    assert other.logged == (1, 0, 2)
    client.reading.set()
    pod.step(60)
    assert (client.log["status"], client.logged[2], len(client.records)) == (200, 64 * 60, 64 * 60 + 1)


def test_a_client_that_leaves_a_large_backlog_does_not_have_it_written_out(pod, monkeypatch):
    monkeypatch.setattr(backlog, "YIELD_SECONDS", 0)
    client = pod.complete("a", [1], 60, n=64, logprobs=20)
    client.reading.clear()
    pod.step(30)
    written, tokenizer = [], pod.app.model.tokenizer
    monkeypatch.setattr(tokenizer, "token_bytes", lambda token: written.append(token) or b"x")
    pod.leave(client)
    # Each chunk names 22 tokens.
    assert (client.log["status"], client.logged[2], len(written) <= 3 * 22) == (499, 64 * 30, True)


def test_each_chunks_usage_is_that_of_the_text_so_far_also_behind_a_backlog(pod):
    options = {"include_usage": True, "continuous_usage_stats": True}
    client = pod.post("a", "/v1/completions", prompt=[1], max_tokens=5, stream=True, stream_options=options)
    client.reading.clear()
    pod.step(5)
    client.reading.set()
    pod.settle()
    assert [one["usage"]["completion_tokens"] for one in client.records] == [1, 2, 3, 4, 5, 5]


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize(
    ("steps", "used"),
    [(0, (0, 0, 0)), (1, (1000, 96, 0)), (10, (1000, 96, 7))],
    ids=["waiting", "prefill", "decode"],
)
def test_a_client_that_leaves_is_logged_as_499_with_what_it_is_charged(pod, stream, steps, used):
    pod.complete("a", [7] * 100, 1)
    pod.step()
    with counting(pod, *used):
        client = pod.complete("a", [7] * 1000, 100, stream=stream)
        for _ in range(steps):
            pod.step()
        pod.leave(client)
    assert (client.log["status"], client.logged) == (499, used)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/loglikelihoods", {"messages": HELLO, "continuations": ["yes", ""] * 100}),
        (
            "/last_hidden_states",
            {"parts": ["One", "two"], "continuations_of_each_part": [["ab"] * 70, ["c"]]},
        ),
    ],
)
def test_scoring_is_admitted_for_the_tokens_and_the_places_that_it_uses(pod, path, body):
    before = pod.charged("a")
    client = pod.post("a", path, **body)
    admitted = pod.charged("a") - before
    assert pod.app.model.places.used == len(client.sequences) == 64
    assert not pod.step(20)
    assert admitted == sum(len(one.request.prompt) for one in client.sequences)
    assert (client.log["status"], client.logged[0], pod.charged("a") - before) == (200, admitted, admitted)


def test_replies_count_toward_a_callers_four_fifths_as_they_arrive(pod):
    assert [pod.complete("a", [1], 9, n=n).status for n in (128, 25, 128)] == [200, 200, 429]
    assert pod.complete("b", [1], 9, n=128).status == 200


def test_a_caller_with_no_place_left_is_refused_before_its_prompt_costs_anything(pod, monkeypatch):
    assert [pod.complete("a", [1], 9, n=128).status for _ in range(2)] == [200, 200]
    assert pod.post("a", "/tokenize", prompt="Hi").status == 200
    monkeypatch.delattr(pod.app.model, "prompts")
    refused = pod.post("a", CHAT, messages=HELLO)
    assert (refused.status, refused.log["route"]) == (429, CHAT)


class Provider:
    """Sends its events, and then hangs."""

    events, sent = (), 0

    async def stream(self, hosted, index):
        for event in self.events:
            if isinstance(event, Exception):
                raise event
            self.sent += 1
            yield Delta(index, event) if isinstance(event, str) else event
        await asyncio.Future()


class Hosted(HostedText):
    def __init__(self, spec, metrics):
        super().__init__(spec, metrics)
        self.start()
        self.provider = Provider()


@pytest.fixture
def hosted(tmp_path):
    (key := tmp_path / "key").write_text("key")
    source = {"provider": "anthropic", "model": "m", "apiKeySecretRef": {"name": "key", "key": "key"}}
    with pod_of(Hosted, tmp_path, 600, folder="", hosted=source, key_file=str(key)) as pod:
        yield pod


def test_a_burst_cannot_pass_a_hosted_models_limit_before_the_provider_has_counted_it(hosted):
    long = [{"role": "user", "content": "word " * 400}]
    assert [hosted.post("a", CHAT, messages=long).status for _ in range(4)] == [None, None, 429, 429]
    assert hosted.post("b", CHAT, messages=long).status is None


@pytest.mark.parametrize(
    ("events", "status", "used"),
    [
        ([], 499, (3, 0, 0)),
        (["word" * 50], 499, (3, 0, 50)),
        ([usage_of(10, 1, 3), "word" * 50], 499, (10, 3, 50)),
        ([usage_of(2, 1, 0), "word" * 50, usage_of(2, 30, 0), Delta(0, finish="stop")], 200, (2, 0, 30)),
        ([QueueFullError("Refused")], 429, (0, 0, 0)),
    ],
)
def test_a_hosted_reply_counts_by_the_providers_reports_and_else_by_its_text(hosted, events, status, used):
    hosted.app.provider.events = events
    with counting(hosted, *used):
        client = hosted.post("a", CHAT, messages=HELLO, stream=True)
        hosted.leave()
    assert (client.log["status"], client.logged, hosted.app.account.places.used) == (status, used, 0)


def test_a_hosted_stream_that_is_not_read_holds_the_provider_back(hosted):
    provider = hosted.app.provider
    provider.events = [*["x"] * 2000, usage_of(2, 2000, 0), Delta(0, finish="stop")]
    client = hosted.post("a", CHAT, is_reading=False, messages=HELLO, stream=True)
    assert provider.sent * backlog.DELTA_BYTES <= backlog.MAX_BYTES + 2 * backlog.DELTA_BYTES
    client.reading.set()
    hosted.settle()
    assert "".join(one["choices"][0]["delta"]["content"] for one in client.records) == "x" * 2000


def test_a_hosted_request_gets_a_place_for_all_its_replies_or_for_none(hosted):
    assert [hosted.post("a", CHAT, messages=HELLO, n=n).status for n in (128, 77)] == [None, 429]
    assert hosted.app.account.places.used == 128
