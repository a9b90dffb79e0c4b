"""Who can reach the ranks of a replica that spans nodes, by the rules that Kubernetes gives for policies."""

import itertools

import pytest

from modelyard_common.labels import NODES, WORKER_OF, WORKLOAD
from modelyard_operator.observed.kinds import Kind
from tests.operator.plan.test_nodes_per_replica import make_ready, spanning, start_leader, workers
from tests.support.scenario import Scenario

HTTP, PROGRESS, METRICS = 8000, 8001, 9090
PORTS = (HTTP, PROGRESS, 8002, METRICS, 29501)
STRANGER, CLIENT = {"app": "stranger"}, {"app": "client"}


def selects(selector, labels):
    def holds(key, operator, values=()):
        found = labels.get(key) in values if operator.endswith("In") else key in labels
        return found == (operator in ("In", "Exists"))

    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        holds(**one) for one in selector.get("matchExpressions", ())
    )


def open_ports(policies, source, target):
    specs = [one["spec"] for one in policies if "Ingress" in one["spec"]["policyTypes"]]
    if not (isolating := [one for one in specs if selects(one["podSelector"], target)]):
        return set(PORTS)
    return {
        port
        for spec in isolating
        for rule in spec.get("ingress", ())
        if not rule.get("from") or any(selects(peer["podSelector"], source) for peer in rule["from"])
        for port in [one["port"] for one in rule.get("ports", ())] or PORTS
    }


def reach(scenario, source, target):
    return open_ports(scenario.store.all(Kind.POLICY), source, target)


def running(scenario):
    """The labels of its leader and of its worker."""
    make_ready(scenario, leader := start_leader(scenario))
    return leader["metadata"]["labels"], workers(scenario)[-1]["metadata"]["labels"]


def policy(selector, *rules, types=("Ingress",)):
    spec = {"podSelector": selector, "policyTypes": list(types), "ingress": list(rules)}
    return {"metadata": {"name": "own"}, "spec": spec}


def having(key, operator="Exists", **values):
    return {"matchExpressions": [{"key": key, "operator": operator, **values}]}


def test_only_its_own_ranks_reach_a_rank_and_anyone_its_routes_and_metrics():
    leader, worker = running(scenario := spanning(2))
    assert [reach(scenario, *pair) for pair in itertools.product((leader, worker), repeat=2)] == [
        set(PORTS)
    ] * 4
    for other in (STRANGER, leader | {WORKLOAD: "another"}, worker | {WORKER_OF: "another"}):
        assert (reach(scenario, other, leader), reach(scenario, other, worker)) == ({HTTP, METRICS}, set())
    assert reach(scenario, CLIENT, STRANGER) == set(PORTS)


def test_ranks_that_download_their_files_show_their_progress():
    scenario = Scenario(2, vllm_image="vllm").imported(storage={"perPod": True})
    leader, worker = running(scenario.add_deployment(requirements={"nodesPerReplica": 2}))
    assert reach(scenario, STRANGER, leader) == {HTTP, PROGRESS, METRICS}
    assert reach(scenario, STRANGER, worker) == {PROGRESS}


FROM_CLIENT = {"from": [{"podSelector": {"matchLabels": CLIENT}}], "ports": [{"port": HTTP}]}


@pytest.mark.parametrize(
    "own",
    [
        policy({}),
        policy({}, FROM_CLIENT, types=("Egress", "Ingress")),
        policy({}, types=("Egress",)),
        policy({"matchLabels": {"team": "ml"}}, FROM_CLIENT),
        policy({"matchLabels": CLIENT}),
        policy(having(WORKLOAD), FROM_CLIENT),
        policy(having(WORKLOAD, "DoesNotExist")),
        policy(having(NODES), {"from": [{"podSelector": having(NODES)}]}),
        policy(having("team", "In", values=["web"])),
        policy(having("team", "NotIn", values=["web"])),
    ],
)
def test_a_users_policy_alone_decides_for_the_pods_that_it_isolates(own):
    ranks = running(scenario := spanning(2, pod={"labels": {"team": "ml"}}))
    pairs = list(itertools.product((STRANGER, CLIENT, *ranks), ranks))
    before = [reach(scenario, *pair) for pair in pairs]
    scenario.put(Kind.POLICY, own)
    for pair, ours in zip(pairs, before, strict=True):
        alone = open_ports([own], *pair)
        is_isolated = open_ports([own], STRANGER, pair[1]) != set(PORTS)
        assert reach(scenario, *pair) == (alone if is_isolated else ours)
    scenario.delete(Kind.POLICY, "own")
    assert [reach(scenario, *pair) for pair in pairs] == before


def test_a_users_policy_counts_before_there_is_a_pod_and_by_labels_that_only_a_pod_has():
    scenario = spanning(2, replicas=0).put(Kind.POLICY, policy(having(NODES)))
    assert [one["spec"]["ingress"] for one in scenario.store.all(Kind.POLICY)] == [[]] * 3

    leader, _ = running(scenario.put(Kind.POLICY, policy(having("mesh"))).edit(replicas=1))
    assert reach(scenario, STRANGER, leader) == {HTTP, METRICS}
    scenario.change(
        Kind.POD, scenario.servers()[0]["metadata"]["name"], {"metadata": {"labels": {"mesh": ""}}}
    )
    assert reach(scenario, STRANGER, leader | {"mesh": ""}) == set()


def test_no_rank_starts_without_its_policies():
    scenario = Scenario(2, vllm_image="vllm").imported(storage={"accessModes": ["ReadWriteMany"]})
    scenario.refusals[Kind.POLICY] = "denied by a webhook"
    scenario.add_deployment(requirements={"nodesPerReplica": 2}).says("Rejected", "NetworkPolicy")
    assert scenario.servers() == []
    scenario.refusals.clear()
    running(scenario.settle())
    scenario.says("Serving")


@pytest.mark.parametrize(
    "leave",
    [lambda one: one.edit(requirements=None).start_pods(), lambda one: one.delete(Kind.DEPLOYMENT, "chat")],
)
def test_the_policies_stay_until_the_leader_has_finished_its_streams(leave):
    leader, worker = running(scenario := spanning(3))
    scenario.report(workers(scenario)[0], {"running": {}})
    name = scenario.servers()[0]["metadata"]["name"]
    leave(scenario.change(Kind.POD, name, {"metadata": {"finalizers": ["streams"]}}))
    assert leader[WORKLOAD] not in scenario.replicas()
    assert (reach(scenario, STRANGER, leader), reach(scenario, STRANGER, worker)) == ({HTTP, METRICS}, set())
    assert scenario.change(Kind.POD, name, {"metadata": {"finalizers": None}}).names(Kind.POLICY) == []
