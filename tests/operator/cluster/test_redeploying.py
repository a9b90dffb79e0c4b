"""A second `deploy`, `history` and `rollback`."""

import asyncio
import json

import pytest

from hack.processes import eventually
from modelyard import AsyncCluster, errors
from modelyard_common.labels import DEPLOYMENT_UID
from tests.support.project import ended

pytestmark = pytest.mark.apiserver

KEY = {"name": "callers", "key": "keys"}
WITH_KEY = ("--set=apiKeySecretRef.name=callers", "--set=apiKeySecretRef.key=keys")


def spec(project):
    return project.get("modeldeployments", "chat")["spec"]


def becomes_ready(project):
    project.start_server()
    workload = project.wait_for("modeldeployments", "chat", "Serving")["workload"]
    eventually(lambda: project.names("deployments") == [workload])


@pytest.fixture
def deploy(modelyard):
    return lambda *options: modelyard("deploy", "acme/chat", "--name=chat", "--no-wait", *options)


def test_deploy_shows_what_it_changes_and_keeps_a_key_until_it_is_unset(project, deploy):
    assert "It is new." in deploy(*WITH_KEY, "--set=dtype=float16").stderr
    again = deploy().stderr
    assert ('config.dtype: "float16" -> unset' in again, "--unset apiKeySecretRef" in again) == (True, True)
    assert (spec(project)["apiKeySecretRef"], "Nothing changed." in deploy().stderr) == (KEY, True)
    for wrong in (["--unset=apiKey"], ["--unset=revision"], ["--unset=apiKeySecretRef", *WITH_KEY]):
        assert deploy(*wrong).exit_code == 2
    assert deploy("--unset=apiKeySecretRef.name").exit_code == 4
    assert 'apiKeySecretRef.name: "callers" -> unset' in deploy("--unset", "apiKeySecretRef").stderr
    assert "apiKeySecretRef" not in spec(project)

    project.patch("modeldeployments", "chat", {"spec": {"apiKeySecretRef": KEY, "config": {"compile": True}}})
    assert (deploy().exit_code, spec(project)["config"], spec(project)["apiKeySecretRef"]) == (
        0,
        {"compile": True},
        KEY,
    )
    done = deploy("--unset=compile", "--set=apiKeySecretRef=null", "--unset=autoscaling")
    assert (spec(project).get("config") or None, spec(project).get("apiKeySecretRef")) == (None, None)
    assert "autoscaling was not set." in done.stderr


@pytest.mark.parametrize("spelling", ["apiKeySecretRef", "api_key_secret_ref"])
def test_the_sdk_keeps_a_key_unless_it_is_passed_as_none(project, sdk, spelling):
    sdk.deploy("acme/chat", name="chat", **{spelling: KEY})
    sdk.deploy("acme/chat", {"dtype": "float16"}, name="chat")
    assert spec(project)["apiKeySecretRef"] == KEY
    sdk.deploy("acme/chat", name="chat", **{spelling: None})
    assert "apiKeySecretRef" not in spec(project)


def test_history_lists_what_was_ready_and_rollback_undoes_a_change_that_failed(project, deploy, modelyard):
    deploy("--set=chatTemplate=🦙\x7f\x85é\\")
    assert "No spec of chat has been Ready" in modelyard("history", "chat").stderr
    project.finish("inspect")
    project.finish("download")
    becomes_ready(project)
    assert "none to go back to" in modelyard("rollback", "chat").stderr
    deploy("--set=dtype=float16")
    becomes_ready(project)
    deploy("--set=dtype=bfloat16", "--set=requirements.memory=7Gi")
    project.report(project.new_pod(""), "Running", {"waiting": {}}, ended(139))
    # The Deployment's count of pods may come after the pod's own news.
    eventually(lambda: project.wait_for("modeldeployments", "chat", "Crashed")["rollout"]["replicas"])

    rows = dict(line.split(":", 1) for line in modelyard("status", "chat").stdout.splitlines())
    assert ("dtype=float16" in rows["Serving config"], "dtype=bfloat16" in rows["New config"]) == (True, True)
    assert (rows["Serving pods"].strip(), rows["New pods"].strip(), "7Gi" in rows["Each new pod"]) == (
        "1/1",
        "0/1",
        True,
    )
    assert rows.keys().isdisjoint({"Pods", "Config", "Each pod"})
    listed = modelyard("history", "chat")
    assert ('config.dtype: unset -> "float16"' in listed.stdout, "has not been Ready" in listed.stderr) == (
        True,
        True,
    )
    assert (
        project.events("Changed")[-1]
        == 'config.dtype: "float16" -> "bfloat16"; requirements.memory: unset -> "7Gi"'
    )

    done = modelyard("rollback", "chat", "--timeout=30")
    assert (done.stdout, "Applied revision 2" in done.stderr) == (
        f"http://chat.{project.namespace}.svc\n",
        True,
    )
    assert (modelyard("rollback", "chat", "--to=9").exit_code, modelyard("rollback", "caht").exit_code) == (
        3,
        3,
    )
    modelyard("rollback", "chat", "--to=1", "--no-wait")
    becomes_ready(project)
    revisions = json.loads(modelyard("history", "chat", "-o=json").stdout)["revisions"]
    assert [(one["revision"], one["current"]) for one in revisions] == [(1, False), (2, False), (3, True)]
    assert revisions[0]["spec"] == revisions[2]["spec"]
    assert spec(project)["config"] == {"chatTemplate": "🦙\x7f\x85é\\"}
    # What a rollback wrote is the next deploy's to remove.
    assert (deploy().exit_code, "config" in spec(project)) == (0, False)


