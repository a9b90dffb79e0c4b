"""The device, the dtype and compiling, for a model that runs as its library has it."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import nn
from transformers import AutoConfig
from transformers.utils.logging import disable_progress_bar

from modelyard.launch import ServingSpec
from modelyard.resources.schema import Json
from modelyard_serving.engine.device import (
    choose_device,
    choose_dtype,
    dtype_name,
    limit_kernel_caches,
    limit_threads,
)
from modelyard_serving.engine.weights.loading import read_whole

logger = logging.getLogger(__name__)

without_gradients = torch.no_grad()


class Runtime:
    def __init__(self, spec: ServingSpec) -> None:
        disable_progress_bar()
        limit_kernel_caches()
        self.spec, self.threads, self.device = spec, limit_threads(), choose_device(spec.accelerator)
        self.dtype = choose_dtype(spec.config.dtype, None, self.device)
        self.compile_state = "off"

    def follow(self, checkpoint: torch.dtype | None) -> torch.dtype:
        """Settles what `dtype: auto` means."""
        self.dtype = choose_dtype(self.spec.config.dtype, checkpoint, self.device)
        return self.dtype

    def follow_config(self) -> torch.dtype:
        return self.follow(
            AutoConfig.from_pretrained(
                self.spec.folder, trust_remote_code=self.spec.config.trust_remote_code
            ).dtype
        )

    def load(self, model_class: Any) -> Any:
        """A model of transformers, from the spec's folder and on the device."""
        model = read_whole(
            model_class, self.spec.folder, self.follow_config(), self.spec.config.trust_remote_code
        )
        return nn.Module.to(model, self.device)

    def compile(self, modules: Sequence[nn.Module], warm_up: Callable[[], object], **options: Any) -> None:
        """If that fails, they go on eagerly."""
        try:
            for module in modules:
                module.compile(**options)
            warm_up()
        except Exception as error:
            logger.warning("Compiling failed, so the model runs eagerly.", exc_info=True)
            self.compile_state = f"failed: {' '.join(str(error).split())[:300]}"
            for module in modules:
                module._compiled_call_impl = None

    def describe(self) -> Json:
        return {
            "device": self.device.type,
            "dtype": dtype_name(self.dtype),
            "threads": self.threads,
            "compile": self.compile_state,
        }
