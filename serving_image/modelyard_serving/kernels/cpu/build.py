"""Finds or builds the kernels' library for this CPU. Run as a module, it builds all targets for an image."""

import ctypes
import hashlib
import logging
import os
import platform
import subprocess
import threading
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from modelyard_common.launch import cache_folder

logger = logging.getLogger(__name__)

SOURCES = Path(__file__).parent
PREBUILT = SOURCES / "built"
# NaN must survive, which rules out -ffast-math.
FLAGS = "-std=c++17 -O2 -ftree-vectorize -fopenmp -shared -fPIC -ffp-contract=fast -fno-math-errno -Wno-psabi"
# Keyed by torch's capability names, so that ATEN_CPU_CAPABILITY selects among these too.
X86_TARGETS = {
    "AVX2": "-DLANES=8 -mavx2 -mfma",
    "AVX512": "-DLANES=16 -mavx512f -mavx512vl -mavx512bw -mavx512dq -mfma",
}
X86_TARGETS["AVX512_BF16"] = X86_TARGETS["AVX512"] + " -mavx512bf16"
ANY_TARGET = "-DLANES=4"

_POINTER, _COUNT = ctypes.c_void_p, ctypes.c_int64
SIGNATURES = {
    "modelyard_linear": (_POINTER, _POINTER, _COUNT, _POINTER),
    "modelyard_attend": (_POINTER,) * 6,
    "modelyard_delta_rule": (_POINTER, _POINTER, _COUNT, _POINTER, _POINTER),
    "modelyard_decode": (_POINTER,) * 2,
    "modelyard_encode": (_POINTER, _POINTER, _COUNT, *[_POINTER] * 4),
    "modelyard_choose": (_POINTER, _COUNT, _COUNT, _POINTER, _POINTER),
}
_building = threading.Lock()


def compiler() -> str:
    return os.environ.get("CXX", "g++")


def _file_name(target: str) -> str:
    sources = [file.read_bytes() for file in sorted(SOURCES.glob("*.[ch]*"))]
    return (
        f"{hashlib.sha256(repr((platform.machine(), FLAGS, target, sources)).encode()).hexdigest()[:16]}.so"
    )


def build(target: str, folder: Path) -> Path:
    if not (path := folder / _file_name(target)).exists():
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            command = [compiler(), *FLAGS.split(), *target.split(), str(SOURCES / "library.cpp")]
            subprocess.run([*command, "-o", built := Path(scratch, path.name)], check=True)
            built.replace(path)
    return path


def own_target() -> str:
    name = torch.backends.cpu.get_cpu_capability()
    if name == "AVX512" and torch.cpu.get_capabilities().get("avx512_bf16"):
        name = "AVX512_BF16"
    return X86_TARGETS.get(name, ANY_TARGET)


@cache
def _load(target: str) -> ctypes.CDLL | None:
    try:
        path = PREBUILT / _file_name(target)
        loaded = ctypes.CDLL(str(path if path.exists() else build(target, cache_folder() / "kernels")))
    except (OSError, subprocess.CalledProcessError) as error:
        logger.warning("Using torch's slower operators, since the CPU kernels cannot be built: %s", error)
        return None
    for name, arguments in SIGNATURES.items():
        getattr(loaded, name).argtypes = arguments
    return loaded


def library() -> ctypes.CDLL | None:
    """The kernels' library, or None if there is neither a prebuilt one nor a working compiler."""
    with _building:
        return _load(own_target())


def address(tensor: torch.Tensor | None) -> int | None:
    """The tensor's raw pointer. The caller must keep the tensor alive."""
    assert tensor is None or tensor.is_contiguous()
    return None if tensor is None else tensor.data_ptr()


def floats(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.float().contiguous()


if __name__ == "__main__":
    for one in (ANY_TARGET, *(X86_TARGETS.values() if platform.machine() == "x86_64" else ())):
        build(one, PREBUILT)
