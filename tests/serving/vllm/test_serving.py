"""The real vLLM behind our routes, against plain transformers."""

import asyncio
import json
import os
import re
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForImageTextToText

from hack.processes import eventually, free_port, running
from modelyard_common.launch import Report, ServingSpec
from modelyard_serving.engines.start import engine_starter
from tests.support import tiny_models, tiny_vision
from tests.support.callers import bearer, with_callers
from tests.support.engines import paused_once, sequence
from tests.support.resuming import kept_stream, resuming, send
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


def test_named_callers_share_no_prefix_cache_and_one_goes_ahead_of_anothers_queue(
    start, tiny_llama, tmp_path
):
    def ask(caller, tokens=1):
        body = {"prompt": [7] * 300, "max_tokens": tokens, "ignore_eos": True}
        usage = server.http.post("/v1/completions", json=body, headers=bearer(caller)).json()["usage"]
        ended.append(caller)
        return usage["prompt_tokens_details"]["cached_tokens"]

    config, ended = {"vllmArgs": ["--max-num-seqs=1"]}, []
    ready(server := start("callers", tiny_llama, config, **with_callers(tmp_path, "a", "b")))
    assert [bool(ask(caller)) for caller in "abb"] == [False, False, True]
    with ThreadPoolExecutor(20) as pool:
        for _ in range(20):
            pool.submit(ask, "a", 150)
        eventually(lambda: server.metric("requests_waiting") >= 15)
        ended.clear()
        ask("b")
    assert ended.index("b") <= 3


def test_a_reply_that_was_paused_is_that_of_transformers(tiny_llama, monkeypatch):
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    config = {"engine": "vllm", "compile": False, "dtype": "float32", "maxTotalTokens": 512}
    spec = ServingSpec(model="m", task="text2text", folder=str(tiny_llama), accelerator="cpu", config=config)
    engine = engine_starter(spec)()
    try:
        before, after = asyncio.run(paused_once(engine, sequence(PROMPTS[0], 100).request, seconds=5))
    finally:
        engine._process.stop("The test is over.")
    assert len(before) < 50
    assert [[one.token for one in before + after]] == tiny_models.greedy(tiny_llama, PROMPTS[:1], 100)


def ready(server):
    eventually(lambda: server.status("/readyz") == 200, 600)
    return server


def assert_greedy_as_transformers(server, folder):
    decode = tiny_models.tokenizer().decode
    for prompt, expected in zip(PROMPTS, tiny_models.greedy(folder, PROMPTS, 16), strict=True):
        body = {"prompt": prompt, "max_tokens": 16, "temperature": 0, "ignore_eos": True}
        text = server.post("/v1/completions", **body, skip_special_tokens=False)["choices"][0]["text"]
        assert text == decode(prompt + expected)[len(decode(prompt)) :]


def test_vllm_fits_the_context_to_its_cache(start, tiny_llama):
    server = ready(
        start("fitting", tiny_llama, {"cacheTokens": 2048, "maxTotalTokens": 16}, fits_context=True)
    )
    found = server.http.get("/info").json()["limits"]["total_tokens"]
    assert 2048 <= found == server.metric("max_total_tokens") < 40_000
    assert server.post("/v1/completions", prompt=[5] * (found - 2), max_tokens=2)["choices"]
    assert server.refusal("/v1/completions", prompt=[5] * found)[0] == 400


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


def test_a_prediction_head_changes_no_reply(start, tmp_path):
    folder = tiny_models.save(
        "glm4_moe", tmp_path / "model", head_dim=32, num_nextn_predict_layers=1, first_k_dense_replace=1
    )
    # GLM's head is one more layer, with its own embeddings and norms. transformers ignores it.
    weights, size = load_file(file := folder / "model.safetensors"), tiny_models.SHAPE["hidden_size"]
    head = {
        name.removeprefix("model.layers.1."): one for name, one in weights.items() if ".layers.1." in name
    }
    head |= {f"{name}.weight": torch.ones(size) for name in ("enorm", "hnorm", "shared_head.norm")}
    head["embed_tokens.weight"], head["shared_head.head.weight"] = (
        weights["model.embed_tokens.weight"],
        weights["lm_head.weight"],
    )
    head["eh_proj.weight"] = torch.eye(size, 2 * size)
    save_file(
        weights | {f"model.layers.2.{name}": one.clone() for name, one in head.items()},
        file,
        {"format": "pt"},
    )
    server = ready(start("server", folder, {"speculation": {"method": "mtp"}}))
    assert_greedy_as_transformers(server, folder)
    assert "method='mtp'" in server.log.read_text()


