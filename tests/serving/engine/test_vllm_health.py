"""A vLLM that hangs, dies or never starts, and the ranks of a replica. A stand-in speaks vLLM's HTTP."""

import asyncio
import os
import signal
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hack.processes import eventually, free_port
from modelyard.errors import ModelError
from modelyard_common.launch import Report
from modelyard_serving.engines.vllm import health, ranks, relayed
from modelyard_serving.errors import TooSlowError
from tests.support.engines import paused_once, sequence
from tests.support.machine import ROOT
from tests.support.server import in_process, local_manifest, run

STAND_IN = f'exec {sys.executable} {ROOT}/benchmarks/vllm_stand_in.py 50 "$@"'


@pytest.fixture
def as_vllm(tmp_path, monkeypatch):
    """Makes a shell script vLLM's Python. Returns a function that gives its process id."""

    def install(script):
        (python := tmp_path / "python").write_text(f"#!/bin/sh\necho $$ >{tmp_path}/pid\n{script}\n")
        python.chmod(0o755)
        monkeypatch.setenv("MODELYARD_VLLM_PYTHON", str(python))
        return lambda: int((tmp_path / "pid").read_text())

    return install


def test_a_hung_vllm_fails_the_probes_and_its_requests(tiny_llama, as_vllm, monkeypatch):
    monkeypatch.setattr(health, "SILENT_SECONDS", 0.1)
    monkeypatch.setattr(health, "HUNG_SECONDS", 3)
    pid = as_vllm(STAND_IN)
    with in_process(tiny_llama, engine="vllm") as server:
        heard = server.app.model.engine._watchdog.last_heard
        eventually(lambda: server.app.model.engine._watchdog.last_heard > heard + 3.5)
        assert server.status("/healthz") == 200
        os.kill(pid(), signal.SIGSTOP)
        status, _, message = server.refusal("/v1/completions", prompt="Hi")
        assert (status, "vLLM hung" in message) == (503, True)
        assert [server.status(path) for path in ("/healthz", "/readyz")] == [503, 503]
    eventually(lambda: not Path(f"/proc/{pid()}").exists())


WITH_NAN = """
import asyncio, sys
from aiohttp import web
from benchmarks import vllm_stand_in as stand_in

async def generate(self, request, stream=stand_in.Steps.generate):
    if (await request.json()).get("stream"):
        return await stream(self, request)
    return web.json_response({"choices": [{"logprobs": {"content": [{"logprob": int(sys.argv[1])}]}}]})

stand_in.RECORDS = [one.replace(b"-0.123456789012345", b"-9999.0") for one in stand_in.RECORDS]
stand_in.Steps.generate = generate
asyncio.run(stand_in.serve(50, next(one[6:] for one in sys.argv if one.startswith("--uds="))))
"""


@pytest.mark.parametrize(("probes_logprob", "health_status"), [(-1, 200), (-9999, 503)])
def test_nan_is_an_error_and_stops_a_vllm_whose_cache_it_has_spoilt(
    tiny_llama, as_vllm, tmp_path, monkeypatch, probes_logprob, health_status
):
    monkeypatch.setattr(health, "SILENT_SECONDS", 0.1)
    (script := tmp_path / "with_nan.py").write_text(WITH_NAN)
    pid = as_vllm(f'PYTHONPATH={ROOT} exec {sys.executable} {script} {probes_logprob} "$@"')
    with in_process(tiny_llama, engine="vllm") as server:
        status, _, message = server.refusal("/v1/completions", prompt=[5], logprobs=0)
        assert (status, "not a number" in message) == (500, True)
        engine, failed = server.app.model.engine, time.monotonic()
        eventually(lambda: engine.problem() or engine._watchdog.last_heard > failed + 0.5)
        assert server.status("/healthz") == health_status
        if health_status == 200:
            os.kill(pid(), signal.SIGKILL)


