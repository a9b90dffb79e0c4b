"""Finds and kills the sandbox's pods and nodes."""

import json
import os
import signal
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path

from hack.processes import eventually
from tests.support.sandbox import SANDBOX, inside, kubectl

SECOND, THIRD = "sandbox-2", "sandbox-3"
# A lost node's pods are otherwise evicted after five minutes.
IMPATIENT = [
    {"key": f"node.kubernetes.io/{key}", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 0}
    for key in ("unreachable", "not-ready")
]
home = partial(inside, "kubectl", "--namespace", "modelyard")


def run(*arguments):
    subprocess.run([SANDBOX, *arguments], check=True)


def join(name, *, in_pool=True):
    run("join", name[-1])
    eventually(lambda: not inside("kubectl", "get", "node", name, "-o=jsonpath={.spec.taints}"), 60)
    inside("kubectl", "label", "--overwrite", "node", name, "pool=models" if in_pool else "pool-")


def listed(kinds, *options, run=kubectl):
    return json.loads(run("get", kinds, "-o=json", *options))["items"]


def running(selector, run=kubectl):
    pods = listed("pods", "-l", selector, run=run)
    return [
        pod
        for pod in pods
        if "deletionTimestamp" not in pod["metadata"]
        and "running" in pod["status"].get("containerStatuses", [{}])[0].get("state", {})
    ]


def leader():
    def found():
        holder = home("get", "leases", "-o=jsonpath={..holderIdentity}")
        pods = running("app.kubernetes.io/name=modelyard-operator", home)
        return next((pod for pod in pods if pod["metadata"]["name"] == holder), None)

    return eventually(found, 90)


def processes(pod):
    """The ids of its first container's processes, on whichever node."""
    container = pod["status"]["containerStatuses"][0]["containerID"].removeprefix("containerd://")
    with suppress(StopIteration, FileNotFoundError):
        return list(
            map(int, next(Path("/sys/fs/cgroup").glob(f"**/{container}/cgroup.procs")).read_text().split())
        )
    return []


def kill(pod):
    """SIGKILL, which deleting a pod never begins with. A pod may just have ended by itself."""
    for process in processes(pod):
        with suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)
