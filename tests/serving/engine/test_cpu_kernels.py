"""The C++ kernels, at each width of register, against torch and transformers."""

import math
from types import SimpleNamespace

import pytest
import torch

from modelyard_serving.engines.builtin import threads
from modelyard_serving.engines.builtin.runner import cpu
from modelyard_serving.kernels import linear
from modelyard_serving.kernels.cpu import build, sampling
from modelyard_serving.kernels.cpu import linear as packed
from tests.support import tiny_models
from tests.support.engines import generate, load
from tests.support.sampling import SETTINGS, drawn_by_transformers

PROMPTS = [[7] * 270 + [1], [7] * 270 + [2, 3], [4], list(range(40))]
LANES = ["4", "8", "16", "16 -DHAS_PAIRS"]


@pytest.fixture(params=["own", *(pytest.param(lanes, marks=pytest.mark.long) for lanes in LANES)])
def library(request, monkeypatch):
    """With no instruction set named, the compiler splits wide vectors, so any CPU can run them."""
    if request.param != "own":
        monkeypatch.setattr(build, "own_target", lambda: f"-DLANES={request.param}")
    return build.library()


def dequantized(kind, weight):
    if kind == "int8":
        codes, scales = linear.int8_codes(weight)
        return codes.double() * scales[:, None]
    codes, scales, middles = linear.int4_codes(weight.bfloat16())
    return ((codes.view(*scales.shape[:2], -1).double() - 8) * scales + middles).flatten(1)


@pytest.mark.parametrize("kind", ["float32", "bfloat16", "int8", "int4"])
def test_a_linear_layer_is_exact_for_any_number_of_rows(library, kind):
    torch.manual_seed(0)
    for shape in [(70, 32), (5, 1120), (200, 96), *([(33, 7)] if "float" in kind else [])]:
        weight, bias = torch.randn(shape), torch.randn(shape[0])
        weight = weight.bfloat16().float() if kind == "bfloat16" else weight
        kernel = getattr(packed, kind, packed.exact)(library, weight, bias)
        assert packed.Format(kernel.matrix.contents.format).name.lower() == (
            "float32" if shape[1] % 2 else kind
        )
        exact = weight.double() if "float" in kind else dequantized(kind, weight)
        if kind == "int4":
            packed.scale_inputs(kernel, factors := torch.rand(shape[1]))
            exact *= factors
        for rows in [*range(9), 16, 45]:
            values = torch.randn(1, rows, shape[1])
            expected = values.double() @ exact.T + bias
            torch.testing.assert_close(kernel(values).double(), expected, atol=3e-4, rtol=1e-5)
    with pytest.raises(ValueError, match="was given 3"):
        kernel(torch.zeros(2, 3))


@pytest.mark.parametrize("threads", [1, 3, 7, 40])
def test_threads_that_share_a_tile_compute_every_row(library, threads, request):
    torch.manual_seed(0)
    weight, before = torch.randn(130, 64).bfloat16(), torch.get_num_threads()
    request.addfinalizer(lambda: torch.set_num_threads(before))
    torch.set_num_threads(threads)
    for dtype in (torch.float32, torch.bfloat16):
        values = torch.randn(33, 64).bfloat16().float()
        results = packed.exact(library, weight.to(dtype), None)(values)
        torch.testing.assert_close(results, values @ weight.float().T, atol=1e-4, rtol=1e-5)


@pytest.mark.parametrize(("kind", "error"), [("exact", 1e-6), ("int8", 1e-6), ("int4", 2**-8)])
def test_a_layer_in_bfloat16_sums_in_float32(library, kind, error):
    """int4's weights and scaled inputs may be rounded to bfloat16. The others' need not be."""
    torch.manual_seed(0)
    for shape in [(70, 32), (5, 1120), (200, 96), *([(33, 2), (64, 562)] if kind == "exact" else [])]:
        weight, bias = torch.randn(shape).bfloat16(), torch.randn(shape[0]).bfloat16()
        kernel = getattr(packed, kind)(library, weight, bias)
        exact = weight.double() if kind == "exact" else dequantized(kind, weight)
        if kind == "int4":
            packed.scale_inputs(kernel, factors := torch.rand(shape[1]))
            exact *= factors
        for rows in [*range(1, 9), 16, 45]:
            values = torch.randn(rows, shape[1]).bfloat16().float()
            expected = values.double() @ exact.T + bias
            assert (kernel(values) - expected).norm() < error * expected.norm()
            values[-1, -1] = torch.nan
            assert kernel(values).isnan().sum(1).tolist() == [0] * (rows - 1) + [shape[0]]


