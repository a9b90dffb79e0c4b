import pytest
import torch

from modelyard_serving.kernels import linear
from modelyard_serving.kernels.cpu.build import library
from modelyard_serving.kernels.cpu.linear import Format, beside_onednn
from modelyard_serving.kernels.gpu import quantized
from tests.support import tiny_models
from tests.support.engines import generate, load
from tests.support.gpus import DEVICE

# Rounding to 255 or 16 levels of a normal distribution leaves about this much error.
KINDS = [("int8", 0.015), ("int4", 0.1)]


@pytest.mark.parametrize(("kernels", "device"), [(linear, "cpu"), (quantized, DEVICE)], ids=["cpu", "triton"])
@pytest.mark.parametrize("rows", [1, 40])
@pytest.mark.parametrize(("kind", "error"), KINDS)
def test_a_quantized_linear_layer_is_near_the_exact_one(kind, error, rows, kernels, device):
    quantize = getattr(kernels, kind)
    torch.manual_seed(0)
    weight, bias, values = (
        torch.randn(shape).to(device, torch.bfloat16) for shape in [(80, 96), (80,), (1, rows, 96)]
    )
    weight[0] = 0
    exact = torch.nn.functional.linear(values.double(), weight.double(), bias.double())
    assert 0.003 < (quantize(weight, bias)(values) - exact).norm() / exact.norm() < error


@pytest.mark.skipif(not linear.can_prepack(torch.bfloat16), reason="oneDNN has no bfloat16 on this CPU")
@pytest.mark.parametrize("shape", [(576, 576), (960, 1536), (100, 64), (64, 30), (7, 5)])
@pytest.mark.parametrize("rows", [1, 3, 40])
def test_a_prepacked_linear_layer_is_exact_but_for_rounding(shape, rows):
    torch.manual_seed(0)
    weight, bias, values = (torch.randn(one).bfloat16() for one in [shape, shape[:1], (1, rows, shape[1])])
    exact = torch.nn.functional.linear(values.double(), weight.double(), bias.double())
    kernel = beside_onednn(library(), weight, bias)
    torch.testing.assert_close(kernel(values).double(), exact, atol=1e-3, rtol=2**-8)


@pytest.mark.parametrize("family", ["llama", "gpt2", "mamba"])
@pytest.mark.parametrize("quantization", ["int8", "int4"])
def test_a_quantized_model_generates_and_drops_its_wide_weights(family, quantization, tmp_path):
    core = load(tiny_models.save(family, tmp_path), dtype="auto", quantization=quantization)
    assert core.describe()["batching"] == "continuous"
    assert [len(reply) for reply in generate(core, [[1] * 40, [2]], 5)] == [5, 5]
    if family == "llama":
        assert {one.down.kernel.matrix.contents.format for one in core.runner.model.layers} == {
            Format[quantization.upper()]
        }
    else:
        names = dict(core.runner.model.module.named_parameters())
        assert not [name for name in names if "mlp" in name or "out_proj" in name]
