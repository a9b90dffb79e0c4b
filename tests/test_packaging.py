"""What is shipped works away from this checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from importlib import metadata

import httpx2
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from hack.control_plane import TOOLS
from hack.processes import eventually, free_port, running
from tests.support import commands
from tests.support.each_task import EXAMPLES
from tests.support.machine import ROOT
from tests.support.server import Server

PROGRAM = """
import modelyard, numpy
from modelyard.clients import AsyncTextClient, Mesh, TextClient
Mesh(numpy.eye(3, dtype="f4"), numpy.array([[0, 1, 2]], "i4"), numpy.eye(3, dtype="u1"), {}, 0).save("a.glb")
print(modelyard.__file__, modelyard.Cluster)
"""
TYPED = """
from modelyard import Cluster
from modelyard.clients import TextClient
for chunk in Cluster().deploy("a/b").wait().client(TextClient).complete("Hi"):
    chunk.contnet
"""


def test_the_lock_file_pins_every_package_that_is_needed_at_the_version_that_is_tested():
    pins = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "constraints.txt").read_text(), re.MULTILINE))
    needed, unread = {}, [Requirement("modelyard[operator,serving,dev]")]
    while unread:
        one = unread.pop()
        if (key := (canonicalize_name(one.name), *sorted(one.extras))) not in needed:
            needed[key] = metadata.version(one.name).partition("+")[0]
            further = map(Requirement, metadata.requires(one.name) or [])
            extras = ("", *one.extras)
            unread += (
                it
                for it in further
                if not it.marker or any(it.marker.evaluate({"extra": extra}) for extra in extras)
            )
    unpinned = {name for (name, *_), version in needed.items() if pins.get(name) != version}
    assert unpinned == {"modelyard"}, "run make lock"


@pytest.mark.apiserver
@pytest.mark.usefixtures("kubernetes_tools")
def test_the_workflow_passes_actionlint():
    done = subprocess.run(
        [TOOLS / "actionlint", ROOT / ".github/workflows/ci.yaml"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


@pytest.fixture(scope="module")
def dist(kubernetes_tools, tmp_path_factory):
    variables = os.environ | {"DIST": str(folder := tmp_path_factory.mktemp("dist"))}
    subprocess.run(
        [ROOT / "hack/package", "example.com/ml", metadata.version("modelyard")], env=variables, check=True
    )
    return folder


def install(folder, requirement):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"]
    subprocess.run(
        [*pip, "install", "-q", "--no-compile", "-c", ROOT / "constraints.txt", requirement], check=True
    )
    return folder / "venv/bin"


@pytest.mark.apiserver
def test_the_packaged_chart_installs_and_upgrades_its_crds(dist, bare_cluster, tmp_path):
    def fields():
        path = "-o=jsonpath={..openAPIV3Schema.properties.spec.properties}"
        return json.loads(
            bare_cluster.run("kubectl", "get", "crd/modeldeployments.modelyard.dev", path).stdout
        )

    modelyard = partial(commands.modelyard, KUBECONFIG=str(bare_cluster.kubeconfig()))
    assert "has no Modelyard" in modelyard("list").stderr
    failed = [
        one for one in json.loads(modelyard("doctor", "-o=json").stdout)["checks"] if one["state"] == "failed"
    ]
    assert [(one["check"], one["fix"][:7]) for one in failed] == [
        ("CRDs", "From a "),
        ("operator", "From a "),
        ("storage class", "Install"),
    ]

    file = shutil.copytree(ROOT / "helm/modelyard", tmp_path / "old") / "definitions/modeldeployments.yaml"
    definition = yaml.safe_load(file.read_text())
    del definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"][
        "pod"
    ]
    file.write_text(yaml.safe_dump(definition))
    [chart] = dist.glob("*.tgz")
    for step, source, has_field in [("install", tmp_path / "old", False), ("upgrade", chart, True)]:
        bare_cluster.run("helm", step, "yard", source)
        assert ("pod" in fields()) == has_field
    bare_cluster.run("helm", "uninstall", "--no-hooks", "yard")
    notes = bare_cluster.run("helm", "install", "yard", chart).stdout
    assert f"example.com/ml/modelyard-serving:{metadata.version('modelyard')}" in notes


@pytest.mark.apiserver
@pytest.mark.timeout(600)
def test_the_bare_wheel_has_no_torch_works_and_names_the_missing_extra(dist, bare_cluster, tmp_path):
    programs = install(tmp_path, next(dist.glob("*.whl")))

    def run(program, *arguments):
        return subprocess.run([programs / program, *arguments], cwd=tmp_path, capture_output=True, text=True)

    assert run("python", "-c", PROGRAM).stdout.startswith(str(tmp_path))
    assert "No module named 'torch'" in run("python", "-c", "import torch").stderr
    assert "Kubernetes" in run("modelyard", "doctor", f"--kubeconfig={bare_cluster.kubeconfig()}").stdout
    refused = run("modelyard", "run", "acme/chat")
    assert (refused.returncode, refused.stderr.count("\n"), "'.[serving]'" in refused.stderr) == (1, 1, True)


@contextmanager
def served(programs, model, log):
    port = free_port()
    with running([programs / "modelyard", "run", model, f"--port={port}"], log) as process:
        server = Server(
            process, log, httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)
        )
        eventually(lambda: process.poll() is not None or server.status("/readyz") == 200, 300)
        assert process.poll() is None, log.read_text()
        yield server


@pytest.mark.long
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_with_the_extra_it_serves_each_task_and_a_type_checker_knows_it(dist, tiny_llama, tmp_path, source):
    url = next(dist.glob("*.whl")).as_uri() if source == "wheel" else f"git+file://localhost{ROOT}"
    programs = install(tmp_path, f"modelyard[serving] @ {url}")
    with served(programs, tiny_llama, tmp_path / "log") as server:
        assert server.post("/v1/completions", prompt="Hi", temperature=0)["usage"]["completion_tokens"]
        assert server.http.get("/info").json()["cpu_kernels"]
    for name, one in EXAMPLES.items() if source == "wheel" else ():
        model = one.model if isinstance(one.model, str) else one.model(tmp_path / name)
        with served(programs, model, tmp_path / f"{name}.log") as server:
            assert server.post(one.route, **one.body)[one.answer], name
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", programs / "python", "-c", TYPED]
    found = subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True).stdout
    assert ('"Chunk" has no attribute "contnet"' in found, "Found 1 error" in found) == (True, True), found
