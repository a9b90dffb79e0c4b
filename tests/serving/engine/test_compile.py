import pytest
import torch

from modelyard_serving.kernels.cpu import build
from tests.support import gpus, tiny_models
from tests.support.engines import generate, load

PROMPTS = [[7] * 20 + [1], [4], list(range(40))]
on_a_cpu = pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU needs no compiler")


@on_a_cpu
def test_with_no_compiler_torchs_operators_do_the_work(tiny_llama, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("CXX", "absent")
    monkeypatch.setattr(build, "own_target", lambda: "-DNEVER_BUILT")
    core = load(tiny_llama, compile=True)
    assert (core.describe()["compile"], core.describe()["cpu_kernels"]) == ("off", False)
    assert generate(core, PROMPTS, 5) == tiny_models.greedy(tiny_llama, PROMPTS, 5)


@on_a_cpu
def test_on_a_cpu_only_the_fused_decoder_counts_as_compiled(tiny_llama, tmp_path):
    assert load(tiny_llama, compile=True).describe()["compile"] == "ready"
    assert load(tiny_models.save("gemma2", tmp_path), compile=True).describe()["compile"] == "off"


def test_a_cuda_graph_that_raises_costs_no_request(tiny_llama, monkeypatch):
    core = gpus.load(tiny_llama)
    monkeypatch.setattr(
        "modelyard_serving.engines.builtin.runner.cuda_graph.DecodeGraphs.run", lambda *_: 1 / 0
    )
    assert generate(core, [[4]], 3) == tiny_models.greedy(tiny_llama, [[4]], 3)
    assert core.describe()["compile"].startswith("failed: ZeroDivisionError")
