"""One replica across nodes: a leader from the Deployment, and a Job of workers that it owns."""

import itertools

from modelyard_operator.observed.kinds import Kind
from tests.support.scenario import RESTARTING, RUNNING, Scenario, container_of, failure, order_of

SHARED = {"accessModes": ["ReadWriteMany"]}
ADDRESSES = (f"10.0.0.{number}" for number in itertools.count(1))


def spanning(gpus, nodes=2, **spec):
    scenario = Scenario(gpus, vllm_image="vllm").imported(storage=SHARED)
    return scenario.add_deployment(requirements={"nodesPerReplica": nodes}, **spec)


def workers(scenario):
    return [
        pod for pod in scenario.store.all(Kind.POD) if "modelyard.dev/worker-of" in pod["metadata"]["labels"]
    ]


def start_leader(scenario):
    [leader] = [pod for pod in scenario.servers() if "nodeName" in pod["spec"] and not pod["status"]]
    return scenario.report(leader, RUNNING, podIP=next(ADDRESSES))


def make_ready(scenario, leader):
    address = scenario.store.find(Kind.POD, leader["metadata"]["name"])["status"]["podIP"]
    scenario.report(leader, RUNNING, ready=True, podIP=address)
    return address


def test_a_leader_gets_workers_that_know_its_address_and_take_no_requests():
    scenario = spanning(3, nodes=3)
    assert workers(scenario) == []
    address = make_ready(scenario, leader := start_leader(scenario))
    status = scenario.says("Serving", "1 GPU pod, each with 2 more as its workers")
    assert (status["readyReplicas"], status["requirements"]["nodesPerReplica"]) == (1, 3)
    assert len(workers(scenario)) == 2
    for worker in workers(scenario):
        container, first = container_of(worker), container_of(leader)
        assert "modelyard.dev/workload" not in worker["metadata"]["labels"]
        assert container["env"] == [*first["env"], {"name": "MODELYARD_LEADER", "value": address}]
        assert (container["resources"], order_of(container)["nodes"]) == (first["resources"], 3)
        assert "ports" not in container


def test_the_weights_are_sized_for_their_share():
    def vram(nodes):
        scenario = Scenario(8, 80, vllm_image="vllm").imported(
            storage=SHARED, facts={"parameters": 70 * 10**9}
        )
        needs = scenario.add_deployment(requirements={"nodesPerReplica": nodes}).status()["requirements"]
        return needs["gpus"]

    assert [vram(nodes) for nodes in (1, 2, 4)] == [4, 2, 1]


def test_replicas_start_one_by_one_so_that_leaders_never_take_their_workers_room():
    scenario = spanning(3, replicas=3)
    make_ready(scenario, start_leader(scenario))
    start_leader(scenario)
    assert (list(scenario.replicas().values()), scenario.status()["readyReplicas"]) == ([2], 1)
    scenario.says("Unschedulable", "Insufficient nvidia.com/gpu")


def test_a_workers_failure_reaches_status():
    scenario = spanning(2)
    start_leader(scenario)
    scenario.report(workers(scenario)[0], RESTARTING, failure("GpuOutOfMemory", "Rank 1 is full."))
    scenario.says("GpuOutOfMemory", "Rank 1 is full.")


def test_workers_go_with_their_leader():
    scenario = spanning(2)
    make_ready(scenario, leader := start_leader(scenario))
    [first] = workers(scenario)
    make_ready(scenario, scenario.report(leader, RUNNING, podIP="10.9.9.9"))
    [second] = workers(scenario)
    assert (second != first, container_of(second)["env"][-1]["value"]) == (True, "10.9.9.9")
    scenario.report(leader, failure("Crashed"), phase="Failed", podIP="10.9.9.9")
    assert workers(scenario) == []


def test_no_replicas_leaves_no_pods():
    scenario = spanning(2)
    make_ready(scenario, start_leader(scenario))
    scenario.edit(replicas=0).says("ScaledToZero")
    assert (scenario.servers(), workers(scenario)) == ([], [])


def test_a_change_with_room_for_only_its_leader_takes_the_old_replicas_gpus():
    scenario = spanning(3)
    make_ready(scenario, start_leader(scenario))
    old = scenario.routed_to()
    leader = start_leader(scenario.edit(config={"dtype": "float16"}))
    assert scenario.replicas()[old] == 0
    assert ["nodeName" in one["spec"] for one in workers(scenario)] == [True]
    make_ready(scenario, leader)
    assert scenario.says("Serving")["workload"] != old


def test_the_old_replica_gets_its_workers_back_when_a_change_fails():
    scenario = spanning(2)
    make_ready(scenario, start_leader(scenario))
    old = scenario.routed_to()
    scenario.edit(config={"dtype": "float16"}).crash()
    make_ready(scenario, start_leader(scenario))
    assert [one["metadata"]["labels"]["modelyard.dev/worker-of"] for one in workers(scenario)] == [old]
    assert scenario.says("LoadFailed", "rolled back")["readyReplicas"] == 1


def test_what_cannot_span_nodes_says_why():
    spec = {"requirements": {"nodesPerReplica": 2}}
    own = Scenario(2, vllm_image="vllm").add_claim("own", "ReadWriteOnce")
    own.imported(source={"volume": {"claimName": "own"}}).serving(**spec).says(
        "UnsupportedConfig", "ReadWriteOnce"
    )
    Scenario(2).imported(storage=SHARED).serving(**spec).says("UnsupportedConfig", "serving.vllmImage")
    spanning(2, config={"engine": "builtin"}).says("UnsupportedConfig", "nodesPerReplica needs vLLM")


def test_with_the_default_storage_every_rank_copies_the_files():
    scenario = Scenario(2, vllm_image="vllm").imported().add_deployment(requirements={"nodesPerReplica": 2})
    [leader] = scenario.servers()
    [claim] = scenario.names(Kind.CLAIM)
    assert (leader["metadata"]["annotations"]["modelyard.dev/copies"], len(scenario.replicas())) == (claim, 1)
    assert not any("persistentVolumeClaim" in one for one in leader["spec"]["volumes"])
