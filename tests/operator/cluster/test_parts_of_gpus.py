"""MIG profiles, time-sliced GPUs, Dynamic Resource Allocation and replicas that span nodes.

The scheduler and the controllers are real. The nodes' capacity and their ResourceSlices are made up.
"""

import json
from contextlib import ExitStack

import pytest

from hack.processes import eventually
from modelyard.quantities import GIB, parse_size
from modelyard_common.labels import WORKER_OF, WORKLOAD
from tests.support.project import spec_of

pytestmark = pytest.mark.apiserver

SHARED = {"accessModes": ["ReadWriteMany"]}
MIG, DRIVER, RESOURCE_API = "nvidia.com/mig-1g.10gb", "gpu.example.com", "resource.k8s.io/v1"


@pytest.fixture
def add_devices(cluster, add_node, tmp_path):
    def create(kind, name, spec):
        document = {"apiVersion": RESOURCE_API, "kind": kind, "metadata": {"name": name}, "spec": spec}
        (file := tmp_path / "document.json").write_text(json.dumps(document))
        cluster.run("kubectl", "create", "-f", str(file))
        stack.callback(cluster.run, "kubectl", "delete", kind, name)

    def add_devices(node, *sizes):
        add_node(node)
        devices = [
            {"name": f"gpu-{at}", "capacity": {"memory": {"value": one}}} for at, one in enumerate(sizes)
        ]
        pool = {"name": node, "generation": 1, "resourceSliceCount": 1}
        create("ResourceSlice", node, {"driver": DRIVER, "nodeName": node, "pool": pool, "devices": devices})

    with ExitStack() as stack:
        create(
            "DeviceClass", DRIVER, {"selectors": [{"cel": {"expression": f"device.driver == '{DRIVER}'"}}]}
        )
        yield add_devices


def test_a_mig_profile_is_asked_for_and_bounds_the_model(project, add_node):
    add_node("whole", gpus=1, vram=80)
    add_node("split", devices={MIG: "7"}, taint="nvidia.com/gpu")
    project.add_deployment(requirements={"gpuResource": MIG})
    project.add_import()
    project.finish("inspect", contextTokens=10**6)
    assert project.finish("download")["spec"]["nodeName"] == "split"
    pod = project.start_server()
    limits = pod["spec"]["containers"][0]["resources"]["limits"]
    assert (pod["spec"]["nodeName"], limits.keys() - {"memory"}, limits[MIG]) == ("split", {MIG}, "1")
    status = project.wait_for("modeldeployments", "chat", "Serving")
    assert 9 * GIB < parse_size(status["requirements"]["vram"]) <= 10**10

    for change, reason, words in [
        ({"vram": "20Gi"}, "GpuTooSmall", f"{MIG} has 9.3 GiB"),
        ({"vram": None, "gpus": 2}, "UnsupportedConfig", "only one MIG device"),
        (
            {"gpus": None, "gpuResource": "nvidia.com/mig-7g.80gb"},
            "NoGpuNode",
            "needs 1 nvidia.com/mig-7g.80gb",
        ),
    ]:
        project.patch("modeldeployments", "chat", {"spec": {"requirements": change}})
        assert words in project.wait_for("modeldeployments", "chat", reason)["message"]


def test_pods_on_a_time_sliced_gpu_each_keep_to_their_vram(project, add_node):
    add_node("sliced", gpus=4, vram=80, labels={"nvidia.com/gpu.replicas": "4"})
    project.imported(storage=SHARED, facts={"contextTokens": 10**6})
    project.add_deployment("given", requirements={"vram": "20Gi"})
    assert spec_of(project.start_server())["vramBytes"] == 20 * GIB
    project.add_deployment()
    limit = spec_of(project.start_server())["vramBytes"]
    status = project.wait_for("modeldeployments", "chat", "Serving")
    assert limit == parse_size(status["requirements"]["vram"]) < 4 * GIB


def test_models_share_the_one_device_of_a_resource_claim(project, add_devices, tmp_path):
    add_devices("one", "24Gi")
    spec = {"devices": {"requests": [{"name": "gpu", "exactly": {"deviceClassName": DRIVER}}]}}
    claim = {"apiVersion": RESOURCE_API, "kind": "ResourceClaim", "metadata": {"name": "gpu"}, "spec": spec}
    (file := tmp_path / "claim.json").write_text(json.dumps(claim))
    project.kubectl("create", "-f", str(file))
    project.imported(storage=SHARED)
    for name, vram in [("chat", 10), ("second", 12)]:
        project.add_deployment(name, requirements={"resourceClaim": "gpu", "vram": f"{vram}Gi"})
        pod = project.start_server()
        assert (pod["spec"]["nodeName"], spec_of(pod)["vramBytes"]) == ("one", vram * GIB)
        assert [one["resourceClaimName"] for one in pod["spec"]["resourceClaims"]] == ["gpu"]
        project.wait_for("modeldeployments", name, "Serving")