def test_a_rollback_undoes_kubectls_edits_and_keeps_the_replicas_and_the_key(project, sdk, modelyard):
    project.imported()
    project.serving(config={"engine": "vllm"})
    edit = {"config": {"engine": None, "quantization": "int8"}, "apiKeySecretRef": KEY, "replicas": 0}
    project.patch("modeldeployments", "chat", {"spec": edit})
    assert [(one.number, one.spec.config.engine) for one in sdk.history("chat")] == [(1, "vllm")]
    sdk.rollback("chat")
    kept = {"modelRef": "model", "accelerator": "auto", "replicas": 0, "config": {"engine": "vllm"}}
    assert spec(project) == kept | {"apiKeySecretRef": KEY}
    assert "add --unset apiKeySecretRef" in modelyard("rollback", "chat").stderr

    async def open_again():
        async with AsyncCluster(project.namespace, kubeconfig=project.cluster.kubeconfig()) as cluster:
            return await (await (await cluster.deployment("chat")).rollback(keep_key=False)).history()

    assert ([one.is_current for one in asyncio.run(open_again())], spec(project)) == ([True], kept)
    project.patch("modeldeployments", "chat", {"spec": {"modelRef": "other"}})
    project.kubectl("delete", "modelimport/model", "--timeout=30s")
    with pytest.raises(errors.RollbackError, match="needs the ModelImport model"):
        sdk.rollback("chat", 1)


def test_a_rollback_leaves_who_may_call_and_how_much(project, sdk):
    project.imported()
    project.add_deployment(replicas=0, config={"dtype": "float16"})
    owner = project.get("modeldeployments", "chat")["metadata"]["uid"]
    # As 0.2.0 stored it.
    earlier = {
        "modelRef": "model",
        "accelerator": "auto",
        "apiKeySecretRef": {"name": "leaked"},
        "limits": {"callers": {"search": {"concurrency": 1}}},
        "allowedNamespaces": ["search"],
    }
    metadata = {"name": "earlier", "labels": {DEPLOYMENT_UID: owner}}
    project.create("controllerrevisions", {"metadata": metadata, "revision": 1, "data": {"spec": earlier}})
    [revision] = sdk.history("chat")
    assert (revision.spec.allowed_namespaces, len(revision.changes)) == (["search"], 2)

    now = {"apiKeySecretRef": KEY, "limits": {"concurrency": 9}, "allowedNamespaces": ["web"], "public": True}
    for access, keep_key in [({}, True), (now, True), (now, False)]:
        project.patch("modeldeployments", "chat", {"spec": access | {"config": {"dtype": "float16"}}})
        sdk.rollback("chat", keep_key=keep_key)
        assert spec(project) == {"modelRef": "model", "accelerator": "auto", "replicas": 0} | access
    assert [one.is_current for one in sdk.history("chat")] == [True]
    with pytest.raises(errors.RollbackError, match=r"does not change these: .*limits"):
        sdk.rollback("chat")


def test_a_change_made_while_no_operator_ran_gets_its_event(project, operator):
    project.imported()
    project.serving()
    operator.process.terminate()
    operator.process.wait()
    project.patch("modeldeployments", "chat", {"spec": {"config": {"dtype": "float16"}}})
    operator.start()
    assert eventually(lambda: project.events("Changed")) == [
        'config.dtype: unset -> "float16" (since revision 1)'
    ]
    project.start_server()
    assert "lastRetryTime" not in project.wait_for("modeldeployments", "chat", "Serving")
