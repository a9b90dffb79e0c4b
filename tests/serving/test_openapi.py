"""Requests that schemathesis makes of each app's own description. None may get a 500, or no answer."""

import base64
import json
from contextlib import contextmanager

import pytest
import schemathesis
from hypothesis import given
from hypothesis import strategies as st
from schemathesis import GenerationMode

from hack.hub import fetch
from tests.support import providers, tiny_tasks, tiny_vision
from tests.support.machine import SST2
from tests.support.seeded import seeded
from tests.support.server import hosted, in_process
from tests.support.speech import WHISPER, recording

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]

PNG = tiny_vision.encoded(tiny_vision.noise(0, (32, 32)))
PICTURE = tiny_vision.data_url(PNG)
SILENCE = base64.b64encode(recording([0] * 1600)).decode()
HELLO = [{"role": "user", "content": "Hello"}]
# A made-up body seldom gets past the first field that is checked, so some of its fields go into a good one.
GOOD = {
    "/complete": {"messages": HELLO},
    "/v1/chat/completions": {"messages": HELLO},
    "/v1/responses": {"input": HELLO},
    "/v1/messages": {"messages": HELLO, "max_tokens": 8},
    "/v1/messages/count_tokens": {"messages": HELLO},
    "/v1/completions": {"prompt": "Hello"},
    "/loglikelihoods": {"messages": HELLO, "continuations": ["a"]},
    "/last_hidden_states": {"parts": ["a"], "continuations_of_each_part": [["b"]]},
    "/tokenize": {"messages": HELLO},
    "/detokenize": {"tokens": [1]},
    "/generate": {"prompt": "A fox", "size": 32},
    "/v1/images/generations": {"prompt": "A fox", "size": "32x32"},
    "/v1/images/edits": {"prompt": "A fox", "image": PICTURE, "size": "32x32"},
    "/rewrite": {"text": "Hello"},
    "/mesh": {"image": PICTURE},
    "/v1/embeddings": {"input": "Hello"},
    "/classify": {"input": "Hello"},
    "/v1/audio/transcriptions": {"file": SILENCE},
    "/v1/audio/translations": {"file": SILENCE},
    "/v1/rerank": {"query": "Hello", "documents": ["a", "b"]},
    "/v2/rerank": {"query": "Hello", "documents": ["a", "b"]},
}
# Above these, a valid request is an honest minute of work.
AFFORDABLE = {"size": 64, "steps": 4, "n": 3, "best_of": 3, "resolution": 64}


def saved(save, **config):
    @contextmanager
    def start(folder):
        save(folder)
        with in_process(folder, **config) as server:
            yield server

    return start


APPS = {
    "text2text": saved(lambda folder: tiny_vision.save("llava", folder), maxTotalTokens=96),
    "text2image": saved(
        lambda folder: tiny_tasks.save_pipeline("unet", folder), options={"steps": 2, "size": 32}
    ),
    "textRewriter": saved(tiny_tasks.save_rewriter, maxTotalTokens=24),
    "image2mesh": saved(tiny_tasks.save_depth, options={"resolution": 8}),
    "embedding": lambda _: in_process(fetch("sentence-transformers/all-MiniLM-L6-v2")),
    "rerank": lambda _: in_process(fetch("cross-encoder/ms-marco-MiniLM-L6-v2")),
    "classification": lambda _: in_process(fetch(SST2)),
    "speech2text": lambda _: in_process(fetch(WHISPER)),
    "claude": lambda folder: hosted("claude", providers.Anthropic(), folder),
    "gemini": lambda folder: hosted("gemini", providers.Gemini(), folder),
    "gemini-images": lambda folder: hosted(
        "gemini-images", providers.Gemini(reply=[("picture", PNG)]), folder
    ),
}


def affordable(body):
    return {
        name: min(value, AFFORDABLE[name]) if name in AFFORDABLE and isinstance(value, int | float) else value
        for name, value in body.items()
    }


@pytest.mark.model
@pytest.mark.parametrize("app", APPS)
def test_no_request_gets_a_500_or_hangs(app, tmp_path):
    statuses = set()
    with APPS[app](tmp_path) as server:
        schema = schemathesis.openapi.from_dict(server.http.get("/openapi.json").json())
        for operation in (result.ok() for result in schema.get_all_operations()):
            if operation.method.upper() == "GET":
                assert server.status(operation.path) == 200
                continue
            cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

            @seeded(12)
            @given(cases)
            def answers(case):
                made = affordable(case.body) if isinstance(case.body, dict) else {}
                for body in (
                    made,
                    GOOD[case.path] | made,
                    *(GOOD[case.path] | {name: made[name]} for name in made),
                ):
                    answer = server.http.post(case.path, content=json.dumps(body, default=repr), timeout=60)
                    statuses.add(answer.status_code)
                    assert (answer.status_code == 500, '"server_error"' in answer.text) == (False, False), (
                        body,
                        answer.text,
                    )

            answers()
    assert {200, 400} <= statuses
