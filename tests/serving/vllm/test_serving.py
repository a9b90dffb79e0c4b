"""The real vLLM behind our routes, against plain transformers."""

import sys
from contextlib import ExitStack

import httpx2
import pytest
from transformers import AutoModelForImageTextToText

from hack.processes import eventually, free_port, running
from modelyard._internal.launch import Report, ServingSpec
from tests.support import tiny_models, tiny_vision
from tests.support.server import Server
from tests.support.tiny_vision import noise

pytestmark = [pytest.mark.vllm, pytest.mark.timeout(900)]

# vLLM's CPU build runs a pipeline only when it compiles.
COMPILED = {"compile": None}
PROMPTS = [[5, 6, 7, 8] * 10, [9]]
# Two vLLMs may share two cores.
VARIABLES = {"GLOO_SOCKET_IFNAME": "lo", "VLLM_CPU_OMP_THREADS_BIND": "nobind", "OMP_NUM_THREADS": "1"}


@pytest.fixture
def start(tmp_path):
    """Starts a pod's process, and returns it as a Server with its `report`."""

    def start(name, folder, config=None, module="modelyard_serving", variables=None, **fields):
        config = {"engine": "vllm", "compile": False, "dtype": "float32", "maxTotalTokens": 512} | (
            config or {}
        )
        spec = ServingSpec(
            model="m", task="text2text", folder=str(folder), accelerator="cpu", config=config, **fields
        )
        port, log, report = free_port(), tmp_path / f"{name}.log", tmp_path / f"{name}.report"
        flags = [] if variables else ["--host=127.0.0.1", f"--port={port}", "--linger=0"]
        own = {"MODELYARD_SPEC": spec.model_dump_json(), "MODELYARD_REPORT": str(report), **(variables or {})}
        process = stack.enter_context(
            running([sys.executable, "-m", module, *flags], log, **own, **VARIABLES)
        )
        server = Server(
            process, log, httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False)
        )
        server.failure = lambda: Report.model_validate_json(report.read_text()).failure.message
        return server

    with ExitStack() as stack:
        yield start


def ready(server):
    eventually(lambda: server.status("/readyz") == 200, 600)
    return server


def assert_greedy_as_transformers(server, folder):
    decode = tiny_models.tokenizer().decode
    for prompt, expected in zip(PROMPTS, tiny_models.greedy(folder, PROMPTS, 16), strict=True):
        body = {"prompt": prompt, "max_tokens": 16, "temperature": 0, "ignore_eos": True}
        text = server.post("/v1/completions", **body, skip_special_tokens=False)["choices"][0]["text"]
        assert text == decode(prompt + expected)[len(decode(prompt)) :]


def test_two_ranks_answer_as_one_and_end_together(start, tiny_llama):
    def worker(name):
        leader = {"MODELYARD_LEADER": "127.0.0.1"}
        return start(
            name,
            tiny_llama,
            module="modelyard_serving.engines.vllm.worker",
            variables=leader,
            nodes=2,
            config=COMPILED,
        )

    second, first = worker("worker"), start("leader", tiny_llama, nodes=2, config=COMPILED)
    assert_greedy_as_transformers(ready(first), tiny_llama)
    assert "headless" in second.log.read_text()
    assert "enforce_eager=False" in first.log.read_text()
    second.process.kill()
    eventually(lambda: first.status("/healthz") == 503)
    first.process.terminate()
    assert (first.process.wait(), first.failure()) == (1, "The pod of rank 1 has gone.")

    first, second = start("leader-again", tiny_llama, nodes=2, config=COMPILED), worker("worker-again")
    assert_greedy_as_transformers(ready(first), tiny_llama)
    first.process.terminate()
    assert (first.process.wait(), second.process.wait(60)) == (0, 1)


@pytest.mark.parametrize("method", ["ngram", "draft"])
def test_speculation_changes_no_reply(start, tiny_llama, method):
    speculation = {"method": method, **({"modelRef": "small"} if method == "draft" else {})}
    draft = str(tiny_llama) if method == "draft" else None
    server = ready(start("server", tiny_llama, {"speculation": speculation}, draft_folder=draft))
    assert_greedy_as_transformers(server, tiny_llama)
    assert "num_spec_tokens=4" in server.log.read_text()
    assert server.refusal("/v1/completions", prompt="Hi", min_p=0.1)[:2] == (501, "min_p")


def test_replies_to_images_are_those_of_transformers(start, tmp_path, monkeypatch):
    monkeypatch.setitem(tiny_vision.TEXT, "head_dim", 32)
    # vLLM's other families need torchvision, whose build on PyPI does not load beside torch's CPU build.
    processor = tiny_vision.save("idefics3", folder := tmp_path / "model")
    model, server = (
        tiny_models.reference(folder, kind=AutoModelForImageTextToText),
        ready(start("server", folder)),
    )
    assert server.http.get("/info").json()["pictures"] == "continuous"
    for parts in (
        ["Look: ", noise(1), "?"],
        ["Look: ", noise(2), "?"],
        [noise(3), " and ", noise(1)],
        ["None."],
    ):
        prompt, _, logprobs = tiny_vision.expected(model, processor, parts, 6)
        body = {
            "messages": [tiny_vision.message(*parts)],
            "max_tokens": 6,
            "temperature": 0,
            "logprobs": True,
        }
        answer = server.post("/v1/chat/completions", **body)
        assert answer["usage"]["prompt_tokens"] == len(prompt)
        own = [one["logprob"] for one in answer["choices"][0]["logprobs"]["content"]]
        assert own == pytest.approx(logprobs, abs=1e-2)
    scored = server.post(
        "/loglikelihoods", messages=[tiny_vision.message(noise(1))], continuations=["a", "bc"]
    )
    assert all(one < 0 for one in scored["loglikelihoods"])
