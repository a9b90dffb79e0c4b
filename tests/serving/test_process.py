"""The server from start to end, under `modelyard run`."""

import json
import shutil
import signal
import sys

import httpx2
import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer

from hack.processes import eventually, free_port, running
from modelyard_common.launch import SERVER_MODULE, ServingSpec
from tests.support import tiny_models
from tests.support.hub import hub_over
from tests.support.machine import ROOT
from tests.support.server import Server, local_manifest, run

pytestmark = pytest.mark.slow

HELLO = [{"role": "user", "content": "Hello"}]


def test_it_loads_cuts_a_long_prompt_only_if_asked_and_finishes_its_stream_when_told_to_stop(
    tiny_llama, tmp_path
):
    with run(local_manifest(tiny_llama, tmp_path, maxTotalTokens=2000), tmp_path, wait=False) as server:
        eventually(lambda: server.status("/healthz") == 200, 60)
        assert server.status("/readyz") == 503
        assert server.http.post("/complete", json={"messages": HELLO}).status_code == 503
        eventually(lambda: server.status("/readyz") == 200, 60)

        messages = [{"role": "user", "content": "x" * 3000}]
        assert server.refusal("/complete", messages=messages)[:2] == (400, "messages")
        # Over half of the context, so that the reply would get less than it may have.
        whole = server.complete(messages=[{"role": "user", "content": "x" * 1970}], ignore_eos=True)[-1]
        assert (whole["usage"]["total_tokens"], whole["truncated_prompt_tokens"]) == (2000, 0)
        body = {"messages": messages, "truncate": True, "ignore_eos": True, "logit_bias": {40: 100}}
        with server.http.stream("POST", "/complete", json=body) as response:
            lines = response.iter_lines()
            next(lines)
            server.process.send_signal(signal.SIGTERM)
            last = json.loads(list(lines)[-1])
        assert server.process.wait(30) == 0

    whole = tiny_models.tokenizer().apply_chat_template(
        messages, add_generation_prompt=True, return_dict=False
    )
    assert (last["usage"]["prompt_tokens"], last["usage"]["completion_tokens"]) == (1000, 1000)
    assert last["truncated_prompt_tokens"] == len(whole) - 1000


def test_told_to_stop_it_still_takes_requests_until_proxies_have_let_go(tiny_llama, tmp_path):
    spec, port = ServingSpec(model="tiny", task="text2text", folder=str(tiny_llama)), free_port()
    command, log = (
        [sys.executable, "-m", SERVER_MODULE, "--host=127.0.0.1", f"--port={port}"],
        tmp_path / "log",
    )
    with (
        running(command, log, MODELYARD_SPEC=spec.model_dump_json()) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http,
    ):
        server = Server(process, log, http)
        eventually(lambda: server.status("/readyz") == 200, 120)
        process.send_signal(signal.SIGTERM)
        eventually(lambda: server.status("/readyz") == 503)
        answer = http.post("/v1/completions", json={"prompt": "Hi", "max_tokens": 1})
        assert (answer.status_code, answer.headers["connection"], process.wait(30)) == (200, "close", 0)


def test_a_checkpoint_that_lacks_a_weight_is_not_served(tiny_llama, tmp_path):
    folder = shutil.copytree(tiny_llama, tmp_path / "model")
    weights = load_file(folder / "model.safetensors")
    del weights["model.norm.weight"]
    save_file(weights, folder / "model.safetensors")
    report = tmp_path / "report.json"
    with run(local_manifest(folder, tmp_path), tmp_path, wait=False, MODELYARD_REPORT=str(report)) as server:
        assert server.process.wait(120) == 1
    failure = json.loads(report.read_text())["failure"]
    assert (failure["reason"], "model.norm.weight" in failure["message"]) == ("LoadFailed", True)


def test_a_model_with_no_chat_template_says_what_it_can_do(tmp_path):
    folder = tiny_models.save("gpt2", tmp_path / "model", template=None)
    with run(local_manifest(folder, tmp_path), tmp_path) as server:
        response = server.http.post("/v1/chat/completions", json={"messages": HELLO})
        assert (response.status_code, "/v1/completions" in response.json()["error"]["message"]) == (501, True)
        assert server.http.post("/v1/completions", json={"prompt": "Hi"}).status_code == 200
        assert server.http.get("/info").json()["limits"]["total_tokens"] == 1024


@pytest.mark.model
@pytest.mark.long
def test_the_example_answers_as_transformers_does(smollm, tmp_path):
    manifest = tmp_path / "chat.yaml"
    manifest.write_text((ROOT / "examples/chat.yaml").read_text() + "  config: {dtype: float32}\n")
    messages = [{"role": "user", "content": "What is the capital of France?"}]
    with (
        hub_over(ROOT / constants.HF_HUB_CACHE) as hub,
        run(manifest, tmp_path, HF_ENDPOINT=hub.url) as server,
    ):
        reply = server.openai.chat.completions.create(
            model="smollm", messages=messages, temperature=0, max_tokens=60
        )
        info = server.http.get("/info").json()
    assert (info["revision"], info["device"]) == (smollm.name, "cuda" if torch.cuda.is_available() else "cpu")

    tokenizer = AutoTokenizer.from_pretrained(smollm)
    prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=False)
    [tokens] = tiny_models.greedy(smollm, [prompt], reply.usage.completion_tokens)
    assert reply.choices[0].message.content == tokenizer.decode(tokens, skip_special_tokens=True)
    assert "Paris" in reply.choices[0].message.content
