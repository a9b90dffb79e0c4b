"""Volumes that belong to one node, the ways around them, and deleting an import."""

import pytest

from hack.processes import eventually
from tests.support.project import FACTS, spec_of

pytestmark = pytest.mark.apiserver


@pytest.fixture
def local(project):
    """A class with a few volumes on each of these nodes."""

    def local(*nodes):
        project.cluster.add_storage(project.namespace, [*nodes] * 3)
        return {"storageClassName": project.namespace}

    return local


def test_the_download_runs_where_the_model_fits_and_a_second_replica_names_the_limit(
    project, add_node, local
):
    add_node("tiny", gpus=1, vram=2)
    for name in ("left", "right"):
        add_node(name, gpus=1, vram=24)
    project.add_import(storage=local("plain", "tiny", "left", "right"))
    project.finish("inspect")
    home = project.finish("download")["spec"]["nodeName"]
    project.add_deployment()
    assert project.start_server()["spec"]["nodeName"] == home in ("left", "right")

    project.kubectl("scale", "modeldeployment/chat", "--replicas=2")
    status = project.wait_for("modeldeployments", "chat", "VolumeElsewhere")
    assert ("ReadWriteMany" in status["message"], "perPod" in status["message"]) == (True, True)
    assert len(project.list("persistentvolumeclaims")) == 1


def test_files_that_came_before_the_gpu_node_are_fetched_again_on_it(project, add_node, local):
    project.imported(storage=local("plain", "added"))
    [first] = project.names("persistentvolumeclaims")
    project.add_deployment(accelerator="gpu")
    project.wait_for("modeldeployments", "chat", "NoGpuNode")

    add_node("added", gpus=1)
    assert "again" in project.wait_for("modeldeployments", "chat", "WaitingForImport")["message"]
    download = project.finish("download")
    assert (download["spec"]["nodeName"], spec_of(download)["huggingFace"]["revision"]) == (
        "added",
        FACTS["revision"],
    )
    assert project.start_server()["spec"]["nodeName"] == "added"
    eventually(lambda: first not in project.names("persistentvolumeclaims"))
    assert len(project.names("persistentvolumeclaims")) == 1


def test_a_download_follows_a_corrected_node_selector(project, add_node, local):
    add_node("pooled", labels={"pool": "ml"})
    project.add_deployment(pod={"nodeSelector": {"pool": "typo"}})
    project.add_import(storage=local("plain", "pooled"))
    project.finish("inspect")
    project.wait_for("modelimports", "model", "Unschedulable")
    project.patch("modeldeployments", "chat", {"spec": {"pod": {"nodeSelector": {"pool": "ml"}}}})
    assert project.finish("download")["spec"]["nodeName"] == "pooled"


def test_an_adapter_is_downloaded_beside_its_model(project, add_node, local):
    spares = [f"spare-{number}" for number in range(5)]
    for name in spares:
        add_node(name)
    storage = local(*spares)
    project.add_deployment(adapters=[{"name": "law", "modelRef": "legal"}])
    project.add_import("model", storage=storage)
    project.finish("inspect")
    project.add_import("legal", storage=storage)
    project.finish("inspect", task="adapter")
    eventually(lambda: "Waiting for ModelImport model" in project.kubectl("get", "modelimport/legal").stdout)
    pods = [project.finish("download"), project.finish("download", task="adapter"), project.start_server()]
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
