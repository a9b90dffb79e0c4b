"""Processes, ports, certificates and waiting, for the tests and the benchmarks."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def self_signed(stem: Path) -> tuple[Path, Path]:
    """Makes a certificate for loopback, and its key."""
    certificate, key = stem.with_suffix(".crt"), stem.with_suffix(".key")
    request = ("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test")
    options = ("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", str(key), "-out", str(certificate))
    subprocess.run([*request, *options], check=True, capture_output=True)
    return certificate, key


def eventually(check: Callable[[], Result], seconds: float = 30) -> Result:
    """Returns the first true result of `check`."""
    deadline = time.monotonic() + seconds
    while True:
        began = time.monotonic()
        if result := check():
            return result
        now = time.monotonic()
        assert now < deadline, f"not true within {seconds} s"
        # A costly check, such as a run of kubectl, must leave the cores to what it waits for.
        time.sleep(min(max(0.05, 3 * (now - began)), 0.5))


@contextmanager
def running(command: Sequence[str | Path], log: Path, **variables: str) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("ab") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | variables)
    try:
        yield process
    finally:
        process.kill()
        process.wait()
