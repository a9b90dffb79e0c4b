"""A model on several GPUs, with a run of layers on each."""

import pytest
import torch
from torch._subclasses import FakeTensorMode
from transformers import AutoConfig, AutoModelForCausalLM
from triton.runtime.jit import KernelInterface

from modelyard.resources.settings import Config
from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.builtin import load
from modelyard_serving.engines.builtin.models.decoder.checkpoint import Checkpoint
from modelyard_serving.engines.builtin.models.decoder.layout import Layout
from modelyard_serving.engines.builtin.models.decoder.loading import DecoderLoader
from modelyard_serving.engines.builtin.models.transformers.layer_split import LayerSplit
from modelyard_serving.engines.builtin.models.transformers.model import TransformersModel
from modelyard_serving.engines.builtin.runner.cuda import CudaModelRunner
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.load_failures import load_failure
from tests.support import tiny_models
from tests.support.engines import generate, sequence

PROMPTS = [list(range(5, 45)), [7, 8, 9]]
GPUS = [torch.device("cuda", number) for number in range(4)]


def test_each_gpu_gets_about_its_share_of_the_weights(tiny_llama):
    config = AutoConfig.from_pretrained(tiny_llama, num_hidden_layers=80, vocab_size=4000)
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(config)
    split, shares = LayerSplit(model, GPUS), dict.fromkeys(GPUS, 0)
    for name, parameter in model.named_parameters():
        shares[split.device_of(name)] += parameter.numel() / model.num_parameters()
    assert list(shares.values()) == pytest.approx([0.25] * 4, abs=0.015)
    assert split.device_of("lm_head") == split.device_of("model.embed_tokens") == GPUS[0]


@pytest.mark.parametrize("is_ours", [True, False])
def test_no_operation_of_a_step_mixes_two_gpus(tmp_path, monkeypatch, is_ours):
    """Tensors with no values, on devices that need no hardware, fail on a mix as CUDA's do."""
    gpus, launches = [torch.device("lazy", number) for number in range(2)], []

    def launch(*arguments, **_):
        launches.append({one.device for one in arguments if isinstance(one, torch.Tensor)})

    monkeypatch.setattr(KernelInterface, "__getitem__", lambda *_: launch)
    monkeypatch.setattr(
        "modelyard_serving.engines.builtin.models.transformers.model.replace_linears", lambda *_: None
    )
    config = AutoConfig.from_pretrained(tiny_models.save("llama", tmp_path, num_hidden_layers=8))
    module = AutoModelForCausalLM.from_config(config, dtype=torch.float16).requires_grad_(False)
    spec, kernels = ServingSpec(model="m", task="text2text", folder=""), CudaModelRunner.kernels
    checkpoint = Checkpoint(tmp_path)
    checkpoint.read = module.state_dict().get
    with FakeTensorMode(allow_non_fake_inputs=True):
        if is_ours:
            model = DecoderLoader(spec, Layout(config), checkpoint, torch.float16, gpus, kernels).load()
            specs = [layer.attention for layer in model.layers]
        else:
            model = TransformersModel(module, spec, gpus, kernels)
            specs = model.attention.take_over(1024, has_state=False)
        (runner := CudaModelRunner(model)).allocate_kv_cache(specs, 8)
        long, short = (sequence(prompt, 1) for prompt in PROMPTS)
        long.block_table, short.block_table = [1, 2, 3], [4]
        logits = runner.run([Chunk(long, 0, 40), Chunk(short, 2, 3)]).logits
    assert ({layer.memory.device for layer in runner.kv_cache.layers}, logits.device) == (set(gpus), gpus[0])
    assert {frozenset(devices) for devices in launches} == {frozenset([gpu]) for gpu in gpus}


@pytest.mark.parametrize("family", ["llama", "gemma2"])
@pytest.mark.parametrize("on_gpus", [False, True])
def test_a_split_model_answers_as_transformers_does(tmp_path, monkeypatch, on_gpus, family):
    if on_gpus and torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    if not on_gpus:
        monkeypatch.setattr(load, "devices_for", lambda *_: [torch.device("cpu"), torch.device("cpu", 0)])
    folder, config = tiny_models.save(family, tmp_path), Config(dtype="float32", max_total_tokens=1024)
    accelerator = "gpu" if on_gpus else "cpu"
    spec = ServingSpec(
        model="m", task="text2text", folder=str(folder), accelerator=accelerator, gpus=2, config=config
    )
    core = load.load_model(spec).core
    model = core.runner.model
    assert (
        model.layers[-1].attention.device
        if family == "llama"
        else model.module.model.layers[-1]._forward_pre_hooks
    )
    assert generate(core, PROMPTS, 8) == tiny_models.greedy(folder, PROMPTS, 8)


def test_a_full_gpu_is_told_from_other_failures():
    full = load_failure(torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB."))
    assert (full.reason, "requirements.vram" in str(full), "2.00 GiB" in str(full)) == (
        "GpuOutOfMemory",
        True,
        True,
    )
    other = load_failure(KeyError("rope"))
    assert (other.reason, str(other)) == ("LoadFailed", "KeyError: 'rope'")
