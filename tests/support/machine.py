"""Processes, ports and waiting."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".sandbox/tools/bin"
SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"


def install(part):
    """Skips the test where the part cannot be had. In CI that is a failure."""
    check = subprocess.run([ROOT / "hack/install", "missing", part], capture_output=True, text=True)
    if check.returncode:
        reason = f"no {part} here: {check.stdout.strip()}"
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    subprocess.run([ROOT / "hack/install", part], check=True)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=30):
    """Returns the first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"not true within {seconds} s"
        time.sleep(0.05)
    return result


@contextmanager
def running(command, log, **variables):
    with log.open("ab") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | variables)
    try:
        yield process
    finally:
        process.kill()
        process.wait()