def test_replies_to_images_are_those_of_transformers(start, tmp_path, monkeypatch):
    monkeypatch.setitem(tiny_vision.TEXT, "head_dim", 32)
    # vLLM's other families need torchvision, whose build on PyPI does not load beside torch's CPU build.
    processor = tiny_vision.save("idefics3", folder := tmp_path / "model")
    model, server = (
        tiny_models.reference(folder, kind=AutoModelForImageTextToText),
        ready(start("server", folder, **with_callers(tmp_path, "a"))),
    )
    # A named caller's images are cached under ids of ours.
    server.http.headers.update(bearer("a"))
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


def as_int8(values, most=127):
    scale = values.abs().amax(-1, keepdim=True) / most
    return (values / scale).round().to(torch.int8), scale


def test_a_quantized_checkpoint_scores_as_transformers_with_the_same_rounding(start, tiny_llama, tmp_path):
    folder = shutil.copytree(tiny_llama, tmp_path / "int8")
    tensors, model = load_file(folder / "model.safetensors"), tiny_models.reference(tiny_llama)
    for name, layer in model.named_modules():
        if name.endswith("_proj"):
            # With all eight bits, AVX2's sums of products would saturate.
            weight, scale = as_int8(layer.weight.data, 63)
            tensors |= {f"{name}.weight": weight, f"{name}.weight_scale": scale}
            layer.weight.data = weight * scale
            layer.register_forward_pre_hook(lambda _, inputs: torch.mul(*as_int8(inputs[0])))
    save_file(tensors, folder / "model.safetensors")
    int8 = {"num_bits": 8, "type": "int", "symmetric": True}
    group = {
        "targets": ["Linear"],
        "weights": int8 | {"strategy": "channel"},
        "input_activations": int8 | {"strategy": "token", "dynamic": True},
    }
    config = json.loads((folder / "config.json").read_text())
    config["quantization_config"] = {
        "quant_method": "compressed-tensors",
        "format": "int-quantized",
        "config_groups": {"all": group},
        "ignore": ["lm_head"],
    }
    (folder / "config.json").write_text(json.dumps(config))

    prompt, server = list(range(5, 45)), ready(start("server", folder))
    answer = server.post("/v1/completions", prompt=prompt, max_tokens=0, echo=True, logprobs=0)
    own = answer["choices"][0]["logprobs"]["token_logprobs"][1:]
    assert own == pytest.approx(tiny_models.logprobs(model, prompt)[1], abs=0.05)


def test_nan_is_an_error_and_fails_the_probe_once_it_has_spoilt_the_cache(start, tiny_llama):
    ready(server := start("nan", tiny_llama))
    [scored] = server.post("/v1/completions", prompt="Hi", max_tokens=1, logprobs=20)["choices"]
    assert len(scored["logprobs"]["top_logprobs"][0]) >= 20
    status, _, message = server.refusal("/v1/completions", prompt=[5, 6, 7, tiny_models.BROKEN], logprobs=0)
    assert (status, "not a number" in message) == (500, True)
    eventually(lambda: server.status("/healthz") == 503)
    server.process.terminate()
    assert (server.process.wait(), "NaN in vLLM's KV cache" in server.failure()) == (1, True)


def test_a_hung_engine_core_fails_the_probe_with_its_cause(start, tiny_llama):
    server = ready(start("server", tiny_llama))
    [core] = {int(pid) for pid in re.findall(r"EngineCore\S* pid=(\d+)", server.log.read_text())}
    os.kill(core, signal.SIGSTOP)
    eventually(lambda: server.status("/healthz") == 503, 90)
    server.process.terminate()
    assert (server.process.wait(), server.failure()) == (1, "vLLM hung: it gave no token for 60 s.")


def test_a_dead_engine_core_leaves_a_stream_to_another_pod_and_refuses_the_next(start, tiny_llama):
    server, path = ready(start("server", tiny_llama)), "/v1/completions"
    [core] = {int(pid) for pid in re.findall(r"EngineCore\S* pid=(\d+)", server.log.read_text())}
    kept = kept_stream(path, {"prompt": "Hi", "max_tokens": 200, "ignore_eos": True, "stream": True})
    with server.http.stream("POST", path, **resuming(kept)) as response:
        kept.records(next(chunks := response.iter_bytes()))
        os.kill(core, signal.SIGKILL)
        with pytest.raises(httpx2.RemoteProtocolError):
            list(chunks)
    assert (kept.position.journal_bytes > 0, send(server, path, kept).status_code) == (True, 503)
