"""A real server frees its weights on standby, and answers the same after each wake."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from hack.hub import fetch
from hack.processes import eventually
from modelyard.quantities import MIB
from modelyard_serving.models.offloading import HostOffload
from tests.support import tiny_models, tiny_vision
from tests.support.each_task import EXAMPLES
from tests.support.standby_pod import signer, standby_pod

pytestmark = pytest.mark.model

GREEDY = {"prompt": "Once upon a time", "temperature": 0, "ignore_eos": True, "return_token_ids": True}
OWN_APP = """
from modelyard_serving.apps.classification import Classify

class Plain(Classify):
    pass

class Forgetful(Classify):
    def sleep(self):
        self.classifier.model.classifier.weight.neg_()

    def wake_up(self):
        pass
"""


def tokens(pod, count=8, **more):
    return pod.post("/v1/completions", max_tokens=count, **GREEDY | more)["choices"][0]["token_ids"]


def after_a_wake(pod, ask):
    pod.sleep()
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(ask)
        eventually(lambda: pod.report()["waitedSeconds"] is not None)
        assert not answer.done()
        pod.wake()
    return answer.result()


def check_pauses(pod, ask):
    """Pauses one request twice."""
    expected = ask()
    with ThreadPoolExecutor(1) as pool:
        before, answer = pod.metric("generated_tokens_total"), pool.submit(ask)
        for _ in range(2):
            eventually(lambda before=before: pod.metric("generated_tokens_total") > before)
            pod.sleep()
            before = pod.metric("generated_tokens_total")
            assert (pod.report()["waitedSeconds"] is not None, answer.done()) == (True, False)
            pod.wake()
    assert answer.result() == expected


@pytest.fixture(scope="module")
def pod(smollm, tmp_path_factory):
    with standby_pod(smollm, tmp_path_factory.mktemp("standby"), speculation={"method": "none"}) as pod:
        yield pod


def test_on_standby_it_holds_no_weights_stays_ready_and_then_answers_the_same(pod):
    expected = tokens(pod)
    pod.sleep()
    assert (pod.report()["memory"] < 350 * MIB, pod.status("/readyz"), pod.status("/info")) == (
        True,
        200,
        200,
    )
    pod.wake()
    assert after_a_wake(pod, lambda: tokens(pod)) == expected


def test_a_paused_reply_goes_on_with_the_same_tokens(pod):
    check_pauses(pod, lambda: tokens(pod, 150))


def test_it_obeys_only_the_operator_and_no_order_that_is_meant_for_another_pod(pod):
    assert pod.order("Pause", signer("modelyard/modelyard-gateway")) == 403
    assert pod.order("Pause", process="another") == 403
    assert pod.http.post(pod.control, json={"action": "Pause", "turn": 0}).status_code == 403
    assert pod.http.post("/standby", json={}).status_code == 404
    assert pod.report()["turnSeconds"] is not None


def test_tensors_that_left_their_device_come_back_with_their_views():
    weight = torch.randn(64, 64)
    view, expected, offload = weight[3:].t(), weight.clone(), HostOffload([weight.untyped_storage()])
    for _ in range(2):
        offload.sleep()
        assert weight.untyped_storage().nbytes() == 0
        offload.wake_up()
        assert torch.equal(view, expected[3:].t())


@pytest.mark.parametrize(
    "name", [pytest.param(one, marks=[pytest.mark.long] * (one != "images")) for one in EXAMPLES]
)
def test_each_task_answers_the_same_after_a_wake(name, tmp_path):
    example = EXAMPLES[name]
    if callable(example.model):
        example.model(folder := tmp_path / "model")
    else:
        folder = fetch(example.model)
    with standby_pod(folder, tmp_path) as pod:

        def ask():
            return pod.post(example.route, **example.body)[example.answer]

        assert ask() == after_a_wake(pod, ask)


@pytest.mark.long
@pytest.mark.parametrize(
    ("family", "config"),
    [
        ("llama", {"quantization": "int4"}),
        ("llama", {"quantization": "int8"}),
        ("qwen3_5_text", {}),
        ("bloom", {}),
    ],
)
def test_adapters_quantized_weights_and_states_last_through_a_pause(family, config, tmp_path):
    folder = tiny_models.save(family, tmp_path / "model", max_position_embeddings=4096)
    adapter = tiny_models.save_adapter(
        tiny_models.reference(folder), tmp_path / "law", target_modules="all-linear"
    )
    # In bfloat16, speculation and a cached prefix change the rounding, so both replies are alike in those.
    config = config | {"speculation": {"method": "none"}}
    with standby_pod(folder, tmp_path, adapters={"law": adapter}, **config) as pod:
        tokens(pod, model="law")
        check_pauses(pod, lambda: tokens(pod, 3000, model="law"))
        assert tokens(pod, model="law") == after_a_wake(pod, lambda: tokens(pod, model="law")) != tokens(pod)


@pytest.mark.long
@pytest.mark.parametrize("family", ["llava", "gemma3"])
def test_a_reply_about_a_picture_lasts_through_a_pause(family, tmp_path):
    messages = [tiny_vision.message(tiny_vision.noise(0), "What is it?")]
    body = {"messages": messages, "max_tokens": 1000, "temperature": 0, "ignore_eos": True}
    tiny_vision.save(family, tmp_path / "model")
    with standby_pod(tmp_path / "model", tmp_path) as pod:
        check_pauses(pod, lambda: pod.post("/v1/chat/completions", **body)["choices"])


@pytest.mark.long
def test_an_own_app_takes_part_only_by_its_two_methods_and_restarts_if_they_spoil_it(tmp_path_factory):
    (code := tmp_path_factory.mktemp("code")).joinpath("own.py").write_text(OWN_APP)
    folder = fetch(EXAMPLES["classification"].model)
    with standby_pod(folder, tmp_path_factory.mktemp("plain"), "own:Plain", python_path=code) as pod:
        pod.order("Pause")
        assert (pod.report()["canSleep"], pod.post("/classify", input="Good")["data"][0]["label"]) == (
            False,
            "POSITIVE",
        )
    with standby_pod(folder, tmp_path_factory.mktemp("own"), "own:Forgetful", python_path=code) as pod:
        pod.sleep()
        with ThreadPoolExecutor(1) as pool:
            refusal = pool.submit(pod.refusal, "/classify", input="Good")
            eventually(lambda: pod.report()["waitedSeconds"] is not None)
            pod.order("Wake")
        assert (refusal.result()[0], pod.process.wait(10)) == (503, 1)


@pytest.mark.vllm
def test_vllm_pauses_and_goes_on_though_on_a_cpu_it_frees_nothing(tiny_llama, tmp_path):
    with standby_pod(tiny_llama, tmp_path, engine="vllm", compile=False, dtype="float32") as pod:
        check_pauses(pod, lambda: tokens(pod, 1000))
        assert tokens(pod) == after_a_wake(pod, lambda: tokens(pod))
