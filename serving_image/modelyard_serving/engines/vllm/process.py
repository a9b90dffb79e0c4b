"""Runs `vllm serve` as a child process, and says why it ended."""

import os
import re
import shutil
import signal
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.launch import VLLM_PYTHON_VARIABLE
from modelyard_serving.engines.child_process import exception_in, start_child_process

MODULE = "vllm.entrypoints.cli.main"
# Defaults for vLLM's environment. The pod's own variables override them.
VARIABLES = {
    "VLLM_NO_USAGE_STATS": "1",
    # vLLM listens only on a socket in this container.
    "VLLM_ALLOW_RUNTIME_LORA_UPDATING": "1",
    # Every model would otherwise wait for nvcc at its start.
    "VLLM_USE_FLASHINFER_SAMPLER": "0",
    # By default there is one nvcc for each of the node's cores, and each takes gigabytes.
    "MAX_JOBS": "2",
    # By default, vLLM's CPU build leaves a core idle.
    "VLLM_CPU_NUM_OF_RESERVED_CPU": "0",
}


def vllm_python() -> str:
    if python := shutil.which(os.environ.get(VLLM_PYTHON_VARIABLE, "")):
        return python
    message = f"engine is vllm, but {VLLM_PYTHON_VARIABLE} names no Python with vLLM. The vllm image sets it."
    raise ModelError(Reason.LOAD_FAILED, message)


def environment(defaults: Mapping[str, str]) -> dict[str, str]:
    """vLLM's environment, with its own programs, such as ninja, on the PATH."""
    path = f"{Path(vllm_python()).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    return {**VARIABLES, **defaults, **os.environ, "PATH": path}


class VllmProcess:
    def __init__(self, arguments: list[str], variables: Mapping[str, str]) -> None:
        self.first_error: str | None = None
        self._last_line = ""
        self._stopped_for: str | None = None
        command = [vllm_python(), "-P", "-m", MODULE, "serve", *arguments]
        self._process = start_child_process(command, environment(variables))
        self._relay = threading.Thread(target=self._relay_log, name="vllm-log", daemon=True)
        self._relay.start()

    def _relay_log(self) -> None:
        for line in self._process.stdout or ():
            sys.stderr.write(line)
            self._last_line = line.strip() or self._last_line
            # pydantic, which checks vLLM's options, gives the cause on the next line.
            if self.first_error and re.search(r"validation errors? for \w+$", self.first_error):
                self.first_error += f": {line.strip()}"
            elif "WARNING" not in line:
                self.first_error = self.first_error or exception_in(line)

    def forget_errors(self) -> None:
        """Forgets the logged errors. Call it once vLLM has answered, which shows that they were not fatal."""
        self.first_error = None

    def stop(self, cause: str) -> None:
        """Kills vLLM and its workers. Only the first cause is kept."""
        if not self.problem():
            self._stopped_for = cause
        self._kill()

    def _kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def wait(self) -> str:
        """Waits for vLLM to exit and for its log to be read, and returns why it ended."""
        self._process.wait()
        self._kill()
        self._relay.join(2)
        return str(self.problem())

    def problem(self) -> str | None:
        if self._stopped_for or (code := self._process.poll()) is None:
            return self._stopped_for
        how = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"ended with code {code}"
        return f"vLLM {how}. {self.first_error or (self._last_line if code > 0 else '')}".strip()
