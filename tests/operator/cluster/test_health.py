"""What kubectl, Flux's library and Argo CD's script make of a status."""

import json
import subprocess

import pytest
import yaml

from hack.control_plane import ROOT, TOOLS
from tests.support.project import ended, resource

pytestmark = pytest.mark.apiserver


def as_lua(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"[ {as_lua(key)} ] = {as_lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "{" + ", ".join(map(as_lua, value)) + "}"
    return f"[====[{value}]====]" if isinstance(value, str) else json.dumps(value)


def argo_health(project):
    [script] = set(yaml.safe_load((ROOT / "examples/argocd/health.yaml").read_text())["data"].values())
    document = as_lua(project.get("modeldeployments", "chat"))
    program = f"obj = {document}\nprint((function()\n{script}\nend)().status)"
    return subprocess.run(
        [TOOLS / "lua", "-"], input=program, capture_output=True, text=True, check=True
    ).stdout.strip()


def test_ready_is_never_read_from_before_an_edit(project, operator, tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "Chart.yaml").write_text("{apiVersion: v2, name: model, version: 1.0.0}")

    def apply_and_judge(**spec):
        """helm waits by kstatus, as Flux does."""
        document = resource("ModelDeployment", "chat", {"modelRef": "model", **spec})
        (tmp_path / "templates/chat.yaml").write_text(json.dumps(document))
        arguments = (
            "upgrade",
            "--install",
            "model",
            tmp_path,
            "-n",
            project.namespace,
            "--wait",
            "--timeout=2s",
        )
        helm = project.cluster.run("helm", *arguments, check=False)
        kubectl = project.kubectl(
            "wait", "--for=condition=Ready", "modeldeployment/chat", "--timeout=0", check=False
        )
        kstatus = (
            helm.stderr.partition("status: ")[2].split(",")[0].split()[0] if helm.returncode else "Current"
        )
        return kubectl.returncode == 0, kstatus, argo_health(project)

    project.imported()
    edit = {"config": {"dtype": "float16"}}
    operator.kill()
    assert apply_and_judge() == (False, "InProgress", "Progressing")
    operator.start()
    project.start_server()
    project.wait_for("modeldeployments", "chat", "Serving")
    assert apply_and_judge() == (True, "Current", "Healthy")

    operator.kill()
    assert apply_and_judge(**edit) == (False, "InProgress", "Progressing")
    operator.start()
    project.report(project.new_pod(""), "Running", {"waiting": {}}, ended(139))
    project.wait_for("modeldeployments", "chat", "Crashed")
    assert apply_and_judge(**edit) == (False, "Failed", "Degraded")
