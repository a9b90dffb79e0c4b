"""What a step costs a GPU, counted on tensors that have shapes and no values."""

import json
import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from transformers import AutoConfig
from triton.runtime.jit import KernelInterface

from benchmarks.gpu.models import InterpretedRunner, shape_of
from modelyard.errors import ModelError
from modelyard.quantities import GIB
from modelyard.resources.settings import Config
from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.builtin.models.decoder.layout import Layout
from modelyard_serving.engines.builtin.models.decoder.loading import DecoderLoader
from modelyard_serving.engines.builtin.runner.cuda import CudaModelRunner
from modelyard_serving.engines.builtin.scheduler import Chunk
from tests.support.engines import sequence
from tests.support.machine import ROOT

META = torch.device("meta")
ALLOCATIONS = {"empty", "new_empty", "empty_like", "_unsafe_view"}
# What an L4 or an RTX 4090 gives one program, the least of the three architectures.
SHARED_BYTES = 99 * 1024


def spec_with(**fields):
    return ServingSpec(model="m", task="text2text", folder="", **fields)


class Counting(TorchDispatchMode):
    """Counts torch's operators on the device. Reading a value there is a sync, and gives a 0."""

    def __init__(self, cache):
        super().__init__()
        self.kernels, self.syncs, self.cache_reads, self._cache = Counter(), 0, 0, cache

    def __torch_dispatch__(self, operator, _, arguments=(), options=None):
        name, options = operator.overloadpacket.__name__, options or {}
        tensors = [one for one in tree_leaves(arguments) if isinstance(one, torch.Tensor) and one.is_meta]
        if tensors and name == "_local_scalar_dense":
            self.syncs += 1
            return 0
        if name == "_to_copy" and not tensors and options.get("device") == META:
            self.syncs += not options.get("non_blocking")
        if tensors and not operator.is_view and name not in ALLOCATIONS:
            self.kernels[name] += 1
            self.cache_reads += any(one.untyped_storage()._cdata == self._cache for one in tensors)
        return operator(*arguments, **options)


@pytest.fixture
def launches(monkeypatch):
    """Triton's kernels are counted, and not run."""
    names = []
    monkeypatch.setattr(
        KernelInterface, "__getitem__", lambda kernel, _: lambda *_, **__: names.append(kernel.fn.__name__)
    )
    return names


def qwen3_8b(**changes):
    config = AutoConfig.for_model("qwen3", **shape_of("Qwen3-8B"), **changes)
    shapes = Layout(config).tensor_shapes()
    checkpoint = SimpleNamespace(shapes=shapes, read=lambda name: torch.empty(shapes[name], device=META))
    model = DecoderLoader(
        spec_with(), Layout(config), checkpoint, torch.bfloat16, [META], CudaModelRunner.kernels
    ).load()
    (runner := InterpretedRunner(model)).allocate_kv_cache(
        specs := [one.attention for one in model.layers], 64
    )
    return runner, specs


@pytest.mark.parametrize(
    ("rows", "changes"),
    [
        (1, {}),
        (128, {}),
        (1, {"rope_parameters": {"rope_type": "dynamic", "factor": 2.0, "rope_theta": 1e6}}),
    ],
)
def test_a_decode_of_qwen3_8b_launches_at_most_600_kernels_copies_no_kv_and_syncs_once(
    launches, monkeypatch, rows, changes
):
    runner, _ = qwen3_8b(**changes)
    sequences = [sequence([1] * 1000, 9, temperature=0.7, top_p=0.9, top_k=20) for _ in range(rows)]
    for one in sequences:
        one.block_table = list(range(1, 64))
    reads = []
    monkeypatch.setattr(torch.Tensor, "tolist", lambda tensor: reads.append(tensor) or [0] * len(tensor))
    launches.clear()
    with Counting(runner.kv_cache.layers[0].memory.untyped_storage()._cdata) as counted:
        runner.choose(runner.run([Chunk(one, 999, 1000) for one in sequences]).logits, sequences)
    kernels = counted.kernels + Counter(launches)
    print(f"{rows} rows: {kernels.total()} kernels", kernels)
    assert (kernels["_attend"], kernels["mm"], kernels["sort"]) == (36, 4 * 36 + 1, 0)
    assert kernels.total() <= 600
    assert (counted.cache_reads, counted.syncs + len(reads)) == (0, 1)


@pytest.mark.parametrize(("vram", "tokens"), [(None, 426_000), (30 * GIB, 75_000), (19 * GIB, None)])
@pytest.mark.usefixtures("launches")
def test_the_cache_takes_what_the_largest_step_leaves_of_the_gpu_or_of_its_share(monkeypatch, vram, tokens):
    """The GPU is made up: of 80 GiB, the weights hold 16, and the largest step takes 1 more."""
    runner, specs = qwen3_8b()
    answers = {
        "mem_get_info": (63.5 * GIB, 80 * GIB),
        "get_device_properties": SimpleNamespace(total_memory=80 * GIB),
        "memory_reserved": 16 * GIB,
        "max_memory_reserved": 17 * GIB,
        "reset_peak_memory_stats": None,
    }
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda _, answer=answer: answer)
    monkeypatch.setattr(torch.Tensor, "tolist", lambda tensor: torch.zeros(tensor.shape).numpy().tolist())
    spec = spec_with(vram_bytes=vram, config=Config(max_total_tokens=8192))
    if tokens:
        assert CudaModelRunner.kv_cache_tokens(runner, specs, spec) == pytest.approx(tokens, rel=0.02)
    else:
        with pytest.raises(ModelError, match="room to cache only 0 tokens"):
            CudaModelRunner.kv_cache_tokens(runner, specs, spec)


@pytest.mark.cuda
@pytest.mark.timeout(900)
@pytest.mark.parametrize("capability", [75, 80, 89, 90])
def test_every_kernel_compiles_with_no_spills(capability):
    command = [sys.executable, "-m", "tests.support.compile_kernels", str(capability)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    kernels = list(map(json.loads, done.stdout.splitlines()))
    assert len({one["kernel"] for one in kernels}) == 8
    # A T4 has less shared memory, and only has to run them.
    if capability == 75:
        assert [one for one in kernels if one["shared"] > 64 * 1024] == []
    else:
        assert [one for one in kernels if one["spilled"] or one["shared"] > SHARED_BYTES] == []


@pytest.mark.slow
@pytest.mark.timeout(400)
def test_the_report_runs_on_a_cpu():
    done = subprocess.run(["make", "gpu-report", "ARGS=--tiny"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (done.stdout.count("| int4 |"), "FAILED" in done.stdout) == (2, False)
