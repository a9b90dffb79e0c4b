import math
from types import SimpleNamespace

import pytest
import torch

from modelyard.errors import ModelError
from modelyard_common.launch import ServingSpec
from modelyard_serving import device
from modelyard_serving.device import choose_device, choose_dtype, cpu_quota, serving_device
from modelyard_serving.gpu_metrics import GPU_UNUSABLE
from tests.support.machine import ROOT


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


@pytest.mark.parametrize(
    ("cuda", "driver", "words"),
    [
        (None, None, "CPU build. Its CUDA build needs NVIDIA driver 580 or newer"),
        ("13.0", "550.90.07\n", "CUDA 13.0 needs NVIDIA driver 580 or newer, and the node has 550.90.07"),
        (
            "12.8",
            None,
            "CUDA 12.8 needs NVIDIA driver 525 or newer, and the node has none that the pod can see",
        ),
    ],
)
def test_without_cuda_auto_falls_back_and_gpu_fails_and_both_name_the_driver(
    monkeypatch, tmp_path, cuda, driver, words
):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.version, "cuda", cuda)
    monkeypatch.setattr(device, "DRIVER_VERSION", tmp_path / "version")
    if driver:
        (tmp_path / "version").write_text(driver)
    GPU_UNUSABLE.clear()
    assert choose_device("auto").type == "cpu"
    [sample] = GPU_UNUSABLE.collect()[0].samples
    assert sample.labels["cause"].endswith(words)
    with pytest.raises(ModelError, match=f"no CUDA device: .*{words}"):
        choose_device("gpu")


def test_the_driver_that_a_cpu_build_names_is_for_the_cuda_of_the_lock_file():
    assert f"cuda-toolkit=={device.LOCKED_CUDA}." in (ROOT / "constraints.txt").read_text()


def test_a_gpu_that_cannot_hold_the_weights_is_refused_with_the_label_that_avoids_it(monkeypatch):
    gpu = SimpleNamespace(name="Tesla T4", total_memory=15 * 2**30)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: gpu)
    monkeypatch.setattr(torch.backends.cuda, "enable_cudnn_sdp", lambda _: None)

    def device_for(gibibytes):
        return serving_device(
            ServingSpec(model="chat", task="text2text", folder="", weight_bytes_per_gpu=gibibytes * 2**30)
        )

    assert device_for(14).type == "cuda"
    with pytest.raises(ModelError, match=r"15\.0 GiB of each GPU.*Tesla T4.*gpu\.memory=15360") as raised:
        device_for(15)
    assert raised.value.reason == "GpuTooSmall"
