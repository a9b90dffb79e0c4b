"""What `plan` makes of the autoscaler's count."""

import pytest

from modelyard_operator.observed.kinds import Kind
from tests.support.scenario import GATEWAY, Scenario

GATEWAY_POD = {
    "metadata": {"name": "gateway", "labels": {"app.kubernetes.io/instance": "yard"}},
    "spec": {"containers": []},
    "status": {"phase": "Running", "podIP": "192.0.2.1", "conditions": [{"type": "Ready", "status": "True"}]},
}


def scale(scenario, replicas):
    metadata = scenario.store.find(Kind.DEPLOYMENT, "chat")["metadata"]
    scenario.operator.cache.measurements.scales[metadata["uid"]] = metadata["generation"], replicas
    return scenario.settle()


@pytest.fixture
def scenario():
    scenario = Scenario(gateway=GATEWAY).put(Kind.GATEWAY, GATEWAY_POD)
    return scenario.serving(autoscaling={"minReplicas": 0, "maxReplicas": 3}, requirements={"gpus": 1})


@pytest.mark.parametrize(
    ("counts", "reason", "replicas", "leads_to_gateway"),
    [
        ([0], "Sleeping", 0, True),
        ([0, 1], "Waking", 1, True),
        ([2], "Serving", 2, False),
        ([9], "Serving", 3, False),
    ],
)
def test_a_model_stays_ready_as_it_sleeps_wakes_and_grows(
    scenario, counts, reason, replicas, leads_to_gateway
):
    for count in counts:
        scale(scenario, count)
    status = scenario.says(reason)
    assert (status["Ready"], status["desiredReplicas"], *scenario.replicas().values()) == (
        True,
        replicas,
        replicas,
    )
    assert len(scenario.names(Kind.SLICE)) == leads_to_gateway


@pytest.mark.parametrize(
    "why",
    [
        lambda scenario: scenario.delete(Kind.GATEWAY, "gateway"),
        lambda scenario: scenario.change(
            Kind.NAMESPACE, "test", {"metadata": {"labels": {"modelyard.dev/gateway": "disabled"}}}
        ),
        lambda scenario: scenario.edit(config={"dtype": "float16"}).crash(),
    ],
    ids=["no gateway", "off the gateway", "a bad change"],
)
def test_a_model_stays_awake_if_it_might_not_wake_again(scenario, why):
    assert scale(why(scenario), 0).status()["readyReplicas"] == 1


def test_a_model_that_gave_up_its_pod_keeps_its_message_as_it_was(scenario):
    before = scale(scale(scenario, 0), 1).crash().says("LoadFailed", "requirements.gpus is ignored")
    after = scale(scenario, 0).says("LoadFailed")
    assert (after["message"], scenario.servers()) == (before["message"], [])


def test_a_wake_is_not_taken_for_done_while_the_deployment_still_counts_the_pod_that_has_gone():
    scenario = Scenario(gateway=GATEWAY).put(Kind.GATEWAY, GATEWAY_POD)
    scenario.serving(autoscaling={"minReplicas": 0, "maxReplicas": 1})
    [stale] = scenario.store.all(Kind.WORKLOAD)
    scale(scenario, 0).says("Sleeping")
    scale(scenario, 1).store.set_status(Kind.WORKLOAD, stale, stale["status"])
    scenario.operator.reconcile()
    scenario.says("Waking")
    assert len(scenario.names(Kind.SLICE)) == 1
    assert scenario.settle().says("Waking")["Ready"]
    scenario.start_pods().says("Serving")
