"""Builds the kernels that a model will likely want while transformers is imported, on the idle core."""

import json
import threading
from contextlib import suppress
from pathlib import Path

import torch

from modelyard.launch import ServingSpec
from modelyard_serving.engine.batching.attention import Heads
from modelyard_serving.engine.device import choose_dtype
from modelyard_serving.engine.kernels.attention import attention_kernel
from modelyard_serving.engine.kernels.building import load_kernel
from modelyard_serving.importer.shapes import attention_of, text_part


def _build(spec: ServingSpec) -> None:
    # A wrong guess or a bad config costs nothing: loading does it all again, and says what is wrong.
    with suppress(OSError, ValueError, AttributeError):
        config = json.loads(Path(spec.folder, "config.json").read_bytes())
        is_bfloat16 = (config.get("dtype") or config.get("torch_dtype")) == "bfloat16"
        dtype = choose_dtype(spec.config.dtype, torch.bfloat16 if is_bfloat16 else None, torch.device("cpu"))
        if shape := attention_of(text_part(config)):
            attention_kernel(
                Heads(shape.query_heads, shape.key_heads, shape.head_size, shape.head_size, 1), dtype
            )
        if dtype == torch.bfloat16:
            load_kernel("product")


def build_kernels_ahead(spec: ServingSpec) -> None:
    if spec.accelerator == "cpu" and spec.config.engine == "builtin":
        threading.Thread(target=_build, args=(spec,), name="kernels", daemon=True).start()
