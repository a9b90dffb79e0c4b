"""The SDK and the CLI, against a real API server and the operator."""

import asyncio
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import yaml

from hack.control_plane import TOKEN, TOOLS
from hack.processes import eventually
from modelyard import AsyncCluster, ManifestError, errors, load_manifest
from modelyard.cli import doctor
from modelyard.clients import AsyncTextClient, TextClient
from modelyard.cluster.installation import gpu_settings
from modelyard.quantities import parse_size
from modelyard_common.gpu_pools import GpuPool
from tests.support.project import ended
from tests.support.server import MODELYARD

pytestmark = pytest.mark.apiserver


@pytest.fixture
def meanwhile():
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit


def test_import_deploy_wait_and_deploy_again(project, sdk, meanwhile):
    model = sdk.import_model("https://huggingface.co/acme/chat")
    chat, seen = sdk.deploy(model, {"max_total_tokens": 2048}), []
    waiting = meanwhile(chat.wait, 60, lambda status: seen.append(str(status)))
    for step, words in [("inspect", "task and size"), ("download", "Downloading")]:
        eventually(lambda words=words: words in "".join(seen))
        project.finish(step)
    eventually(lambda: "pulling its image" in seen[-1])
    project.report(pod := project.new_pod(""), "Running", {"running": {}})
    eventually(lambda: "loading the model" in seen[-1])
    project.report(pod, "Running", {"running": {}}, ready=True)
    assert waiting.result().url == f"http://{chat.name}.{project.namespace}.svc"
    assert type(chat.client()) is TextClient

    project.kubectl("scale", f"modeldeployment/{chat.name}", "--replicas=2")
    before = project.get("modeldeployments", chat.name)["metadata"]["generation"]
    for again in ("hf://acme/chat", model.metadata.name, model):
        assert sdk.deploy(again, {"maxTotalTokens": 2048}).name == chat.name
    assert project.get("modeldeployments", chat.name)["metadata"]["generation"] == before
    other = sdk.deploy(model, {"maxTotalTokens": 1024})
    assert [one.name for one in sdk.list()] == sorted([chat.name, other.name])

    chat.delete(with_import=True)
    assert len(sdk.list(imports=True)) == 1
    other.delete(with_import=True)
    eventually(lambda: sdk.list() + sdk.list(imports=True) == [])


def test_a_failure_raises_with_its_cause_and_a_corrected_import_is_waited_for(project, sdk, modelyard):
    with pytest.raises(ManifestError, match=r"spec.config.dtype"):
        sdk.deploy("acme/chat", {"dtype": "fp16"})
    assert sdk.list(imports=True) == []
    chat = sdk.deploy("acme/chat", name="chat")
    failure = {"failure": {"reason": "GatedRepo", "message": "It is \x1b[2Jgated."}}
    project.report(project.new_pod("-inspect-"), "Failed", ended(3, failure))
    with pytest.raises(errors.DeploymentError, match=r"ModelDeployment chat: GatedRepo: .*gated") as raised:
        chat.wait(60, False)
    assert raised.value.reason == "GatedRepo"
    for done in (modelyard("status", "chat"), modelyard("deploy", "acme/chat", "--name=chat")):
        assert (done.exit_code, "[2Jgated" in done.output, "\x1b" in done.output) == (5, True, False)

    sdk.import_model(
        {"huggingFace": {"repo": "acme/chat", "tokenSecretRef": {"name": "hub", "key": "token"}}}
    )
    with pytest.raises(errors.WaitTimeoutError, match="not ready after 2 s"):
        chat.wait(2, False)
    assert (modelyard("status", "chat").exit_code, len(sdk.list(imports=True))) == (6, 1)


def test_a_client_reaches_the_previous_workload_while_a_change_waits_for_its_import(project, sdk):
    project.imported()
    project.serving()
    chat = sdk.deploy("acme/other", name="chat")
    project.wait_for("modeldeployments", "chat", "WaitingForImport")
    assert (chat.status().task, type(chat.client())) == (None, TextClient)


