"""Every task, and every way of running one, in the real serving image."""

import base64
import json
import re
import subprocess
import sys
import time
from functools import partial

import pytest

from hack.hub import fetch
from hack.processes import eventually
from tests.support import tiny_models, tiny_tasks
from tests.support.machine import ROOT, SMOLLM
from tests.support.project import resource
from tests.support.sandbox import SANDBOX, ask, gemini_stand_in, inside, kubectl, request, url_of
from tests.support.speech import recording, spoken
from tests.support.tiny_vision import encoded, noise

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(1200)]

IMAGE = base64.b64encode(encoded(noise(0))).decode()


@pytest.fixture
def deploy(sandbox):
    """Applies an example with some fields changed, and gives a function that waits for its URL."""

    def deploy(example, **fields):
        text, name = (ROOT / f"examples/{example}.yaml").read_text(), example.rpartition("/")[2]
        for field, value in fields.items():
            text = re.sub(rf"\b{field}: [^}}\n]+", f"{field}: {value}", text)
        if "repo" not in fields and (repo := re.search(r"repo: (\S+)}", text)):
            fetch(repo[1])
        kubectl("apply", "-f", "-", stdin=text)
        return lambda: (
            kubectl("wait", "--for=condition=Ready", f"modeldeployment/{name}", "--timeout=400s")
            and url_of(name)
        )

    yield deploy
    kubectl("delete", "modelyard", "--all")


def test_the_examples_for_text(deploy):
    embed, rerank, rewrite = map(deploy, ("embed", "rerank", "rewrite"))
    assert len(request(f"{embed()}/v1/embeddings", input="Hello")["data"][0]["embedding"]) == 384
    documents = ["Cats sleep a lot.", "Paris is the capital of France."]
    assert (
        request(f"{rerank()}/v1/rerank", query="Capital of France?", documents=documents)["results"][0][
            "index"
        ]
        == 1
    )
    assert (
        "Haus"
        in request(f"{rewrite()}/rewrite", text="translate English to German: The house is small.")["text"]
    )


def test_the_examples_for_speech_and_classification(deploy):
    whisper, sentiment = map(deploy, ("whisper", "sentiment"))
    assert request(f"{sentiment()}/classify", input="Lovely.")["data"][0]["label"] == "POSITIVE"
    file = base64.b64encode(recording(spoken("Good morning to all of you."), "mp3", "libmp3lame")).decode()
    assert "morning" in request(f"{whisper()}/v1/audio/transcriptions", file=file)["text"]


def test_the_examples_for_images_and_an_app_in_an_image_of_ones_own(deploy, publish):
    built = subprocess.run(
        [SANDBOX, "build", "medallion", ROOT / "examples/own-app"],
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    depth = publish("depth", tiny_tasks.save_depth)
    images = deploy("images", repo=publish("pipeline", partial(tiny_tasks.save_pipeline, "unet")))
    relief = deploy("relief", repo=depth)
    medallion = deploy("own-app/medallion", repo=depth, image=built.stdout.split()[-1])
    assert request(f"{images()}/generate", prompt="A fox", image=IMAGE)["steps"] == 2
    assert request(f"{relief()}/mesh", image=IMAGE)["params"]["resolution"] == 256
    assert request(f"{medallion()}/mesh", image=IMAGE)["params"] == {"rings": 64, "spokes": 256}
    assert kubectl("get", "modelimport/medallion", "-o=jsonpath={.status.requirements.vram}") == "3Gi"


def test_a_hosted_model_says_that_its_key_is_missing_and_follows_the_secret(deploy):
    def set_key(key):
        kubectl("patch", "secret/gemini-key", "-p", json.dumps({"stringData": {"key": key}}))
        # A change to its pod makes the kubelet read the Secret now, and not within a minute.
        kubectl("annotate", "pods", "--all", "--overwrite", f"touched={time.time()}")

    def answer():
        program = "import sys, httpx2; print(httpx2.post(sys.argv[1], content=sys.stdin.read()).text)"
        body = json.dumps({"messages": [{"role": "user", "content": "Hello"}]})
        return inside(sys.executable, "-c", program, f"{url}/complete", stdin=body)

    with gemini_stand_in():
        gemini = deploy(
            "gemini", model="gemini-3\n      baseURL: http://10.200.0.1:8090", stringData='{other: ""'
        )
        eventually(
            lambda: "no key in the entry key of the Secret gemini-key" in kubectl("get", "modelyard"), 120
        )
        set_key("stale-key")
        url, pods = (
            gemini(),
            kubectl("get", "pods", "-l", "modelyard.dev/model=gemini-flash", "-o=jsonpath={..containerID}"),
        )
        assert "refuses the key" in answer()
        set_key("first-secret-key\n")
        eventually(lambda: time.sleep(1) or '"content":"Hi"' in answer(), 120)
        assert (
            kubectl("get", "pods", "-l", "modelyard.dev/model=gemini-flash", "-o=jsonpath={..containerID}")
            == pods
        )


def test_the_kernels_adapters_and_structured_output_work_in_the_image(sandbox, publish, smollm):
    def info():
        return request("http://fast.strict.svc/info")

    adapter_repo = publish("lora", partial(tiny_models.save_adapter, tiny_models.reference(smollm)))
    documents = [
        resource("ModelImport", "small", {"source": {"huggingFace": {"repo": SMOLLM}}}),
        resource("ModelImport", "lora", {"source": {"huggingFace": {"repo": adapter_repo}}}),
        resource(
            "ModelDeployment",
            "fast",
            {
                "modelRef": "small",
                "config": {"compile": True},
                "adapters": [{"name": "noisy", "modelRef": "lora"}],
            },
        ),
    ]
    kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, documents)))
    kubectl("wait", "--for=condition=Ready", "modeldeployment/fast", "--timeout=300s")
    assert "Paris" in ask("fast")
    assert info()["cpu_kernels"]
    options = {"prompt": "The capital of France is", "guided_choice": [" Paris"], "return_token_ids": True}
    base, noisy = (
        request("http://fast.strict.svc/v1/completions", model=name, **options)["choices"][0]
        for name in ("small", "noisy")
    )
    assert base["text"] == noisy["text"] == " Paris"
    assert base["cumulative_logprob"] > noisy["cumulative_logprob"] + 1
    assert info()["compile"] == "ready"
