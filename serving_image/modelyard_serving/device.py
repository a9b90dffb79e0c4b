"""Picks the device, the dtype and the number of threads."""

import logging
import math
import os
from pathlib import Path

import torch

from modelyard.errors import ModelError
from modelyard.quantities import MIB, readable_size
from modelyard.resources.reasons import Reason
from modelyard.resources.settings import Accelerator, Device, Dtype
from modelyard_common.launch import ServingSpec
from modelyard_common.nodes import VRAM_LABEL
from modelyard_common.sizing import resolve_dtype
from modelyard_serving.gpu_metrics import GPU_UNUSABLE
from modelyard_serving.memory import CGROUP
from modelyard_serving.store.files import read_json
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.weights import checkpoint_tensors, dtype_of

logger = logging.getLogger(__name__)

# The oldest driver for each major version of CUDA, and the version that constraints.txt has.
DRIVERS, LOCKED_CUDA = {"12": 525, "13": 580}, "13"
DTYPES = {"float32": torch.float32, "float16": torch.float16, "bfloat16": torch.bfloat16}
# What a process takes outside torch's allocator: CUDA's context and its libraries' code.
CONTEXT_BYTES = 600 * MIB
MOST_VRAM = 0.9
DRIVER_VERSION = Path("/sys/module/nvidia/version")


def why_no_cuda() -> str:
    if not torch.version.cuda:
        return (
            f"this is torch's CPU build. Its CUDA build needs NVIDIA driver {DRIVERS[LOCKED_CUDA]} or newer"
        )
    driver = DRIVERS.get(torch.version.cuda.partition(".")[0])
    wanted = f"NVIDIA driver {driver} or newer" if driver else "an NVIDIA driver that supports it"
    found = DRIVER_VERSION.read_text().strip() if DRIVER_VERSION.exists() else "none that the pod can see"
    return f"torch's CUDA {torch.version.cuda} needs {wanted}, and the node has {found}"


def choose_device(accelerator: Accelerator) -> torch.device:
    if accelerator == "cpu":
        return torch.device("cpu")
    if torch.cuda.is_available():
        # cuDNN's attention, which torch prefers on Hopper, plans each new shape for about 0.4 s.
        torch.backends.cuda.enable_cudnn_sdp(False)
        return torch.device("cuda")
    cause = why_no_cuda()
    if accelerator == "gpu":
        raise ModelError(Reason.LOAD_FAILED, f"accelerator is gpu, but there is no CUDA device: {cause}.")
    logger.warning("Running on the CPU, since there is no CUDA device: %s.", cause)
    GPU_UNUSABLE.labels(cause).set(1)
    return torch.device("cpu")


def serving_device(spec: ServingSpec) -> torch.device:
    """Refuses a GPU that cannot hold the weights, before they are read."""
    device = choose_device(spec.accelerator)
    if device.type == "cuda" and (weights := spec.weight_bytes_per_gpu):
        gpu = torch.cuda.get_device_properties(0)
        if weights + CONTEXT_BYTES > gpu.total_memory:
            raise ModelError(
                Reason.GPU_TOO_SMALL,
                f"The weights alone take {readable_size(weights)} of each GPU, and this node's {gpu.name} "
                f"has {readable_size(gpu.total_memory)}. Label the node with {VRAM_LABEL}="
                f"{gpu.total_memory // MIB}, or give that size to its pool in the chart's gpuPools.",
            )
    return device


def vram_share(vram_bytes: int | None) -> float | None:
    """The fraction of each GPU that torch's allocator may use, if the pod shares its GPUs."""
    if vram_bytes is None:
        return None
    total = int(torch.cuda.get_device_properties(0).total_memory)
    return round(min(MOST_VRAM, max(vram_bytes - CONTEXT_BYTES, vram_bytes / 2) / total), 4)


def limit_vram(device: torch.device, vram_bytes: int | None) -> None:
    """Caps torch at the pod's share of a GPU, so that an overrun fails in this pod and not a neighbour."""
    if device.type == "cuda" and (share := vram_share(vram_bytes)):
        for number in range(torch.cuda.device_count()):
            torch.cuda.set_per_process_memory_fraction(share, number)


def shared_gpus(spec: ServingSpec) -> dict[str, int]:
    """The memory of each GPU that the pod will use, by UUID."""
    count = min(spec.gpus, torch.cuda.device_count()) if torch.cuda.is_available() else 0
    return {str(gpu.uuid): gpu.total_memory for gpu in map(torch.cuda.get_device_properties, range(count))}


def held_vram() -> int:
    """The most that this process holds of one GPU."""
    gpus = range(torch.cuda.device_count() if torch.cuda.is_initialized() else 0)
    return CONTEXT_BYTES + max(map(torch.cuda.memory_reserved, gpus), default=0)


def devices_for(device: torch.device, gpus: int) -> list[torch.device]:
    """The GPUs over which the layers are split, or else the single device."""
    if device.type != "cuda" or gpus == 1:
        return [device]
    if (present := torch.cuda.device_count()) < gpus:
        raise ModelError(Reason.LOAD_FAILED, f"requirements.gpus is {gpus}, but CUDA has {present} devices.")
    return [torch.device("cuda", number) for number in range(gpus)]


def computes_in_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities()
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def checkpoint_dtype(folder: str) -> torch.dtype | None:
    """The dtype that the import found, and that the pod was sized for."""
    files = Folder(Path(folder))
    config = read_json(files, "config.json") if "config.json" in files.names else {}
    return DTYPES.get(dtype_of(config, checkpoint_tensors(files)) or "")


def choose_dtype(
    asked: Dtype, checkpoint: torch.dtype | None, device: torch.device, quantization: str = "none"
) -> torch.dtype:
    kind: Device = "gpu" if device.type == "cuda" else "cpu"
    name = None if checkpoint is None else dtype_name(checkpoint)
    return DTYPES[resolve_dtype(asked, quantization, name, kind, has_bfloat16=computes_in_bfloat16(device))]


def dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def cpu_quota(cgroup: Path = CGROUP) -> float:
    """Reads the container's CPU limit, in cores, from cgroup v2 or v1."""
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        try:
            quota, period = " ".join((cgroup / name).read_text() for name in files).split()
        except OSError:
            continue
        return math.inf if quota in ("max", "-1") else int(quota) / int(period)
    return math.inf


def limit_threads() -> int:
    """Caps torch's threads at the CPU limit. torch counts the node's cores, and extra threads only spin."""
    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(max(1, int(min(torch.get_num_threads(), cpu_quota()))))
    return torch.get_num_threads()


def limit_kernel_caches() -> None:
    """Shrinks oneDNN's kernel caches, which by default keep about 500 MiB of code for different shapes."""
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "192")
