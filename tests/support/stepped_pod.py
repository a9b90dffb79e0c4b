"""A whole pod in one thread, with no socket and no tensor. Its engine steps when the test says so."""

import asyncio
import json
import logging
from contextlib import contextmanager
from contextvars import ContextVar
from types import SimpleNamespace

import pytest
from prometheus_client import CollectorRegistry

from modelyard_common.callers import token_bucket
from modelyard_common.launch import ReplicaLimits, ServingSpec
from modelyard_serving.admission.callers import TOKEN_METRICS
from modelyard_serving.apps.text2text import Text2Text
from modelyard_serving.engines.builtin.attention.grouping import slot
from modelyard_serving.engines.builtin.engine import BuiltinEngine
from modelyard_serving.engines.builtin.kv_cache.states import segments_of
from modelyard_serving.engines.builtin.load import LoadedModel
from modelyard_serving.engines.builtin.scheduler import Scheduler
from modelyard_serving.engines.interface import EngineOutput, TokenScore
from modelyard_serving.server.api import Lifecycle, create_api
from modelyard_serving.server.request_metrics import ACCESS_LOG
from modelyard_serving.text.generation_config import TextOptions
from modelyard_serving.text.model import TextModel
from tests.support.callers import with_callers
from tests.support.tiny_models import VOCABULARY

CALLERS = "abc"
# The tiny tokenizer's tokens for the letters a to z.
LETTERS = range(64, 90)
CLIENT = ContextVar("client")


class InlineLoop(asyncio.SelectorEventLoop):
    """Runs what is meant for a thread at once, so that a test is the same each time."""

    def run_in_executor(self, executor, function, *arguments):
        async def run():
            return function(*arguments)

        return self.create_task(run())

    def settle(self):
        while self._ready:
            self.stop()
            self.run_forever()


class Client:
    """One request. Its connection takes nothing while `reading` is clear."""

    def __init__(self, caller, path, body):
        self.caller, self.path, self.body = caller, path, body
        self.status, self.headers, self.chunks, self.log = None, {}, [], None
        self.reading, self._gone = asyncio.Event(), asyncio.Event()
        # What the engine was given for it.
        self.sequences = []

    async def run(self, api):
        unsent = [{"type": "http.request", "body": json.dumps(self.body).encode()}]

        async def receive():
            if unsent:
                return unsent.pop()
            await self._gone.wait()
            return {"type": "http.disconnect"}

        async def send(message):
            if message["type"] == "http.response.start":
                self.status, self.headers = message["status"], dict(message["headers"])
                return
            await self.reading.wait()
            self.chunks += [message["body"]] if message["body"] and not self.has_left else []

        CLIENT.set(self)
        headers = [(b"x-api-key", f"key-of-{self.caller}".encode())]
        scope = {"type": "http", "method": "POST", "path": self.path, "query_string": b"", "headers": headers}
        await api(scope, receive, send)

    @property
    def has_left(self):
        return self._gone.is_set()

    def leave(self):
        self._gone.set()
        self.reading.set()

    @property
    def records(self):
        return [json.loads(one.removeprefix(b"data: ")) for one in self.chunks if b"[DONE]" not in one]

    @property
    def logged(self):
        return tuple(self.log[f"{kind}_tokens"] for kind in ("prompt", "cached", "completion"))


class _ToClients(logging.Handler):
    def emit(self, record):
        CLIENT.get().log = json.loads(record.getMessage())


class Pod:
    def __init__(self, app, loop):
        self.app, self._loop, self._tasks = app, loop, {}
        self._api = create_api(app, Lifecycle(loaded=True))

    def settle(self):
        self._loop.settle()
        for task in [one for one in self._tasks if one.done()]:
            del self._tasks[task]
            task.result()

    def post(self, caller, path, is_reading=True, **body):
        client = Client(caller, path, body)
        if is_reading:
            client.reading.set()
        self._tasks[self._loop.create_task(client.run(self._api))] = client
        self.settle()
        return client

    def leave(self, *clients):
        for client in clients or self._tasks.values():
            client.leave()
        self.settle()

    def exported(self, caller):
        """Its prompt, cached and generated tokens."""
        labels = {"caller": caller, "adapter": "", "model_route": ""}
        values = (self.app.metrics.get_sample_value(f"{one}_total", labels) for one in TOKEN_METRICS)
        return tuple(int(value or 0) for value in values)

    def charged(self, caller):
        """What is gone from its limit, as the answer to a request with no tokens says."""
        headers = self.post(caller, "/nowhere").headers
        return int(headers[b"x-ratelimit-limit-tokens"]) - int(headers[b"x-ratelimit-remaining-tokens"])


