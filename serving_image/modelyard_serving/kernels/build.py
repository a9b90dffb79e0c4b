"""Compiles a C++ kernel for this CPU, which takes under a second, and caches the library."""

import ctypes
import hashlib
import logging
import os
import platform
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from modelyard._internal.launch import cache_folder

logger = logging.getLogger(__name__)

SOURCES = Path(__file__).parent
# Sums may be reordered, but NaN must survive, which rules out -ffast-math.
FLAGS = "-std=c++17 -O3 -march=native -fopenmp -shared -fPIC -fno-math-errno -fno-trapping-math"
FLAGS += " -fno-signed-zeros -fassociative-math"
FLAGS += " -mprefer-vector-width=512" if platform.machine() == "x86_64" else ""


def compiler() -> str:
    return os.environ.get("CXX", "g++")


@cache
def _load(command: tuple[str, ...], folder: Path) -> ctypes.CDLL | None:
    sources = [file.read_bytes() for file in sorted(SOURCES.glob("*.[ch]*"))]
    identity = repr((command, sources, sorted(torch.cpu.get_capabilities().items())))
    library = folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.so"
    try:
        if not library.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=folder) as scratch:
                subprocess.run([*command, "-o", built := Path(scratch, library.name)], check=True)
                built.replace(library)
        return ctypes.CDLL(str(library))
    except (OSError, subprocess.CalledProcessError) as error:
        logger.warning("Using torch's slower operators, since a kernel cannot be built: %s", error)
        return None


def load_kernel(name: str, **sizes: int) -> ctypes.CDLL | None:
    definitions = (f"-D{key}={value}" for key, value in sizes.items())
    return _load(
        (compiler(), *FLAGS.split(), *definitions, str(SOURCES / f"{name}.cpp")), cache_folder() / "kernels"
    )
