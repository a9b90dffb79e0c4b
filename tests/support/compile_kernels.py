"""Compiles each Triton kernel at real models' sizes for one GPU architecture, with no GPU.

python -m tests.support.compile_kernels 90 prints a line of JSON for each, with what ptxas says of it.
"""

import json
import os
import re
import subprocess
import sys
from tempfile import TemporaryDirectory
from types import SimpleNamespace

os.environ["TRITON_INTERPRET"] = "0"

import torch
import triton
from triton.backends.compiler import GPUTarget
from triton.runtime.jit import JITFunction

from modelyard_serving.kernels.gpu import elementwise, quantized, sampling
from modelyard_serving.kernels.gpu.paged_attention import PagedLayer

BF16 = torch.bfloat16
# Query heads, KV heads, head size, dtype and settings.
ATTENTION = {
    "Qwen3-8B": (32, 8, 128, BF16, {}),
    "Qwen3-8B in float16": (32, 8, 128, torch.float16, {}),
    "Qwen3-8B in float32": (32, 8, 128, torch.float32, {}),
    "Qwen2.5-7B": (28, 4, 128, BF16, {}),
    "Phi-3": (32, 32, 96, BF16, {}),
    "Gemma 2": (16, 8, 256, BF16, {"window": 4096, "softcap": 50.0}),
    "Gemma 4": (32, 4, 512, BF16, {}),
    "gpt-oss": (64, 8, 64, BF16, {"window": 128, "sinks": torch.zeros(64, dtype=BF16)}),
    "DeepSeek V3": (128, 1, 576, BF16, {}),
}


def attention(heads, kv_heads, size, dtype, settings):
    cache, numbers = torch.zeros(16, kv_heads, size, dtype=dtype), torch.zeros(512, 256, dtype=torch.int64)
    layer = PagedLayer(cache, cache, 16, 0.1, **{"window": None, "softcap": None, "sinks": None} | settings)
    queries = torch.zeros(16, heads, size, dtype=dtype)
    layer.store(numbers, cache, cache)
    for sequences, longest in [(1, 1), (512, 1), (1, 16)]:
        layer.attend(queries, queries, numbers, numbers, numbers, range(sequences), longest)


def others():
    hidden, heads = torch.zeros(1, 64, 4096, dtype=BF16), torch.zeros(1, 2, 32, 128, dtype=BF16)
    for values in (hidden, heads, torch.zeros(1, 2, 16384, dtype=BF16)):
        elementwise.rms_norm(values, values[0, 0].flatten()[: values.shape[-1]], 1e-6)
    elementwise.rope(heads[0], heads[0], heads[0, :, 0], heads[0, :, 0])
    elementwise.swiglu(hidden, hidden)
    for quantize in (quantized.int8, quantized.int4):
        for rows in (1, 64):
            quantize(torch.ones(256, 4096, dtype=BF16), None)(hidden[:, :rows])
    for dtype in (BF16, torch.float32):
        sampling.choose(torch.zeros(1, 151936, dtype=dtype), torch.zeros(1, 5))


def assemble(ptx):
    [target] = re.findall(r"^\.target (\w+)", ptx, re.MULTILINE)
    with TemporaryDirectory() as folder:
        command = [triton.knobs.nvidia.ptxas.path, "-v", f"--gpu-name={target}", "-", "-o", f"{folder}/out"]
        said = subprocess.run(command, input=ptx, capture_output=True, text=True, check=True).stderr
    return {
        "registers": int(re.search(r"Used (\d+) registers", said)[1]),
        "spilled": int(re.search(r"(\d+) bytes spill stores", said)[1]),
    }


def main(capability):
    driver = SimpleNamespace(
        get_current_target=lambda: GPUTarget("cuda", capability, 32),
        get_current_device=lambda: 0,
        get_current_stream=lambda _: 0,
    )
    triton.runtime.driver.set_active(driver)
    run, seen = JITFunction.run, set()

    def compile_only(kernel, *arguments, warmup, **options):
        compiled = run(kernel, *arguments, warmup=True, **options)
        if compiled.hash not in seen:
            seen.add(compiled.hash)
            about = {"case": case, "kernel": compiled.name, "rows": options.get("row_tile")}
            print(json.dumps(about | {"shared": compiled.metadata.shared} | assemble(compiled.asm["ptx"])))

    JITFunction.run = compile_only
    for case, shape in ATTENTION.items():  # noqa: B007
        # A GPU with no bfloat16 runs such a model in float32. A latent cache does not fit its shared memory.
        if capability >= 80 or shape[3] != BF16:
            attention(*shape)
        elif shape[2] <= 256:
            attention(*shape[:3], torch.float32, {**shape[4], "sinks": None})
    case = "others"
    others()


if __name__ == "__main__":
    main(int(sys.argv[1]))
