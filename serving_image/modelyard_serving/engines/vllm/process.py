"""Starts vLLM's own server on a private socket, with the options that the config maps to."""

import contextlib
import os
import shutil
import sys
import threading
import time
from pathlib import Path
from tempfile import mkdtemp

import httpx2
import torch

from modelyard._internal.launch import ServingSpec
from modelyard._internal.sizing import SEQUENCES_WITH_STATE, cache_tokens
from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_serving.device import dtype_name
from modelyard_serving.engines.child_process import exception_in, start_child_process
from modelyard_serving.store.model_config import CacheLayout

PYTHON_VARIABLE = "MODELYARD_VLLM_PYTHON"
MAX_RUNNING = {"cpu": 64, "cuda": 256}
PRIVATE = {"VLLM_NO_USAGE_STATS": "1", "VLLM_HOST_IP": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo"}


def options(spec: ServingSpec, device: str, dtype: torch.dtype, layout: CacheLayout | None) -> list[str]:
    config = spec.config
    chosen: dict[str, object] = {
        "model": spec.folder,
        "dtype": dtype_name(dtype),
        "max-model-len": config.max_total_tokens,
        "max-num-seqs": MAX_RUNNING[device],
        "tensor-parallel-size": spec.gpus if device == "cuda" else 1,
        # Not the model's own sampling defaults, which the built-in engine does not use either.
        "generation-config": "vllm",
        # The grammars are written for llguidance.
        "structured-outputs-config.backend": "guidance",
    }
    if layout and (device == "cpu" or config.cache_tokens):
        # vLLM keeps a block or two for itself.
        tokens = cache_tokens(config, "cpu") + 512
        states = layout.state_bytes * SEQUENCES_WITH_STATE["gpu" if device == "cuda" else "cpu"]
        chosen["kv-cache-memory-bytes"] = (
            tokens * (layout.full_values + layout.window_values) * dtype.itemsize + states
        ) // spec.gpus
    flags = [
        "enable-prompt-tokens-details",
        "disable-uvicorn-access-log",
        "disable-log-stats",
        "language-model-only",
    ]
    flags += ["trust-remote-code"] if config.trust_remote_code else []
    flags += [] if config.compile else ["enforce-eager"]
    return [*(f"--{name}={value}" for name, value in chosen.items()), *(f"--{flag}" for flag in flags)]


class VllmProcess:
    def __init__(self, arguments: list[str]) -> None:
        python = shutil.which(os.environ.get(PYTHON_VARIABLE, ""))
        if python is None:
            message = (
                f"engine is vllm, but {PYTHON_VARIABLE} names no Python with vLLM. The vllm image sets it."
            )
            raise ModelError(Reason.LOAD_FAILED, message)
        self.socket = str(Path(mkdtemp(), "vllm.sock"))
        self._first_error: str | None = None
        path = f"{Path(python).parent}{os.pathsep}{os.environ.get('PATH', '')}"
        # By default, vLLM's CPU build leaves a core idle.
        variables = {"VLLM_CPU_NUM_OF_RESERVED_CPU": "0", **PRIVATE, **os.environ, "PATH": path}
        command = [python, "-m", "vllm.entrypoints.openai.api_server", f"--uds={self.socket}", *arguments]
        self._process = start_child_process(command, variables)
        self._relay = threading.Thread(target=self._relay_log, name="vllm-log", daemon=True)
        self._relay.start()

    def _relay_log(self) -> None:
        for line in self._process.stdout or ():
            sys.stderr.write(line)
            if "WARNING" not in line:
                self._first_error = self._first_error or exception_in(line)

    def problem(self) -> str | None:
        code = self._process.poll()
        return None if code is None else f"vLLM ended with code {code}. {self._first_error or ''}".strip()

    def wait_until_ready(self) -> None:
        with httpx2.Client(transport=httpx2.HTTPTransport(uds=self.socket), timeout=None) as http:
            while self._process.poll() is None:
                with contextlib.suppress(httpx2.TransportError):
                    # A first generation, since that is when some kernels are built.
                    answer = http.post("http://vllm/v1/completions", json={"prompt": [0], "max_tokens": 2})
                    if answer.is_error:
                        message = f"vLLM answered its first request with {answer.status_code}: {answer.text}"
                        raise ModelError(Reason.LOAD_FAILED, message)
                    self._first_error = None
                    return
                time.sleep(0.5)
        self._relay.join(2)
        raise ModelError(Reason.LOAD_FAILED, str(self.problem()))