def test_the_same_with_asyncio(project):
    project.imported()

    async def journey():
        async with AsyncCluster(project.namespace, kubeconfig=project.cluster.kubeconfig()) as cluster:
            model = await cluster.import_model("acme/chat", name="model")
            chat = await cluster.deploy(model, autoscaling={"minReplicas": 1})
            await asyncio.gather(chat.wait(60, False), asyncio.to_thread(project.start_server))
            assert type(await (await cluster.deployment(chat.name)).client()) is AsyncTextClient
            assert [one.ready for one in await cluster.list()] == [True]
            await chat.delete()
            with pytest.raises(errors.ResourceNotFoundError, match="It has none"):
                await chat.status()

    asyncio.run(journey())


def test_what_kubectl_get_prints_can_be_applied_again(project, sdk):
    project.imported(source={"huggingFace": {"repo": "https://huggingface.co/acme/chat/tree/v2?library=x"}})
    assert (
        '"repo":"acme/chat","revision":"v2"'
        in project.list("pods")[-1]["spec"]["containers"][0]["env"][0]["value"]
    )
    project.serving()
    saved = project.kubectl(
        "get", "modelimports,modeldeployments,services", "-o=yaml", "--show-managed-fields"
    ).stdout
    project.delete("modeldeployments", "chat")
    assert sorted(sdk.apply(one).metadata.name for one in load_manifest(saved)) == ["chat", "model"]


def test_deploy_list_status_and_delete(project, modelyard, meanwhile):
    kubelet = meanwhile(
        lambda: [project.finish("inspect"), project.finish("download"), project.start_server()]
    )
    done = modelyard("deploy", "acme/chat", "--name=chat", "--set=compile=true", "--timeout=60")
    kubelet.result()
    assert (done.exit_code, done.stdout) == (0, f"http://chat.{project.namespace}.svc\n")
    assert "Serving from 1 CPU pod" in done.stderr
    header, row = (line.split() for line in modelyard("list").stdout.splitlines())
    assert (header[:3], row[:3]) == (["NAME", "PHASE", "TASK"], ["chat", "Ready", "text2text"])
    assert project.namespace in modelyard("list", "-A", "--imports").stdout
    assert yaml.safe_load(modelyard("status", "chat", "-o", "yaml").stdout)["status"]["config"]["compile"]
    assert "compile=True" in modelyard("status", "chat").stdout
    for name in ("caht", "../services/chat", "chat?x", ".."):
        assert modelyard("delete", name).exit_code == 3
    assert "There are: chat." in modelyard("logs", "caht").stderr
    words = {"COMP_WORDS": f"modelyard status -n {project.namespace} ch", "COMP_CWORD": "4"}
    assert modelyard(_MODELYARD_COMPLETE="bash_complete", **words).stdout == "plain,chat\n"
    hint = modelyard("delete", "chat").stderr.split("modelyard ")[-1].split()
    assert modelyard(*hint).stdout.startswith("Deleted ModelImport chat-")


def test_kubectl_finds_it_and_the_context_gives_the_namespace_and_a_login_helper(project, tmp_path):
    project.add_deployment()
    config = json.loads(project.cluster.kubeconfig().read_text())
    version = "client.authentication.k8s.io/v1"
    answer = json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": {"token": TOKEN}})
    helper = {"apiVersion": version, "command": "echo", "args": [answer], "interactiveMode": "Never"}
    config["users"] += [
        {"name": "helped", "user": {"exec": helper}},
        {"name": "stale", "user": {"token": "x"}},
    ]
    config["contexts"] += [
        {"name": user, "context": {"cluster": "test", "user": user, "namespace": project.namespace}}
        for user in ("helped", "stale")
    ]
    (tmp_path / "config").write_text(json.dumps(config))
    variables = {
        "KUBECONFIG": f"{tmp_path}/none:{tmp_path}/config",
        "PATH": f"{MODELYARD.parent}:{os.defpath}",
    }

    def plugin(*arguments):
        command = [TOOLS / "kubectl", "modelyard", *arguments]
        return subprocess.run(command, env=variables, capture_output=True, text=True)

    assert plugin("list", "--context", "helped").stdout.split("\n")[1].startswith("chat ")
    assert "Usage: kubectl modelyard" in plugin("--help").stdout
    stale, unknown = plugin("--context=stale", "list"), plugin("list", "--context=none")
    assert (stale.returncode, "Log in again" in stale.stderr, unknown.returncode) == (4, True, 4)