@pytest.mark.parametrize(
    "family", ["llama", "mistral", "qwen2", "qwen3", "qwen3_5_text", "gemma3_text", "gpt_oss"]
)
def test_the_fused_decoder_and_attention_give_transformers_tokens(library, family, tmp_path):
    folder = tiny_models.save(family, tmp_path)
    core = load(folder)
    assert bool(getattr(core.runner.model, "fused_layers", None)) == (family != "gpt_oss")
    assert generate(core, PROMPTS, 30, steps_between=2) == tiny_models.greedy(folder, PROMPTS, 30)


@pytest.mark.parametrize("is_tied", [False, True])
def test_a_bfloat16_checkpoint_stays_in_16_bits_and_loses_nothing_in_float32(tmp_path, is_tied):
    model = tiny_models.reference(tiny_models.save("qwen2", tmp_path)).bfloat16()
    model.config.tie_word_embeddings = is_tied
    model.model.embed_tokens.weight.data.nan_to_num_(0)
    model.tie_weights()
    model.save_pretrained(tmp_path)
    core = load(tmp_path)
    model = core.runner.model
    linears = [
        model.head,
        *(one for own in model.layers for one in (own.qkv, own.output, own.gate_up, own.down)),
    ]
    assert {one.kernel.matrix.contents.format for one in linears} == {packed.Format.BFLOAT16}
    assert generate(core, PROMPTS, 20) == tiny_models.greedy(tmp_path, PROMPTS, 20)


def test_steps_may_alternate_between_the_fused_decoder_and_the_models_own_layers(tiny_llama, monkeypatch):
    def beside_another(weight, bias):
        kernel = packed.exact(build.library(), weight, bias)
        kernel.for_many_rows = linear.plain(weight, bias)
        return kernel

    monkeypatch.setattr(cpu.CpuModelRunner, "kernels", cpu.DeviceKernels({}, pack=beside_another))
    core = load(tiny_llama)
    fused, were_fused = core.runner.model.fused_layers, set()

    def noting(*inputs):
        were_fused.add((hidden := fused(*inputs)) is not None)
        return hidden

    core.runner.model.fused_layers = noting
    assert generate(core, PROMPTS, 9, steps_between=2) == tiny_models.greedy(tiny_llama, PROMPTS, 9)
    assert were_fused == {False, True}


@pytest.mark.parametrize("spread", [0.5, 4])
def test_a_draw_falls_where_it_does_in_transformers_distribution(library, spread):
    for top_k, top_p, min_p in SETTINGS:
        logits, settings, expected = drawn_by_transformers(spread, top_k, top_p, min_p)
        assert sampling.choose(library, logits, settings).tolist() == expected


@pytest.mark.parametrize("temperature", [0, 1e-4])
def test_greedy_takes_the_first_peak_and_a_row_that_is_no_number_gets_no_token(library, temperature):
    logits = torch.linspace(-5, 5, 5 * 4501).view(5, -1)
    logits[0, [4400, 90]], logits[1, 4500] = 9, 9
    logits[2, 4200], logits[3, 1], logits[4] = torch.nan, torch.inf, -torch.inf
    settings = torch.tensor([[temperature, 0, 0.9, -math.inf, 0.2]] * 5)
    assert sampling.choose(library, logits, settings).tolist() == [90, 4500, -1, -1, -1]


def test_threads_that_wait_for_a_core_are_given_up_and_later_tried_again(monkeypatch):
    machine = SimpleNamespace(now=0.0, waited=0.0, threads=8)
    monkeypatch.setattr(threads, "time", SimpleNamespace(monotonic=lambda: machine.now))
    monkeypatch.setattr(threads, "seconds_without_a_core", lambda: machine.waited)
    monkeypatch.setattr(torch, "get_num_threads", lambda: machine.threads)
    monkeypatch.setattr(torch, "set_num_threads", lambda count: setattr(machine, "threads", count))
    count = threads.ThreadCount()

    def after(seconds, waiting):
        machine.now, machine.waited = machine.now + seconds, machine.waited + seconds * waiting
        count.adjust()
        return machine.threads

    assert [after(1, 0.2), after(1, 2.1), after(1, 0), after(1, 9), after(1, 1), after(4, 0)] == [
        8,
        6,
        6,
        1,
        1,
        8,
    ]
