import pytest
import torch

from hack.processes import eventually
from modelyard_serving.kernels.cpu import build
from tests.support import tiny_models
from tests.support.engines import generate, load

PROMPTS = [[7] * 200 + [1], [7] * 200 + [2, 3], [4], list(range(40))]


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def settled(core):
    eventually(lambda: core.describe()["compile"] != "compiling", 550)
    return core.describe()["compile"]


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.timeout(600)
def test_replies_are_the_same_before_and_after_compiling_and_the_result_is_kept(tmp_path, monkeypatch):
    folder = tiny_models.save("gemma2", tmp_path / "model")
    expected = tiny_models.greedy(folder, PROMPTS, 30)
    core = load(folder, compile=True)
    assert generate(core, PROMPTS, 30) == expected
    assert settled(core) == "ready"

    monkeypatch.setenv("CXX", "absent")
    again = load(folder, compile=True)
    assert settled(again) == "ready"
    assert generate(again, PROMPTS, 30, steps_between=5) == expected
    assert again.describe()["compile"] == "ready"


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU needs no compiler")
def test_with_no_compiler_it_says_so_and_runs_eagerly(tiny_llama, monkeypatch):
    monkeypatch.setenv("CXX", "absent")
    monkeypatch.setattr(build, "own_target", lambda: "-DNEVER_BUILT")
    core = load(tiny_llama, compile=True)
    assert settled(core) == "failed: the C++ compiler absent is not installed"
    assert not core.describe()["cpu_kernels"]
    assert generate(core, PROMPTS, 5) == tiny_models.greedy(tiny_llama, PROMPTS, 5)


def test_a_fused_model_has_nothing_to_compile(tiny_llama):
    assert load(tiny_llama, compile=True).describe()["compile"] == "ready"


def test_a_compiled_step_that_raises_costs_no_request(tiny_llama):
    core = load(tiny_llama)
    core.runner.fused = None
    core.runner.compiled.use(lambda chunks: 1 / 0)
    assert generate(core, PROMPTS, 5) == tiny_models.greedy(tiny_llama, PROMPTS, 5)
    assert core.describe()["compile"].startswith("failed: ZeroDivisionError")
