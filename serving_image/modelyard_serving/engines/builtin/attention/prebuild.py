"""Builds the CPU kernels that a model will likely need, on an idle core while transformers is imported."""

import json
import threading
from contextlib import suppress
from pathlib import Path

import torch

from modelyard._internal.launch import ServingSpec
from modelyard.errors import ModelError
from modelyard_serving.device import checkpoint_dtype, choose_dtype
from modelyard_serving.engines.builtin.attention.backend import AttentionSpec
from modelyard_serving.engines.builtin.attention.cpu import attention_kernel
from modelyard_serving.kernels.build import load_kernel
from modelyard_serving.store.model_config import attention_of, text_part


def _build(spec: ServingSpec) -> None:
    # A wrong guess or a bad config costs nothing: loading does it all again, and says what is wrong.
    with suppress(OSError, ValueError, AttributeError, ModelError):
        config = json.loads(Path(spec.folder, "config.json").read_bytes())
        dtype = choose_dtype(
            spec.config.dtype, checkpoint_dtype(spec.folder), torch.device("cpu"), spec.config.quantization
        )
        if shape := attention_of(text_part(config)):
            attention_kernel(
                AttentionSpec(shape.query_heads, shape.kv_heads, shape.head_size, shape.head_size, 1), dtype
            )
        if dtype == torch.bfloat16:
            load_kernel("gemv")


def build_kernels_ahead(spec: ServingSpec) -> None:
    if spec.accelerator == "cpu" and spec.config.engine != "vllm":
        threading.Thread(target=_build, args=(spec,), name="kernels", daemon=True).start()