def test_plan_has_the_cluster_inspect_a_private_repo_and_names_the_nodes_that_fit(
    project, modelyard, add_node, meanwhile
):
    add_node("small", gpus=1, vram=16)
    add_node("large", gpus=1, vram=80)
    sizes = {"parameters": 8 * 10**9, "linearParameters": 7 * 10**9, "cacheValuesPerToken": 65536}
    meanwhile(project.finish, "inspect", **sizes, contextTokens=131072)
    done = modelyard(
        "plan", "acme/chat", "--set=tokenSecretRef.name=hub", "--set=tokenSecretRef.key=token", "-o=json"
    )
    fits = {(one["dtype"], one["quantization"]): one for one in json.loads(done.stdout)["options"]}
    assert fits["auto", "none"]["gpu"]["nodes"] == ["large"]
    # The context fills the GPU, and the figures are those of that context.
    whole = fits["auto", "none"]["gpu"]
    assert whole["cacheBytes"] == 131072 * 65536 * whole["weightBytes"] // sizes["parameters"]
    assert parse_size(whole["vram"]) > whole["weightBytes"] + whole["cacheBytes"]
    assert fits["auto", "int8"]["gpu"]["nodes"] == ["large", "small"]
    assert fits["float32", "none"]["cpu"]["nodes"] == ["plain"]
    assert project.names("modelimports") + project.names("persistentvolumeclaims") == []


def test_doctor_names_what_is_wrong_with_its_fix(project, modelyard, add_node, monkeypatch):
    def findings():
        done = modelyard("doctor", "-o=json")
        return done.exit_code, {one["check"]: one for one in json.loads(done.stdout)["checks"]}

    # The operator runs beside the cluster here, so the chart's pods never get ready.
    code, found = findings()
    states = [
        found[check]["state"] for check in ("Kubernetes", "CRDs", "operator", "storage class", "GPU nodes")
    ]
    assert (code, states) == (1, ["ok", "ok", "failed", "ok", "warning"])
    assert "Fix: Most often its image" in modelyard("doctor").stdout
    add_node("carded", gpus=2, vram=24)
    assert findings()[1]["GPU nodes"]["found"] == "1 with 2 x 24.0 GiB"
    with monkeypatch.context() as patch:
        patch.setattr(doctor, "gpu_settings", lambda api: replace(gpu_settings(api), has_vllm=False))
        assert "serving.vllmImage" in findings()[1]["GPU nodes"]["fix"]
    add_node("silent", gpus=1)
    assert "kubectl label node silent" in findings()[1]["GPU nodes"]["fix"]

    assert [findings()[1][check]["state"] for check in ("GPU taints", "GPU disks")] == ["ok", "ok"]
    add_node("cloud", gpus=1, labels={"pool": "l4"}, taint="team", devices={"ephemeral-storage": "18Gi"})
    assert findings()[1]["GPU taints"]["found"] == "The taint team:NoSchedule keeps models off cloud."
    assert "cloud can allocate 18.0 GiB" in findings()[1]["GPU disks"]["found"]
    pool = {"name": "l4", "vram": "22Gi", "memory": "5Ti", "nodeSelector": {"pool": "l4"}}
    pools = (GpuPool.model_validate(pool | {"tolerations": [{"key": "team", "operator": "Exists"}]}),)
    with monkeypatch.context() as patch:
        patch.setattr(doctor, "gpu_settings", lambda api: replace(gpu_settings(api), pools=pools))
        assert findings()[1]["GPU taints"]["state"] == "ok"
        assert "The pool l4 promises more than its node cloud" in findings()[1]["GPU nodes"]["found"]
