"""Builds the CPU kernels that a model will likely need, on an idle core while transformers is imported."""

import json
import threading
from contextlib import suppress
from pathlib import Path

import torch

from modelyard._internal.launch import ServingSpec
from modelyard_serving.device import choose_dtype
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.attention.cpu import attention_kernel
from modelyard_serving.kernels.build import load_kernel
from modelyard_serving.store.model_config import attention_of, text_part


def _build(spec: ServingSpec) -> None:
    # A wrong guess or a bad config costs nothing: loading does it all again, and says what is wrong.
    with suppress(OSError, ValueError, AttributeError):
        config = json.loads(Path(spec.folder, "config.json").read_bytes())
        is_bfloat16 = (config.get("dtype") or config.get("torch_dtype")) == "bfloat16"
        dtype = choose_dtype(spec.config.dtype, torch.bfloat16 if is_bfloat16 else None, torch.device("cpu"))
        if shape := attention_of(text_part(config)):
            attention_kernel(
                AttentionSpec(shape.query_heads, shape.kv_heads, shape.head_size, shape.head_size, 1), dtype
            )
        if dtype == torch.bfloat16:
            load_kernel("gemv")


def build_kernels_ahead(spec: ServingSpec) -> None:
    if spec.accelerator == "cpu" and spec.config.engine == "builtin":
        threading.Thread(target=_build, args=(spec,), name="kernels", daemon=True).start()
