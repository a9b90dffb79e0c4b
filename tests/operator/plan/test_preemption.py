"""Who gives way to whom. The rule is pure, so each case is a list of models and nodes."""

from collections import Counter
from dataclasses import dataclass, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modelyard import ModelDeployment
from modelyard.resources.pod import NodeTerm
from modelyard_common.nodes import Node
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.sharing import SharingState
from modelyard_operator.plan.preemption.nodes import plan_preemptions
from modelyard_operator.settings import Settings
from tests.support.seeded import seeded

GPU, GIB = "nvidia.com/gpu", 2**30


@dataclass(frozen=True)
class Model:
    name: str
    # With none, it waits.
    node: str | None = "a"
    idle: float = 60
    gpus: int = 1
    memory: int = 1
    priority: int = 0
    least: int = 0
    namespace: str = "team"
    workload: str | None = None
    only_on: str | None = None
    is_leaving: bool = False

    def deployment(self):
        status = {
            "observedGeneration": 1,
            "phase": "Ready",
            "gatewayURL": "http://gateway",
            "workload": self.workload or self.name,
        }
        return ModelDeployment(
            metadata={"name": self.name, "namespace": self.namespace, "uid": self.name, "generation": 1},
            spec={"modelRef": "m", "autoscaling": {"minReplicas": self.least, "priority": self.priority}},
            status=status,
        )

    def pod(self):
        requests = {GPU: str(self.gpus), "memory": f"{self.memory}Gi", "cpu": "250m"}
        said = f"0/2 nodes are available: 1 Insufficient {GPU}, 1 Insufficient memory. preemption: no"
        refused = {"type": "PodScheduled", "status": "False", "message": said}
        metadata = {
            "name": self.name,
            "uid": self.name,
            "creationTimestamp": self.name,
            "labels": {"modelyard.dev/workload": self.name},
            **({"deletionTimestamp": "now"} if self.is_leaving else {}),
        }
        spec = {
            "nodeName": self.node,
            "nodeSelector": self.only_on and {"name": self.only_on},
            "containers": [{"name": "modelyard", "resources": {"requests": requests}}],
        }
        return Pod.parse(
            {"metadata": metadata, "spec": spec, "status": {"conditions": [refused] * (not self.node)}}
        )


def state_of(models, gpus=2, memory=100):
    names = sorted({"a", *(one.node for one in models if one.node)})
    return SharingState(
        deployments=[one.deployment() for one in models],
        pods=[(one.namespace, one.pod()) for one in models if not one.workload],
        nodes=[Node(name, {"name": name}, [], memory * GIB, {GPU: gpus}, cpu=64_000) for name in names],
        idle_seconds={one.name: one.idle for one in models},
        foreign_requests={name: Counter() for name in names},
    )


def decide(state, across=False):
    return plan_preemptions(state, Settings(serving_image="s", preempts_across_namespaces=across))


def victims(state, **options):
    return [candidate.workload for one in decide(state, **options) for candidate in one.victims]


NEW = Model("new", None)
CASES = {
    "the longest idle": ([Model("x", idle=10), Model("y", idle=99), NEW], ["y"]),
    "two for a model of two GPUs": ([Model("x", idle=10), Model("y"), replace(NEW, gpus=2)], ["y", "x"]),
    "for memory": (
        [Model("x", gpus=0, memory=60), Model("y", idle=99), replace(NEW, gpus=0, memory=50)],
        ["x"],
    ),
    "one on a node, not two on another": (
        [Model("x", idle=99), Model("y", idle=99), Model("z", "b", 10, gpus=2), replace(NEW, gpus=2)],
        ["z"],
    ),
    "only on a node that it can use": (
        [Model("x", idle=99, gpus=2), Model("y", "b", gpus=2), replace(NEW, only_on="b")],
        ["y"],
    ),
    "none if all would not do": ([Model("x"), Model("y", least=1), replace(NEW, gpus=2)], []),
    "none that is in use": ([Model("x", idle=0), Model("y", idle=3), NEW], []),
    "none with a higher priority": ([Model("x", priority=1), Model("y", idle=5, priority=-1), NEW], ["y"]),
    "none whose workload another uses": ([Model("x", gpus=2), Model("twin", idle=0, workload="x"), NEW], []),
    "none of another namespace": ([Model("x", gpus=2, namespace="other"), NEW], []),
    "none while a pod that leaves makes room": ([Model("x", is_leaving=True), Model("y"), NEW], []),
    "one for each that waits": ([Model("x", is_leaving=True), Model("y"), NEW, Model("next", None)], ["y"]),
}


@pytest.mark.parametrize(("models", "expected"), CASES.values(), ids=CASES)
def test_who_gives_way(models, expected):
    assert victims(state_of(models)) == expected


