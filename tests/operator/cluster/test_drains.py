"""Spreading, evictions and cordons, with the real scheduler and the real disruption controller."""

import json

import pytest

from hack.processes import eventually

pytestmark = pytest.mark.apiserver

POOL = {"nodeSelector": {"pool": "drained"}}


def evict(project, pod):
    name = pod["metadata"]["name"]
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
    path = f"/api/v1/namespaces/{project.namespace}/pods/{name}/eviction"
    return project.cluster.http.post(path, json=eviction).status_code


@pytest.mark.parametrize("zones", [("a", "a", "b"), (None, None)], ids=["zones", "no zones"])
def test_replicas_spread_and_a_drain_takes_one_at_a_time_but_never_waits_for_a_single_one(
    project, add_node, zones
):
    homes = {f"{project.namespace}-{number}": zone for number, zone in enumerate(zones)}
    for (name, zone), memory in zip(homes.items(), ("4Ti", "8Gi", "8Gi"), strict=False):
        add_node(
            name,
            memory=memory,
            labels={"pool": "drained", **({"topology.kubernetes.io/zone": zone} if zone else {})},
        )
    project.imported(storage={"accessModes": ["ReadWriteMany"]})
    project.add_deployment(replicas=2, pod=POOL)
    first, second = project.start_server(), project.start_server()
    nodes = {pod["spec"]["nodeName"] for pod in (first, second)}
    assert (len(nodes), {homes[name] for name in nodes}) == (2, set(zones))

    workload = project.wait_for("modeldeployments", "chat", "Serving")["workload"]
    eventually(lambda: project.get("poddisruptionbudgets", workload)["status"]["disruptionsAllowed"] == 1)
    assert (evict(project, first), evict(project, second)) == (201, 429)
    project.start_server()
    project.kubectl("scale", "modeldeployment/chat", "--replicas=1")
    eventually(
        lambda: (
            (project.names("poddisruptionbudgets"), len(project.list("pods", "modelyard.dev/workload")))
            == ([], 1)
        )
    )
    assert evict(project, *project.list("pods", "modelyard.dev/workload")) == 201


def test_status_and_doctor_name_a_cordoned_node(project, add_node, modelyard):
    add_node("in-repair", labels={"pool": "drained"})
    project.imported()
    project.serving(pod=POOL)
    project.kubectl("cordon", "in-repair")
    assert evict(project, *project.list("pods", "modelyard.dev/workload")) == 201
    assert (
        "kubectl uncordon in-repair"
        in project.wait_for("modeldeployments", "chat", "NodeCordoned")["message"]
    )
    [found] = [
        one for one in json.loads(modelyard("doctor", "-o=json").stdout)["checks"] if one["check"] == "nodes"
    ]
    assert (found["state"], found["fix"].endswith("kubectl uncordon in-repair")) == ("warning", True)
    project.kubectl("uncordon", "in-repair")
    project.start_server()
    project.wait_for("modeldeployments", "chat", "Serving")
