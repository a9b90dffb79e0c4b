"""A build step of the vLLM image. It fails the build if vLLM would lack a library or a program."""

import shutil
import subprocess
import sys
from tempfile import TemporaryDirectory

from modelyard_serving.engines.vllm.process import MODULE, environment, vllm_python

# Triton builds its launcher with gcc, inductor its host code with g++, and some extensions use ninja.
PROGRAMS = ("sh", "gcc", "g++", "ninja", "/sbin/ldconfig")
# Run by vLLM's Python. It needs no GPU and no driver, and writes only to its home.
CHECK = f"""
import os, subprocess, sys, sysconfig
import cv2, llguidance, torch, torchvision, triton, xgrammar
import {MODULE}, vllm.entrypoints.cli.serve, vllm.entrypoints.scale_out.token_in_token_out.api_router

assert torch.version.cuda, "this is torch's CPU build"
assert os.path.exists(os.path.join(sysconfig.get_path("include"), "Python.h")), "Python.h is missing"
subprocess.run([triton.knobs.nvidia.ptxas.path, "--version"], check=True, capture_output=True)
folder = os.path.dirname(sys.modules["vllm"].__file__)
for name in sorted(one for one in os.listdir(folder) if one.endswith(".so")):
    # torch has loaded its own libraries by the time that vLLM loads these. The driver comes from the node.
    loaded = {{os.path.basename(line.split()[-1]) for line in open("/proc/self/maps")}}
    linked = subprocess.run(["ldd", os.path.join(folder, name)], capture_output=True, text=True).stdout
    absent = {{line.split()[0] for line in linked.splitlines() if "not found" in line}} - {{"libcuda.so.1"}}
    absent = {{one for one in absent if not any(it.startswith(one) for it in loaded)}}
    assert not absent, f"{{name}} lacks {{absent}}"

from flashinfer.jit.page import gen_page_module
from vllm.utils.flashinfer import has_flashinfer

assert has_flashinfer(), "vLLM finds no nvcc"
gen_page_module().build_and_load()
"""


def main() -> None:
    variables = environment({})
    if absent := [name for name in PROGRAMS if not shutil.which(name, path=variables["PATH"])]:
        sys.exit(f"The image lacks {', '.join(absent)}.")
    with TemporaryDirectory() as scratch:
        # An empty library stands for the driver, which a kernel is linked with.
        subprocess.run(["gcc", "-shared", "-xc", "/dev/null", "-o", f"{scratch}/libcuda.so.1"], check=True)
        variables |= {"HOME": scratch, "LIBRARY_PATH": scratch, "FLASHINFER_CUDA_ARCH_LIST": "8.9"}
        subprocess.run([vllm_python(), "-P", "-c", CHECK], env=variables, check=True)


if __name__ == "__main__":
    main()