def test_the_chart_can_allow_it_across_namespaces():
    assert victims(state_of(CASES["none of another namespace"][0]), across=True) == ["x"]


@pytest.mark.parametrize(
    ("holder", "words"),
    [
        (Model("x", idle=0), "x is in use"),
        (Model("x", priority=1), "x has a higher autoscaling.priority"),
        (Model("secret", namespace="other"), "preemption.acrossNamespaces"),
    ],
)
def test_one_that_must_wait_is_told_why(holder, words):
    [decision] = decide(state_of([holder, NEW], gpus=1))
    assert (words in decision.wait.blockers, "secret" in decision.wait.blockers) == (True, False)


def test_the_higher_priority_gets_the_only_room():
    decisions = decide(state_of([Model("x"), Model("first", None), replace(NEW, priority=1)], gpus=1))
    assert [one.waiter.workload for one in decisions if one.wait.capacity_is_coming] == ["new"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"foreign_requests": {"a": Counter({GPU: 1})}}, ["x"]),
        ({"foreign_requests": {"a": Counter({"memory": 100 * GIB})}}, []),
        ({"foreign_requests": {"a": None}}, ["x"]),
        ({"foreign_requests": {"a": None}, "vacated_nodes": ["a"]}, []),
        ({}, []),
    ],
    ids=[
        "others have the GPU",
        "others have the memory",
        "others are hidden",
        "one has just left",
        "it fits",
    ],
)
def test_pods_that_are_not_ours_take_room_too(changes, expected):
    assert victims(replace(state_of([Model("x"), NEW]), **changes)) == expected


def test_none_gives_way_where_the_volume_cannot_be_mounted_or_nothing_could_wake_it():
    state = state_of([Model("x", idle=99), Model("y", "b"), NEW], gpus=1)
    on_b = NodeTerm(match_expressions=[{"key": "name", "operator": "In", "values": ["b"]}])
    assert victims(replace(state, volume_nodes={("team", "new"): [[on_b]]})) == ["y"]
    assert victims(replace(state, has_gateway=False)) == []


MODELS = st.builds(
    Model,
    name=st.just(""),
    node=st.sampled_from(["a", "a", "b", None]),
    idle=st.sampled_from([0, 2, 5, 30, 60, 600]),
    gpus=st.integers(0, 3),
    memory=st.integers(1, 5),
    priority=st.sampled_from([0, 0, 0, 1]),
    least=st.sampled_from([0, 0, 0, 1]),
    namespace=st.sampled_from(["team"] * 4 + ["other"]),
    only_on=st.sampled_from([None, None, "a", "b"]),
)
GPUS, MEMORY = 4, 10


def fits(model, node, models):
    there = [one for one in models if one.node == node] + [model]
    return sum(one.gpus for one in there) <= GPUS and sum(one.memory for one in there) <= MEMORY


@st.composite
def full_clusters(draw):
    """As a scheduler leaves them: a model waits only if no node has room for it."""
    placed, waiting = [], []
    for number, model in enumerate(draw(st.lists(MODELS, min_size=5, max_size=12))):
        model = replace(model, name=f"m{number:02}")
        nodes = [one for one in (model.node or "b", "a", "b") if model.only_on in (None, one)]
        node = next((one for one in nodes if fits(model, one, placed)), None)
        (placed if node else waiting).append(replace(model, node=node))
    return placed, waiting


@seeded(300)
@given(full_clusters())
def test_only_those_who_may_give_way_do_and_only_as_many_as_make_room(cluster):
    placed, waiting = cluster
    by_name, gone = {one.name: one for one in placed + waiting}, []
    state = state_of(placed + waiting, GPUS, MEMORY)
    for number, decision in enumerate(decisions := decide(state)):
        waiter, chosen = (
            by_name[decision.waiter.workload],
            [by_name[one.workload] for one in decision.victims],
        )
        willing = [
            one
            for one in placed
            if one.namespace == waiter.namespace and one.priority <= waiter.priority
            if one.idle >= 4 and not one.least and one not in gone
        ]
        assert set(chosen) <= set(willing)

        def has_capacity(leaving, waiter=waiter):
            rest = [one for one in placed if one not in leaving]
            return any(
                fits(waiter, one.name, rest) for one in state.nodes if waiter.only_on in (None, one.name)
            )

        if number == 0:
            assert bool(chosen) == has_capacity(willing)
            assert not any(has_capacity(set(chosen) - {one}) for one in chosen)
        gone += chosen
        assert has_capacity(gone) or not chosen

    # What has been decided is not decided again, though the pods are still there.
    again = decide(replace(state, replicas={one.name: 0 for one in gone}))
    coming = [
        [one.waiter.workload for one in each if one.wait.capacity_is_coming] for each in (decisions, again)
    ]
    if len(waiting) == 1:
        assert (coming[0], [one for one in again if one.victims]) == (coming[1], [])
