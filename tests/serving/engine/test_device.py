import math

import pytest
import torch

from modelyard.errors import ModelError
from modelyard_serving.engine.device import choose_device, choose_dtype, cpu_quota


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "250000 100000\n"}, 2.5),
        ({"cpu.max": "max 100000\n"}, math.inf),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 0.5),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, math.inf),
        ({}, math.inf),
    ],
)
def test_the_cpu_quota_is_read_from_either_cgroup_version(tmp_path, files, cores):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert cpu_quota(tmp_path) == cores


@pytest.mark.parametrize(
    ("asked", "checkpoint", "native", "expected"),
    [
        ("auto", torch.bfloat16, True, torch.bfloat16),
        ("auto", torch.bfloat16, False, torch.float32),
        ("auto", torch.float16, True, torch.float32),
        ("auto", None, True, torch.float32),
        ("float16", torch.bfloat16, True, torch.float16),
    ],
)
def test_auto_follows_the_checkpoint_where_the_cpu_can(monkeypatch, asked, checkpoint, native, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert choose_dtype(asked, checkpoint, torch.device("cpu")) == expected


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_without_cuda_auto_falls_back_and_gpu_fails():
    assert choose_device("auto").type == "cpu"
    with pytest.raises(ModelError, match="no CUDA device"):
        choose_device("gpu")
