import asyncio
import os
import sys

import pytest

from modelyard.errors import ModelError
from modelyard.resources.settings import Config
from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.child_process import start_child_process
from modelyard_serving.engines.start import engine_starter
from modelyard_serving.errors import NotReadyError
from tests.support.engines import paused_once, sequence


def spec(folder, **config):
    return ServingSpec(model="test", task="text2text", folder=str(folder), config=Config(**config))


def start_engine(spec):
    return engine_starter(spec)()


def test_an_engine_that_dies_fails_its_requests_and_its_health(tiny_llama, monkeypatch):
    engine = start_engine(spec(tiny_llama))
    monkeypatch.setattr("modelyard_serving.engines.builtin.scheduler.Scheduler.schedule", lambda _: 1 / 0)

    async def first_result():
        results = asyncio.Queue()
        engine.submit(sequence([1], 5).request, results.put_nowait)
        return await results.get()

    assert engine.problem() is None
    assert isinstance(asyncio.run(first_result()), NotReadyError)
    assert "ZeroDivisionError" in engine.problem()


def test_the_engines_thread_makes_no_token_of_a_paused_reply_until_it_is_resumed(tiny_llama):
    engine = start_engine(spec(tiny_llama))
    before, after = asyncio.run(paused_once(engine, sequence([1], 500).request))
    assert (len(before) < 250, len(before + after)) == (True, 500)


def test_vllm_that_is_missing_or_cannot_start_is_explained(tiny_llama, monkeypatch):
    monkeypatch.delenv("MODELYARD_VLLM_PYTHON", raising=False)
    with pytest.raises(ModelError, match="names no Python with vLLM"):
        start_engine(spec(tiny_llama, engine="vllm"))
    monkeypatch.setenv("MODELYARD_VLLM_PYTHON", sys.executable)
    with pytest.raises(ModelError, match=r"vLLM ended with code 1.*No module named 'vllm'"):
        start_engine(spec(tiny_llama, engine="vllm"))


def test_a_child_process_and_its_children_end_with_the_parents_pipe():
    with start_child_process(["sh", "-c", "sleep 600 & echo started; wait"], os.environ) as process:
        assert process.stdout.readline() == "started\n"
        process.stdin.close()
        # The output ends only when no process holds it open.
        assert (process.stdout.read(), process.wait()) == ("", -9)
