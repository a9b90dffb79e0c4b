"""Picks the device and the dtype, and runs torch.compile, for the models that use no engine."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import nn
from transformers.utils.logging import disable_progress_bar

from modelyard.resources.schema import Json
from modelyard_common.launch import ServingSpec
from modelyard_serving.device import (
    checkpoint_dtype,
    choose_dtype,
    dtype_name,
    limit_kernel_caches,
    limit_threads,
    limit_vram,
    serving_device,
)
from modelyard_serving.models.fused_encoder import fuse_encoders
from modelyard_serving.models.packed_linears import pack_linears
from modelyard_serving.models.pretrained import load_pretrained

logger = logging.getLogger(__name__)

without_gradients = torch.no_grad()


class Runtime:
    def __init__(self, spec: ServingSpec) -> None:
        disable_progress_bar()
        limit_kernel_caches()
        self.spec, self.threads, self.device = spec, limit_threads(), serving_device(spec)
        limit_vram(self.device, spec.vram_bytes)
        self.dtype = choose_dtype(spec.config.dtype, None, self.device)
        self.compile_state = "off"

    def follow(self, checkpoint: torch.dtype | None) -> torch.dtype:
        """Resolves `dtype: auto` from the checkpoint's dtype."""
        self.dtype = choose_dtype(self.spec.config.dtype, checkpoint, self.device)
        return self.dtype

    def follow_config(self) -> torch.dtype:
        return self.follow(checkpoint_dtype(self.spec.folder))

    def load(self, model_class: Any) -> Any:
        """Loads a transformers model from the spec's folder onto the device."""
        model = load_pretrained(
            model_class, self.spec.folder, self.follow_config(), self.spec.config.trust_remote_code
        )
        return nn.Module.to(model, self.device)

    def fuse(self, model: nn.Module, *, has_decoder: bool = False) -> None:
        """Not if an own app's or the model's code may read the layers, or torch is to compile them."""
        if not (self.spec.app or self.spec.config.trust_remote_code or self.spec.config.compile):
            fuse_encoders(model)
            if has_decoder:
                pack_linears(model)

    def compile(self, modules: Sequence[nn.Module], warm_up: Callable[[], object], **options: Any) -> None:
        """Compiles the modules by running `warm_up`. If that fails, they run eagerly."""
        try:
            for module in modules:
                module.compile(**options)
            warm_up()
        except Exception as error:
            logger.warning("Compiling failed, so the model runs eagerly.", exc_info=True)
            self.compile_state = f"failed: {' '.join(str(error).split())[:300]}"
            # torch has no public way to undo `compile`.
            for module in modules:
                module._compiled_call_impl = None

    def describe(self) -> Json:
        return {
            "device": self.device.type,
            "dtype": dtype_name(self.dtype),
            "threads": self.threads,
            "compile": self.compile_state,
        }