def test_a_paused_reply_is_continued_later_or_ends_if_vllm_cannot_continue_it(
    tiny_llama, as_vllm, monkeypatch
):
    async def both(engine):
        requests = (sequence([1], 40, **one).request for one in ({}, {"presence_penalty": 1}))
        return await asyncio.gather(*(paused_once(engine, one) for one in requests))

    monkeypatch.setattr(relayed, "MAX_SCORES_WHILE_PAUSED", 4)
    pid = as_vllm(STAND_IN)
    with in_process(tiny_llama, engine="vllm") as server:
        (before, after), (ended, _) = asyncio.run(both(server.app.model.engine))
        os.kill(pid(), signal.SIGKILL)
    assert (len(before) < 20, len(before + after), after[-1].finish) == (True, 40, "length")
    assert isinstance(ended[-1], TooSlowError)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("exec sleep 600", "not ready within 1 s"),
        ("echo 'vllm: error: unrecognized arguments: --typo'; exit 2", "code 2. vllm: error: unrecognized"),
        ("echo 'ValueError: the cause'; echo 'RuntimeError: a result'; exit 1", "ValueError: the cause"),
        (
            "echo 'ValidationError: 1 validation error for Config'; echo ' Too long'; exit 1",
            "Config: Too long",
        ),
        ("kill -KILL $$", "killed by SIGKILL"),
    ],
)
def test_a_start_that_fails_or_never_ends_says_why(tiny_llama, as_vllm, monkeypatch, script, words):
    monkeypatch.setattr("modelyard_common.sizing.VLLM_START_SECONDS", 1 if "sleep" in script else 60)
    as_vllm(script)
    with pytest.raises(ModelError, match=words), in_process(tiny_llama, engine="vllm"):
        pass


@pytest.mark.slow
def test_why_vllm_died_is_the_termination_message(tiny_llama, as_vllm, tmp_path):
    pid, report = as_vllm(STAND_IN), tmp_path / "report"
    manifest = local_manifest(tiny_llama, tmp_path, engine="vllm")
    with run(manifest, tmp_path, MODELYARD_REPORT=str(report)) as server:
        os.kill(pid(), signal.SIGKILL)
        eventually(lambda: server.status("/healthz") == 503)
        server.process.terminate()
        assert server.process.wait() == 1
    failure = Report.model_validate_json(report.read_text()).failure
    assert (failure.reason, failure.message) == ("Crashed", "vLLM was killed by SIGKILL.")


def test_ranks_start_when_all_are_there_and_each_hears_why_another_ended(monkeypatch):
    monkeypatch.setattr(ranks, "PORT", port := free_port())
    with ThreadPoolExecutor(3) as pool:
        first = pool.submit(ranks.join_leader, 3, "127.0.0.1")
        leader = pool.submit(ranks.gather_workers, 3)
        # Neither a port scan nor a worker that has gone again takes a rank.
        for greeting in (b"GET /\n", b"modelyard worker\n"):
            with eventually(lambda: _connection(port)) as stranger:
                stranger.sendall(greeting)
        assert not leader.done()
        workers = [pool.submit(ranks.join_leader, 3, "127.0.0.1").result(30), first.result(30)]
    assert sorted(one.options()[1:] for one in workers) == [
        [f"--node-rank={rank}", "--master-addr=127.0.0.1", "--headless"] for rank in (1, 2)
    ]
    assert leader.result().options() == ["--nnodes=3", "--node-rank=0", "--master-addr=127.0.0.1"]

    causes, heard = [], threading.Event()
    leader.result().when_another_ends(leader.result().end)
    workers[1].when_another_ends(lambda cause: (causes.append(cause), heard.set()))
    workers[0].end("CUDA out of\nmemory.")
    assert (heard.wait(30), causes) == (True, [f"Rank {workers[0].rank}: CUDA out of memory."])


def _connection(port):
    try:
        return socket.create_connection(("127.0.0.1", port))
    except ConnectionRefusedError:
        return None
