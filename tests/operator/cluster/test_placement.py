"""The real scheduler, with made-up nodes."""

import pytest
from prometheus_client import Gauge

from hack.processes import eventually
from tests.support.toy_pod import ADDRESSES, toy_pod

pytestmark = pytest.mark.apiserver

SHARED = {"accessModes": ["ReadWriteMany"]}


def test_each_model_takes_the_smallest_gpu_that_fits(project, add_node):
    # The larger nodes are the emptier ones, which the scheduler would otherwise pick.
    for vram, memory in [(16, "32Gi"), (24, "64Gi"), (80, "1Ti")]:
        add_node(f"gpu-{vram}", gpus=2, vram=vram, memory=memory)
    for name, parameters, vram in [("small", 0.5e9, 16), ("middling", 7e9, 24), ("large", 27e9, 80)]:
        project.imported(name, facts={"parameters": int(parameters)}, storage=SHARED)
        project.add_deployment(name, modelRef=name)
        assert project.start_server()["spec"]["nodeName"] == f"gpu-{vram}"
        project.wait_for("modeldeployments", name, "Serving")

    project.patch("modeldeployments", "large", {"spec": {"requirements": {"vram": "100Gi"}}})
    status = project.wait_for("modeldeployments", "large", "GpuTooSmall")
    assert "needs 100.0 GiB of VRAM, and the largest GPU has 80.0 GiB" in status["message"]
    assert status["readyReplicas"] == 1

    add_node("unlabelled", gpus=1)
    assert project.start_server()["spec"]["nodeName"] == "unlabelled"


def test_a_clouds_own_labels_tell_the_gpus_size(project, add_node):
    instance, gke = "node.kubernetes.io/instance-type", "cloud.google.com/gke-accelerator"
    add_node("t4", gpus=1, labels={instance: "g4dn.xlarge"}, memory="1Ti")
    add_node("l4", gpus=1, labels={gke: "nvidia-l4"}, memory="64Gi")
    add_node("h100", gpus=8, labels={instance: "Standard_ND96isr_H100_v5"}, memory="1Ti")
    for name, parameters, node, gpus in [("middling", 7e9, "l4", "1"), ("large", 70e9, "h100", "4")]:
        project.imported(name, facts={"parameters": int(parameters)}, storage=SHARED)
        project.add_deployment(name, modelRef=name)
        pod = project.start_server()["spec"]
        assert (pod["nodeName"], pod["containers"][0]["resources"]["limits"]["nvidia.com/gpu"]) == (
            node,
            gpus,
        )


@pytest.mark.parametrize(
    ("spec", "reason", "words"),
    [
        ({"accelerator": "gpu"}, "NoGpuNode", "needs 1 nvidia.com/gpu, and the most that a node has is 0"),
        (
            {"requirements": {"memory": "5Ti"}},
            "NotEnoughMemory",
            "needs 5120.0 GiB, and the largest node has 4096.0",
        ),
        ({"pod": {"nodeSelector": {"pool": "absent"}}}, "Unschedulable", "didn't match Pod's node affinity"),
        ({"pod": {"priorityClassName": "absent"}}, "Rejected", "no PriorityClass with name absent"),
        ({"pod": {"labels": {"no spaces": "x"}}}, "Rejected", "no spaces"),
        (
            {
                "pod": {
                    "affinity": {
                        "podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"typo": 1}]}
                    }
                }
            },
            "Rejected",
            "typo",
        ),
    ],
)
def test_a_pod_that_cannot_be_placed_says_why(project, spec, reason, words):
    project.imported()
    project.add_deployment(**spec)
    assert words in project.wait_for("modeldeployments", "chat", reason)["message"]


def test_the_pods_own_settings_are_added_to_modelyards(project, add_node, operator):
    add_node("too-small", gpus=1, vram=2, labels={"pool": "ml", "zone": "a"})
    add_node("other-zone", gpus=1, vram=16, labels={"pool": "ml", "zone": "b"})
    add_node("reserved", gpus=1, vram=24, labels={"pool": "ml", "zone": "a"}, taint="team")
    in_zone = {"matchExpressions": [{"key": "zone", "operator": "In", "values": ["a"]}], "matchFields": []}
    own = {
        "nodeSelector": {"pool": "ml"},
        "tolerations": [{"key": "team", "operator": "Exists", "effect": ""}],
        "affinity": {
            "nodeAffinity": {
                "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [in_zone]}
            }
        },
        "priorityClassName": "system-cluster-critical",
        "env": [{"name": "GREETING", "value": "$(HOME)"}, {"name": "EMPTY"}],
        "labels": {"team": "search"},
        "annotations": {"example.com/note": "a b"},
        "imagePullSecrets": [{"name": "registry"}],
    }
    project.add_deployment(pod=own, apiKeySecretRef={"name": "callers", "key": "all"})
    project.add_import()
    project.finish("inspect")
    assert project.finish("download")["spec"]["nodeName"] == "reserved"
    pod = project.start_server()
    spec, metadata = pod["spec"], pod["metadata"]
    assert (spec["nodeName"], spec["priorityClassName"]) == ("reserved", own["priorityClassName"])
    assert (metadata["labels"]["team"], metadata["annotations"]) == ("search", own["annotations"])
    assert spec["imagePullSecrets"] == own["imagePullSecrets"]
    assert {"name": "GREETING", "value": "$$(HOME)"} in spec["containers"][0]["env"]
    [secret] = [volume["secret"] for volume in spec["volumes"] if "secret" in volume]
    assert (secret["secretName"], secret["items"][0]["key"]) == ("callers", "all")
    # The API server drops the empty values, which must not look like drift.
    workload = project.wait_for("modeldeployments", "chat", "Serving")["workload"]
    assert [one.get("object") for one in operator.records()].count(f"deployments/{workload}") == 1


def test_a_pod_that_cannot_use_its_gpu_is_never_reported_as_a_gpu_pod(project, add_node, operator):
    add_node("old-driver", gpus=1)
    project.imported()
    project.add_deployment()
    with toy_pod(address := next(ADDRESSES)) as toy:
        Gauge("modelyard_gpu_unusable", "", ["cause"], registry=toy.metrics).labels('"driver"\n580').set(1)
        project.start_server(podIP=address)
        status = project.wait_for("modeldeployments", "chat", "Serving")
        assert status["message"] == (
            "Serving from 1 CPU pod. A pod on the node old-driver holds a GPU that it cannot use, "
            'and runs on the CPU: "driver" 580.'
        )
        assert eventually(lambda: project.events("Serving")) == [status["message"]]
        before = project.get("modeldeployments", "chat")
        operator.process.terminate()
        operator.process.wait()
        operator.start()
        project.add_deployment("witness")
        project.wait_for("modeldeployments", "witness", "Serving")
        assert project.get("modeldeployments", "chat") == before
