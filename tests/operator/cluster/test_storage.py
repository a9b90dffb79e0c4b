"""Volumes that belong to one node, the ways around them, and deleting an import."""

import pytest

from hack.processes import eventually

pytestmark = pytest.mark.apiserver


@pytest.fixture
def local(project):
    """A class with a few volumes on each of these nodes."""

    def local(*nodes):
        project.cluster.add_storage(project.namespace, [*nodes] * 3)
        return {"storageClassName": project.namespace}

    return local


def test_the_download_runs_where_the_model_fits_and_a_second_replica_copies(project, add_node, local):
    add_node("tiny", gpus=1, vram=2)
    for name in ("left", "right"):
        add_node(name, gpus=1, vram=24)
    project.add_import(storage=local("plain", "tiny", "left", "right"))
    project.finish("inspect")
    home = project.finish("download")["spec"]["nodeName"]
    project.add_deployment()
    assert project.start_server()["spec"]["nodeName"] == home in ("left", "right")

    project.kubectl("scale", "modeldeployment/chat", "--replicas=2")
    copy, job = project.new_pod("-copy-"), project.new_pod("-serve-")
    assert (copy["spec"]["nodeName"] != home, job["spec"]["nodeName"]) == (True, home)
    project.started(copy)
    assert project.wait_for("modeldeployments", "chat", "Serving")["readyReplicas"] == 2
    eventually(lambda: not any("-serve-" in name for name in project.names("jobs")))
    project.kubectl("scale", "modeldeployment/chat", "--replicas=1")
    eventually(lambda: len(project.names("deployments")) == 1)
    assert len(project.list("persistentvolumeclaims")) == 1


def test_files_that_came_before_the_gpu_node_are_copied_to_it_if_its_disk_has_room(project, add_node, local):
    project.imported(storage=local("plain", "added"))
    claims = project.names("persistentvolumeclaims")
    project.add_deployment(accelerator="gpu")
    project.wait_for("modeldeployments", "chat", "NoGpuNode")
    add_node("cramped", gpus=1, devices={"ephemeral-storage": "512Mi"})
    eventually(lambda: "cramped has 512" in project.kubectl("get", "modeldeployment/chat").stdout)
    add_node("added", gpus=1)
    pod = project.new_pod("-copy-")
    assert pod["spec"]["nodeName"] == "added"
    project.started(pod)
    project.wait_for("modeldeployments", "chat", "Serving")
    assert project.names("persistentvolumeclaims") == claims


def test_a_rollout_takes_another_nodes_gpu_and_stops_no_pod_for_it(project, add_node, local):
    for name in ("left", "right"):
        add_node(name, gpus=1, vram=24)
    project.imported(storage=local("left", "right"))
    old = project.serving()["workload"]
    project.patch("modeldeployments", "chat", {"spec": {"config": {"maxTotalTokens": 1000}}})
    pod = project.new_pod("-copy-")
    assert project.get("deployments", old)["spec"]["replicas"] == 1
    project.started(pod)
    assert project.wait_for("modeldeployments", "chat", "Serving")["workload"] != old


def test_a_download_follows_a_corrected_node_selector(project, add_node, local):
    add_node("pooled", labels={"pool": "ml"})
    project.add_deployment(pod={"nodeSelector": {"pool": "typo"}})
    project.add_import(storage=local("plain", "pooled"))
    project.finish("inspect")
    project.wait_for("modelimports", "model", "Unschedulable")
    project.patch("modeldeployments", "chat", {"spec": {"pod": {"nodeSelector": {"pool": "ml"}}}})
    assert project.finish("download")["spec"]["nodeName"] == "pooled"


def test_a_draft_model_is_downloaded_beside_its_model(project, add_node, local):
    spares = [f"spare-{number}" for number in range(5)]
    for name in spares:
        add_node(name)
    storage = local(*spares)
    project.add_deployment(config={"speculation": {"method": "draft", "modelRef": "legal"}})
    project.add_import("model", storage=storage)
    project.finish("inspect")
    project.add_import("legal", storage=storage)
    project.finish("inspect")
    eventually(lambda: "Waiting for ModelImport model" in project.kubectl("get", "modelimport/legal").stdout)
    pods = [project.finish("download"), project.finish("download"), project.start_server()]
    assert len({pod["spec"]["nodeName"] for pod in pods}) == 1


def test_no_default_storage_class_is_diagnosed_and_one_that_comes_later_is_used(project):
    def set_default(value):
        annotations = {"storageclass.kubernetes.io/is-default-class": value}
        project.cluster.patch("storageclasses", None, "standard", {"metadata": {"annotations": annotations}})

    set_default("false")
    try:
        project.add_import()
        project.finish("inspect")
        assert (
            "no default StorageClass" in project.wait_for("modelimports", "model", "ClaimNotBound")["message"]
        )
    finally:
        set_default("true")
    [claim] = project.names("persistentvolumeclaims")
    eventually(lambda: project.get("persistentvolumeclaims", claim)["spec"].get("storageClassName"), 60)
    # The scheduler may have tried again before its own cache had the class, and would then wait for minutes.
    project.kubectl("annotate", "pvc", claim, "looked-at=again")
    project.finish("download")
    project.wait_for("modelimports", "model", "Imported")


@pytest.mark.parametrize("cascade", ["background", "foreground"])
def test_deleting_an_import_in_use_waits_and_says_for_whom(project, cascade):
    project.imported()
    workload = project.serving()["workload"]
    project.add_deployment("same")
    project.wait_for("modeldeployments", "same", "Serving")
    [claim] = project.names("persistentvolumeclaims")
    project.kubectl("delete", "modelimport/model", "--wait=false", f"--cascade={cascade}")

    status = project.wait_for("modelimports", "model", "InUse")
    assert (status["phase"], "ModelDeployments chat, same" in status["message"]) == ("Terminating", True)
    eventually(lambda: len(project.get("modelimports", "model")["metadata"]["finalizers"]) == 1, 60)
    project.kubectl("scale", "modeldeployment/chat", "--replicas=2")
    project.start_server()
    assert project.wait_for("modeldeployments", "chat", "Serving")["workload"] == workload
    assert project.names("persistentvolumeclaims") == [claim]

    project.kubectl("delete", "modeldeployments", "--all")
    eventually(lambda: project.get("modelimports", "model") is None)


def test_what_only_an_event_says_about_a_volume_reaches_status(project):
    def warn(kind, about, reason, message):
        involved = {"kind": kind, **{key: about["metadata"][key] for key in ("name", "namespace", "uid")}}
        event = {"metadata": {"generateName": "x"}, "involvedObject": involved, "type": "Warning"}
        project.create("events", event | {"reason": reason, "message": message})

    project.imported()
    project.add_deployment()
    warn("Pod", project.new_pod(""), "FailedMount", "mount.nfs: access denied")
    assert (
        "mount.nfs: access denied"
        in project.wait_for("modeldeployments", "chat", "VolumeNotMounted")["message"]
    )

    project.add_import("other", storage={"storageClassName": "absent"})
    project.finish("inspect")

    eventually(
        lambda: (
            'storageclass.storage.k8s.io "absent" not found'
            in project.kubectl("get", "modelimport/other").stdout
        )
    )
