"""From a request to a sleeping model to its first token, by stage. Run it with `hack/sandbox exec`."""

import argparse
import json
import os
import re
import subprocess
import time
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from statistics import median
from urllib.request import urlopen

from hack.control_plane import ROOT
from hack.processes import eventually

PODS = ("-l", "modelyard.dev/workload")
STAGES = (
    "the operator scales the workload",
    "Kubernetes starts the container",
    "Python starts the HTTP server",
    "the model loads",
    "the pod is found, and gives a token",
)


def _kubectl(*arguments: str) -> str:
    return subprocess.check_output(["kubectl", *arguments], text=True, stderr=subprocess.DEVNULL)


def _server_started() -> float:
    """The sandbox's pods are among its processes."""
    pid = subprocess.check_output(
        ["pgrep", "--oldest", "--full", "python -m modelyard_serving$"], text=True
    ).strip()
    ticks = int(Path(f"/proc/{pid}/stat").read_text().split()[21])
    return time.time() - time.clock_gettime(time.CLOCK_BOOTTIME) + ticks / os.sysconf("SC_CLK_TCK")


def _scaled_at() -> float:
    log = _kubectl("logs", "-n", "modelyard", "-l", "app.kubernetes.io/name=modelyard-operator", "--tail=20")
    writes = [
        one for one in map(json.loads, log.splitlines()) if one.get("object", "").startswith("deployments/")
    ]
    return max(datetime.fromisoformat(one["time"]).timestamp() for one in writes)


def _wake() -> list[float]:
    eventually(
        lambda: (
            not _kubectl("get", "pods", *PODS, "-o=name") and "idle" in _kubectl("get", "modeldeployments")
        ),
        300,
    )
    time.sleep(3)
    body = {"messages": [{"role": "user", "content": "Hello"}], "max_tokens": 1}
    asked = time.time()
    urlopen("http://chat.default.svc/v1/chat/completions", json.dumps(body).encode()).close()
    answered = time.time()
    [(stamp, seconds)] = re.findall(r"(\S+) .*Loaded in ([\d.]+) s", _kubectl("logs", *PODS, "--timestamps"))
    loaded = datetime.fromisoformat(stamp).timestamp()
    moments = [asked, _scaled_at(), _server_started(), loaded - float(seconds), loaded, answered]
    return [later - earlier for earlier, later in pairwise(moments)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    example, dozy = (
        str(ROOT / "examples/chat.yaml"),
        {"spec": {"autoscaling": {"minReplicas": 0, "idleSeconds": 2}}},
    )
    _kubectl("apply", "-f", example)
    _kubectl("patch", "modeldeployment/chat", "--type=merge", "-p", json.dumps(dozy))
    try:
        rounds = [_wake() for _ in range(parser.parse_args().rounds)]
    finally:
        _kubectl("delete", "-f", example)
    for name, seconds in zip(
        (*STAGES, "in all"), (*zip(*rounds, strict=True), list(map(sum, rounds))), strict=True
    ):
        print(f"{name} | {median(seconds):.2f} ({min(seconds):.2f} to {max(seconds):.2f})")


if __name__ == "__main__":
    main()
