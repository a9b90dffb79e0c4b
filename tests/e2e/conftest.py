import hashlib
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest
from huggingface_hub import constants

from tests.support.faults import SECOND, THIRD, join, run
from tests.support.machine import install
from tests.support.sandbox import SANDBOX, inside, kubectl


@pytest.fixture(scope="package")
def sandbox():
    install("node")
    was_running = subprocess.call([SANDBOX, "status"]) == 0
    try:
        subprocess.run([SANDBOX, "up"], check=True)
        kubectl("create", "namespace", "strict")
        kubectl("label", "namespace", "strict", "pod-security.kubernetes.io/enforce=restricted")
        yield
        if was_running:
            kubectl("delete", "namespace", "strict", "--timeout=400s")
    finally:
        if not was_running:
            subprocess.run([SANDBOX, "down"], check=True)


@pytest.fixture
def publish():
    """Saves a model into the hub cache, where the sandbox's mirror finds it. Gives its repo's name."""
    made = set()

    def publish(name, save, branch="main", owner="modelyard-tests"):
        made.add(repo := Path(constants.HF_HUB_CACHE, f"models--{owner}--{name}"))
        save(repo / "snapshots" / (commit := hashlib.sha1(branch.encode()).hexdigest()))
        (repo / "refs").mkdir(exist_ok=True)
        (repo / "refs" / branch).write_text(commit)
        return f"{owner}/{name}"

    yield publish
    for repo in made:
        shutil.rmtree(repo)


@pytest.fixture(scope="module")
def three_nodes(sandbox):
    """The operator and the gateways stay on the first."""
    drain = partial(inside, "kubectl", "drain", SECOND, THIRD, "--delete-emptydir-data", "--timeout=120s")
    join(SECOND), join(THIRD)
    drain()
    inside("kubectl", "uncordon", SECOND, THIRD)
    yield
    drain()
    for name in (SECOND, THIRD):
        run("kill", name[-1])
        inside("kubectl", "delete", "node", name)
