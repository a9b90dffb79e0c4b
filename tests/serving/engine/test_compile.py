import pytest
import torch

from hack.processes import eventually
from modelyard_serving.engine.compiling.cuda_graphs import FixedShapes
from tests.support import tiny_models
from tests.support.engines import generate, load

PROMPTS = [[7] * 200 + [1], [7] * 200 + [2, 3], [4], list(range(40))]


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def settled(stepper):
    eventually(lambda: stepper.describe()["compile"] != "compiling", 550)
    return stepper.describe()["compile"]


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_replies_are_the_same_before_and_after_compiling_and_the_result_is_kept(tmp_path, monkeypatch):
    folder = tiny_models.save("gemma2", tmp_path / "model")
    expected = tiny_models.greedy(folder, PROMPTS, 30)
    stepper = load(folder, compile=True)
    assert generate(stepper, PROMPTS, 30) == expected
    assert settled(stepper) == "ready"

    monkeypatch.setenv("CXX", "absent")
    again = load(folder, compile=True)
    assert settled(again) == "ready"
    assert generate(again, PROMPTS, 30, steps_between=5) == expected
    assert again.describe()["compile"] == "ready"


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU needs no compiler")
def test_with_no_compiler_it_says_so_and_runs_eagerly(tiny_llama, monkeypatch):
    monkeypatch.setenv("CXX", "absent")
    stepper = load(tiny_llama, compile=True)
    assert settled(stepper) == "failed: the C++ compiler absent is not installed"
    assert not stepper.describe()["cpu_kernels"]
    assert generate(stepper, PROMPTS, 5) == tiny_models.greedy(tiny_llama, PROMPTS, 5)


def test_a_compiled_step_that_raises_costs_no_request(tiny_llama):
    stepper = load(tiny_llama)
    stepper.compiled.use(lambda chunks: 1 / 0)
    assert generate(stepper, PROMPTS, 5) == tiny_models.greedy(tiny_llama, PROMPTS, 5)
    assert stepper.describe()["compile"].startswith("failed: ZeroDivisionError")


def test_the_fixed_shapes_of_cuda_graphs_give_the_same_replies_when_run_eagerly(tiny_llama):
    stepper, replays = load(tiny_llama), []
    stepper.compiled.use(FixedShapes(stepper, 1024, capture=lambda run: lambda: replays.append(run) or run()))
    assert generate(stepper, PROMPTS, 70, steps_between=9) == tiny_models.greedy(tiny_llama, PROMPTS, 70)
    assert (stepper.describe()["compile"], len(set(replays)) > 1) == ("ready", True)