def test_a_device_class_gets_a_device_that_is_large_enough_and_hands_it_over(project, add_devices):
    add_devices("small", "2Gi")
    add_devices("large", "24Gi")
    project.add_deployment(requirements={"deviceClass": DRIVER})
    project.add_import(storage=SHARED)
    project.finish("inspect")
    assert project.finish("download")["spec"]["nodeName"] in ("small", "large")
    pod = project.start_server()
    assert (pod["spec"]["nodeName"], spec_of(pod)["accelerator"]) == ("large", "gpu")
    old = project.wait_for("modeldeployments", "chat", "Serving")["workload"]

    project.patch("modeldeployments", "chat", {"spec": {"requirements": {"vram": "20Gi"}}})
    assert project.start_server()["spec"]["nodeName"] == "large"
    assert project.wait_for("modeldeployments", "chat", "Serving")["workload"] != old
    eventually(lambda: project.kubectl("get", "resourceclaimtemplates", "-o=name").stdout.count("\n") == 1)

    project.add_deployment("second", requirements={"deviceClass": DRIVER})
    message = project.wait_for("modeldeployments", "second", "Unschedulable")["message"]
    assert f"free devices of the class {DRIVER}" in message
    project.patch("modeldeployments", "second", {"spec": {"requirements": {"deviceClass": "absent"}}})
    assert "absent does not exist" in eventually(
        lambda: (
            "absent" in (said := project.wait_for("modeldeployments", "second", "Unschedulable")["message"])
            and said
        )
    )


def test_a_replica_spans_two_nodes_and_only_its_leader_is_behind_the_url(project, add_node):
    for name in ("one", "two"):
        add_node(name, gpus=1, vram=80)
    project.imported(storage=SHARED)
    project.add_deployment(requirements={"nodesPerReplica": 2})
    leader = project.start_server(podIP="192.0.2.21")
    worker = project.start_server(podIP="192.0.2.22")
    assert {one["spec"]["nodeName"] for one in (leader, worker)} == {"one", "two"}
    assert project.wait_for("modeldeployments", "chat", "Serving")["readyReplicas"] == 1

    def endpoints():
        slices = project.list("endpointslices", "kubernetes.io/service-name=chat")
        return [one["addresses"] for found in slices for one in found["endpoints"] or ()]

    assert eventually(endpoints) == [["192.0.2.21"]]
    project.delete("pods", worker["metadata"]["name"])
    assert project.new_pod("")["metadata"]["ownerReferences"] == worker["metadata"]["ownerReferences"]
    project.kubectl("scale", "modeldeployment/chat", "--replicas=0")
    eventually(lambda: not project.list("pods", "modelyard.dev/nodes"))


def test_the_ranks_policies_follow_the_users_own_and_hand_edits_are_undone(project):
    def rules():
        return [one["spec"].get("ingress") for one in project.list("networkpolicies", WORKLOAD)]

    project.imported(storage=SHARED)
    project.add_deployment(accelerator="cpu", requirements={"nodesPerReplica": 2})
    leader = project.start_server(podIP="192.0.2.21")["metadata"]
    workload = leader["labels"][WORKLOAD]
    ranks = {"from": [{"podSelector": {"matchLabels": {key: workload}}} for key in (WORKLOAD, WORKER_OF)]}
    by_default = [[ranks, {"ports": [{"port": one, "protocol": "TCP"} for one in (8000, 9090)]}], [ranks]]
    assert rules() == by_default
    eventually(lambda: leader["uid"] in str(project.get("networkpolicies", f"{workload}-workers")))

    project.create("networkpolicies", {"metadata": {"name": "deny"}, "spec": {"podSelector": {}}})
    eventually(lambda: rules() == [None, None])
    project.patch("networkpolicies", f"{workload}-workers", {"spec": {"ingress": [{}]}})
    eventually(lambda: rules() == [None, None])
    project.delete("networkpolicies", "deny")
    project.delete("networkpolicies", f"{workload}-leaders")
    eventually(lambda: rules() == by_default)
    project.delete("modeldeployments", "chat")
    eventually(lambda: rules() == [])
