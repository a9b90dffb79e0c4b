"""Which of a workload's pods mount its volume, and which copy the files."""

import pytest

from modelyard_operator.observed.kinds import Kind
from tests.support.project import ended
from tests.support.scenario import RUNNING, Scenario

ELSEWHERE = "1 node(s) were unschedulable, 1 node(s) didn't match PersistentVolume's node affinity"
DONE = [{"name": "modelyard-copy-model", "state": ended(0)}]


def counts(scenario, name=None):
    replicas, name = scenario.replicas(), name or scenario.routed_to()
    return replicas[name], replicas.get(f"{name}-copy", 0)


def start(scenario):
    while pods := [one for one in scenario.servers() if "nodeName" in one["spec"] and not one["status"]]:
        scenario.report(pods[0], RUNNING, ready=True, initContainerStatuses=DONE)
    return scenario


def on_nodes(count, gpus=0):
    scenario = Scenario(gpus).imported()
    for number in range(1, count):
        scenario.add_node(f"node-{number}", gpus)
    return scenario


@pytest.mark.parametrize(
    ("nodes", "expected"), [(1, [(6, 0), (2, 0), (1, 0)]), (3, [(2, 4), (1, 1), (1, 0)])]
)
def test_the_volumes_node_keeps_its_share_as_replicas_come_and_go(nodes, expected):
    scenario = on_nodes(nodes).add_deployment()
    assert [counts(start(scenario.edit(replicas=count))) for count in (6, 2, 1)] == expected
    assert len(scenario.replicas()) == 1


def test_a_pod_that_waits_for_room_copies_only_if_another_node_could_take_it():
    for gpus, expected in ((0, (1, 0)), (1, (0, 1))):
        scenario = Scenario(1).imported().add_node("other", gpus)
        scenario.controllers.gpus = 0
        assert counts(scenario.add_deployment().wait(minutes=5)) == expected


def test_a_previous_workload_follows_a_drain_too():
    scenario = on_nodes(2).serving().edit(modelRef="typo")
    [pod] = scenario.servers()
    scenario.controllers.refusal = ELSEWHERE
    assert counts(scenario.delete(Kind.POD, pod["metadata"]["name"])) == (0, 1)
    scenario.controllers.refusal = None
    assert start(scenario.settle()).status()["readyReplicas"] == 1


def test_a_copy_that_ended_with_its_node_is_no_failure_and_a_deleted_pvc_is_not_served():
    scenario = on_nodes(2).serving().edit(replicas=2)
    [copy] = [one for one in scenario.servers() if "initContainers" in one["spec"]]
    assert any("-serve-" in name for name in scenario.names(Kind.JOB))
    scenario.report(copy, ended(137), phase="Failed", container="modelyard-copy-model")
    assert scenario.status()["reason"] == "Loading"
    scenario.edit(replicas=3).delete(Kind.CLAIM, *scenario.names(Kind.CLAIM))
    assert not any("-serve-" in name for name in scenario.names(Kind.JOB))


def test_no_pod_copies_before_the_one_that_mounts_has_its_node(monkeypatch):
    scenario = on_nodes(2)
    with monkeypatch.context() as patch:
        patch.setattr(scenario.controllers, "_schedule", lambda _: None)
        assert counts(scenario.add_deployment(replicas=2)) == (1, 0)
    assert counts(scenario.settle()) == (1, 1)
