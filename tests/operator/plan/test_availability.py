"""Disruption budgets, spreading, and what status adds about pods that run."""

import pytest

from modelyard_operator.observed.kinds import Kind
from tests.support.scenario import Scenario

SHARED = {"storage": {"accessModes": ["ReadWriteMany"]}}
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
OLD_DRIVER = "torch's CUDA 13.0 needs NVIDIA driver 580 or newer, and the node has 550.90"


def budgets(scenario):
    found = scenario.store.all(Kind.BUDGET)
    assert all(one["spec"]["maxUnavailable"] == 1 for one in found)
    return sorted(one["spec"]["selector"]["matchLabels"]["modelyard.dev/workload"] for one in found)


@pytest.mark.parametrize(
    ("first", "then", "count"),
    [
        ({}, {}, 0),
        ({"replicas": 2}, {}, 1),
        ({}, {"replicas": 3}, 1),
        ({"replicas": 2}, {"replicas": 1}, 0),
        ({"autoscaling": {"minReplicas": 2}}, {}, 1),
        ({"replicas": 2}, {"config": {"dtype": "float16"}}, 2),
        ({"replicas": 2}, {"modelRef": "absent"}, 1),
        ({"replicas": 2}, {"modelRef": "absent", "replicas": 1}, 0),
    ],
)
def test_each_workload_with_several_replicas_has_a_budget_and_no_other(first, then, count):
    scenario = Scenario().serving(**first).edit(**then)
    assert budgets(scenario) == [name for name, replicas in scenario.replicas().items() if replicas > 1]
    assert len(budgets(scenario)) == count


def test_a_shared_workload_has_one_budget_which_outlives_either_deployment():
    scenario = Scenario().serving(replicas=2).serving("other", replicas=2)
    [before] = scenario.store.all(Kind.BUDGET)
    [after] = scenario.delete(Kind.DEPLOYMENT, "chat").store.all(Kind.BUDGET)
    assert after["metadata"]["uid"] == before["metadata"]["uid"]


def test_pods_prefer_other_nodes_and_zones_beside_their_own_rules():
    own = {"weight": 7, "podAffinityTerm": {"topologyKey": "rack"}}
    scenario = Scenario().serving(pod={"affinity": {"podAntiAffinity": {PREFERRED: [own]}}})
    first, *added = scenario.servers()[0]["spec"]["affinity"]["podAntiAffinity"][PREFERRED]
    siblings = {"matchLabels": {"modelyard.dev/workload": scenario.routed_to()}}
    assert first == own
    assert [one["podAffinityTerm"] for one in added] == [
        {"labelSelector": siblings, "topologyKey": key}
        for key in ("kubernetes.io/hostname", "topology.kubernetes.io/zone")
    ]


@pytest.mark.parametrize(
    ("source", "replicas", "fix"),
    [
        ({}, 1, None),
        ({}, 2, None),
        (SHARED, 2, None),
        ({"storage": {"perPod": True}}, 2, None),
        ({"source": {"volume": {"claimName": "once"}}}, 2, "give it a ReadWriteMany claim."),
        ({"source": {"volume": {"claimName": "many"}}}, 2, None),
    ],
)
def test_status_says_when_a_volume_pins_the_replicas_to_one_node(source, replicas, fix):
    scenario = Scenario().add_claim("once", "ReadWriteOnce").add_claim("many", "ReadWriteMany")
    note = (
        scenario.imported(**source).serving(replicas=replicas).says("Serving")["message"].partition(". ")[2]
    )
    pinned = "The ReadWriteOnce volume of ModelImport model pins all 2 replicas to one node. To spread them,"
    assert note == (f"{pinned} {fix}" if fix else "")


@pytest.mark.parametrize(
    ("gpus", "defaults", "spec", "ignored"),
    [
        (0, {}, {"requirements": {"gpus": 2}}, "requirements.gpus is"),
        (0, {"requirements": {"vram": "8Gi"}}, {}, "requirements.vram is"),
        (
            0,
            {"requirements": {"vram": "8Gi"}},
            {"requirements": {"gpus": 1}},
            "requirements.gpus and requirements.vram are",
        ),
        (0, {}, {"requirements": {"memory": "8Gi"}}, None),
        (0, {"requirements": {"gpus": 2}}, {"accelerator": "cpu"}, None),
        (2, {}, {"requirements": {"gpus": 2}}, None),
    ],
)
def test_status_says_which_requirements_auto_sets_aside(gpus, defaults, spec, ignored):
    message = Scenario(gpus).imported(**defaults).serving(**spec).says("Serving")["message"]
    assert message.partition(". ")[2].partition(" ignored: no node offered nvidia.com/gpu")[0] == (
        ignored or ""
    )


@pytest.mark.parametrize(
    ("answers", "start"),
    [
        ([""], "Serving from 1 GPU pod."),
        ([None], "Serving from 1 GPU pod."),
        ([OLD_DRIVER], "Serving from 1 CPU pod. A pod on the node node holds a GPU that it cannot use"),
        (["", OLD_DRIVER], "Serving from 1 GPU pod and 1 CPU pod. A pod on"),
        ([OLD_DRIVER] * 2, "Serving from 2 CPU pods. Each of 2 pods, such as one on the node node, holds"),
    ],
)
def test_a_pod_that_cannot_use_its_gpu_counts_as_a_cpu_pod_and_names_the_driver(answers, start):
    scenario = Scenario(2).imported(**SHARED).serving(replicas=len(answers))
    uids = [pod["metadata"]["uid"] for pod in scenario.servers()]
    scenario.operator.cache.measurements.gpu_problems.update(zip(uids, answers, strict=True))
    message = scenario.settle().says("Serving")["message"]
    assert (message.startswith(start), OLD_DRIVER in message) == (True, any(answers)), message