@contextmanager
def pod_of(make_app, scratch, tokens_per_minute=600_000_000, kind=Pod, **fields):
    """Its callers are a, b and c. The limits' clock stands still."""
    limits = scratch / "limits.json"
    limits.write_text(ReplicaLimits(limits={"tokensPerMinute": tokens_per_minute}).model_dump_json())
    fields |= with_callers(scratch, *CALLERS) | {"limits_file": str(limits)}
    app = make_app(ServingSpec(model="m", task="text2text", **fields), CollectorRegistry())
    loop, handler, level = InlineLoop(), _ToClients(), ACCESS_LOG.level
    ACCESS_LOG.addHandler(handler)
    ACCESS_LOG.setLevel(logging.INFO)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(token_bucket, "time", SimpleNamespace(monotonic=lambda: 0))
        patch.setattr(ACCESS_LOG, "propagate", False)
        pod = kind(app, loop)
        try:
            yield pod
        finally:
            pod.leave()
            loop.close()
            ACCESS_LOG.removeHandler(handler)
            ACCESS_LOG.setLevel(level)


class RecitingCore:
    """The real scheduler around a model that recites the alphabet, and checks what is in the KV cache."""

    def __init__(self, blocks=4096, budget=256, slots=64, **options):
        self.scheduler, self.max_num_seqs = Scheduler(blocks, budget, slots, **options), slots
        self.add, self.remove = self.scheduler.add, self.scheduler.remove
        self.chunks, self._cache, self._states = [], {}, {0: []}

    @property
    def running(self):
        return len(self.scheduler.running) + len(self.scheduler.paused)

    def describe(self):
        return {}

    def _outputs(self, chunk):
        sequence = chunk.sequence
        others = [(LETTERS[0], -2.0)] * (sequence.request.top_logprobs or 0)
        if chunk.is_last and sequence.request.max_new_tokens:
            token = LETTERS[sequence.num_output_tokens % len(LETTERS)]
            yield sequence, sequence.append(token, TokenScore(token, -1.0, others) if others else None)
        elif chunk.is_last:
            yield sequence, EngineOutput(None, "length", sequence.cached_tokens)

    def _run_states(self, chunks):
        """A state is the list of the tokens that it has read."""
        assert len({one.state_slot for one in self.scheduler.running + self.scheduler.paused}) == self.running
        tokens = [(chunk.sequence.caller, token) for chunk in chunks for token in chunk.tokens]
        for row, rows, source, destination in segments_of(chunks):
            self._states[destination] = self._states[source] + tokens[row : row + rows]
        for chunk, own in ((one, one.sequence) for one in chunks):
            assert self._states[own.state_slot] == [(own.caller, one) for one in own.tokens[: chunk.end]]

    def step(self):
        before = set(self.scheduler.running)
        self.chunks = chunks = self.scheduler.schedule()
        for chunk in chunks:
            for at in range(chunk.start, chunk.end):
                self._cache[slot(chunk, at)] = chunk.sequence.caller, at, chunk.sequence.tokens[at]
        self._cache |= {own: self._cache[source] for chunk in chunks for source, own in chunk.copies}
        for chunk in (one for one in chunks if one.sequence not in before):
            own = [(chunk.sequence.caller, *pair) for pair in enumerate(chunk.sequence.tokens[: chunk.end])]
            assert [self._cache.get(slot(chunk, at)) for at in range(chunk.end)] == own
        if self.scheduler.kv_cache.states:
            self._run_states(chunks)
        return [output for chunk in chunks for output in self._outputs(chunk)]


class _SteppedEngine(BuiltinEngine):
    def _step_forever(self, core):
        """Its thread ends here."""

    def submit(self, request, listener):
        handle = super().submit(request, listener)
        CLIENT.get().sequences.append(handle.sequence)
        return handle


class TextPod(Pod):
    def __init__(self, app, loop):
        self.core = RecitingCore()
        loaded = LoadedModel(self.core, 4096, VOCABULARY, frozenset(), {}, None, None)
        app.model = TextModel(app.spec, lambda: _SteppedEngine(lambda: loaded), app.metrics, TextOptions())
        super().__init__(app, loop)

    def reset(self, **shape):
        """Ends all requests, and gives the engine a new scheduler."""
        self.leave()
        self.step()
        self.core.__init__(**shape)

    def complete(self, caller, prompt, max_tokens, **more):
        body = {"prompt": prompt, "max_tokens": max_tokens, "stream": True} | more
        options = {"stream_options": {"include_usage": True}} if body["stream"] else {}
        return self.post(caller, "/v1/completions", **body, **options)

    def step(self, count=1):
        """Returns whether the engine had work for the last one."""
        engine = self.app.model.engine
        for _ in range(count):
            self.core.chunks = []
            engine._read_inbox(self.core, waits=False)
            if has_work := engine._has_work():
                engine._step(self.core)
            self.settle()
        return has_work


def text_pod(folder, scratch, **options):
    return pod_of(Text2Text, scratch, kind=TextPod, folder=str(folder), **options)
