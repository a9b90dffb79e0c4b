"""Starts the servers that a benchmark measures."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from urllib.request import Request, urlopen

from hack.processes import free_port
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard.tasks import Task
from modelyard_common.launch import SERVER_MODULE, SPEC_VARIABLE, ServingSpec


@dataclass(frozen=True)
class Server:
    url: str
    pid: int | None = None
    start_seconds: float | None = None

    def get(self, path: str, headers: dict[str, str] | None = None) -> Json:
        with urlopen(Request(self.url + path, headers=headers or {}), timeout=30) as response:
            document: Json = json.load(response)
        return document

    def post(self, path: str, body: Json) -> Json:
        with urlopen(self.url + path, json.dumps(body).encode(), timeout=600) as response:
            document: Json = json.load(response)
        return document

    def peak_mebibytes(self) -> int | None:
        return peak_mebibytes(self.pid)


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def peak_mebibytes(pid: int | None) -> int | None:
    return resident_mebibytes(pid, "VmHWM")


def resident_mebibytes(pid: int | None, field: str = "VmRSS") -> int | None:
    status = Path(f"/proc/{pid}/status")
    found = re.search(rf"{field}:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) // 1024 if found else None


def answers(url: str) -> bool:
    try:
        urlopen(url, timeout=30).close()
    except OSError:
        return False
    return True


@contextmanager
def _started(arguments: list[str], variables: dict[str, str], pod: str | None = None) -> Iterator[Server]:
    """With `pod`, at that address and a pod's port."""
    host, port = (pod, 8000) if pod else ("127.0.0.1", free_port())
    url, began = f"http://{host}:{port}", time.perf_counter()
    command = [sys.executable, "-m", *arguments, "--port", str(port)]
    with (
        TemporaryFile("w+") as log,
        subprocess.Popen(command, env=os.environ | variables, stderr=log) as process,
    ):
        try:
            while not answers(f"{url}/readyz"):
                if process.poll() is not None:
                    log.seek(0)
                    raise SystemExit(log.read())
                time.sleep(0.05)
            yield Server(url, process.pid, time.perf_counter() - began)
        finally:
            process.kill()


@contextmanager
def modelyard(
    folder: Path,
    config: Config,
    task: Task = Task.TEXT2TEXT,
    pod: str | None = None,
    tree: Path | None = None,
    **fields: Any,
) -> Iterator[Server]:
    """With `tree`, the server runs the code of that checkout."""
    # The operator settles `auto` before a pod sees it.
    config = config.model_copy(update={"engine": "builtin"}) if config.engine == "auto" else config
    spec = ServingSpec(model="model", task=task, folder=str(folder), config=config, **fields)
    variables = {SPEC_VARIABLE: spec.model_dump_json(exclude_none=True)}
    if tree:
        variables["PYTHONPATH"] = os.pathsep.join(str(tree / part) for part in ("sdk", "serving_image"))
    with _started([SERVER_MODULE, "--host", pod or "127.0.0.1"], variables, pod) as server:
        yield server


@contextmanager
def baseline(folder: Path) -> Iterator[Server]:
    with _started(["benchmarks.baseline", str(folder)], {}) as server:
        yield server
