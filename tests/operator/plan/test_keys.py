"""A model that is to have a key never looks locked while it is open."""

import pytest

from modelyard_operator.observed.kinds import Kind
from tests.support.scenario import KEY, Scenario
from tests.support.simulation import START

OPEN, CLOSED = (
    "The model still answers without a key. ",
    "The URL no longer leads to the pods that had no key. ",
)


def refuse_workloads(scenario):
    scenario.refusals[Kind.WORKLOAD] = "denied by a policy"
    scenario.edit(config={"dtype": "float16"})


@pytest.mark.parametrize("gpus", [0, 1])
@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        (lambda scenario: scenario.crash("SecretMissing"), "SecretMissing"),
        (lambda scenario: scenario.edit(pod={"env": [{"name": "PYTHONPATH"}]}), "NotAllowed"),
        (lambda scenario: scenario.edit(modelRef="absent").wait(minutes=30), "ImportMissing"),
        (lambda scenario: scenario.wait(minutes=30), "Loading"),
        (refuse_workloads, "Rejected"),
    ],
)
def test_pods_with_no_key_serve_until_the_rollout_fails_or_runs_out_of_time(gpus, trouble, reason):
    scenario = Scenario(gpus).serving()
    old = scenario.routed_to()
    status = scenario.edit(apiKeySecretRef=KEY).says("Loading")
    assert (status["message"].startswith(OPEN), status["KeyRequired"], scenario.routed_to()) == (
        True,
        False,
        old,
    )
    assert (scenario.expires - START).total_seconds() == 1800

    trouble(scenario)
    status = scenario.says(reason)
    assert (status["message"].startswith(CLOSED), status["KeyRequired"], status["Available"]) == (
        True,
        True,
        False,
    )
    assert old not in (scenario.routed_to(), status.get("workload"), *scenario.names(Kind.WORKLOAD))


@pytest.mark.parametrize("gpus", [0, 1])
@pytest.mark.parametrize("fails_first", [False, True])
def test_once_the_pods_with_the_key_are_ready_status_says_no_more(gpus, fails_first):
    scenario = Scenario(gpus).serving().edit(apiKeySecretRef=KEY)
    if fails_first:
        # The kubelet starts it again, and the Secret is there by then.
        scenario.crash("SecretMissing").delete(Kind.POD, scenario.servers()[0]["metadata"]["name"])
    status = scenario.start_pods().says("Serving")
    assert (status["message"].startswith("Serving from"), status["KeyRequired"]) == (True, True)


def test_pods_with_no_key_count_as_open_while_their_service_is_missing():
    """The gateway still leads to them, and opens a model to the outside by this condition."""
    scenario = Scenario().serving().edit(apiKeySecretRef=KEY)
    old = scenario.routed_to()
    scenario.refusals[Kind.SERVICE] = "denied by a policy"
    scenario.store.remove(Kind.SERVICE, "chat")
    scenario.operator.reconcile()
    assert (scenario.status()["workload"], scenario.status()["KeyRequired"]) == (old, False)


def test_a_workload_that_another_deployment_shares_stays_for_that_one():
    scenario = Scenario().serving().serving("public")
    scenario.edit(apiKeySecretRef=KEY).crash("SecretMissing").says("SecretMissing", CLOSED)
    assert scenario.routed_to() != scenario.routed_to("public")
    scenario.says("Serving", name="public")


def test_pods_that_have_a_key_serve_on_through_a_misspelt_secret():
    scenario = Scenario().serving(apiKeySecretRef=KEY).edit(apiKeySecretRef={"name": "calers"})
    status = scenario.crash("SecretMissing").wait(hours=2).says("SecretMissing")
    assert (status["message"], status["KeyRequired"]) == ("No. The previous workload still serves.", True)


def test_status_says_that_it_is_open_for_as_long_as_the_service_cannot_be_moved():
    scenario = Scenario().serving().edit(apiKeySecretRef=KEY)
    scenario.refusals[Kind.SERVICE] = "denied by a policy"
    assert scenario.crash("SecretMissing").says("Rejected", OPEN)["KeyRequired"] is False


@pytest.mark.parametrize(
    ("before", "after", "reason", "pods"),
    [
        (None, {}, "NotAllowed", 0),
        (None, {"apiKeySecretRef": KEY}, "Serving", 1),
        ({}, {}, "NotAllowed", 0),
        ({"apiKeySecretRef": KEY}, {}, "NotAllowed", 1),
    ],
)
def test_the_chart_can_require_a_key(before, after, reason, pods):
    scenario = Scenario() if before is None else Scenario().serving(**before)
    scenario.set_chart(require_api_key=True).serving(**after).says(
        reason, "" if after else "serving.requireApiKey"
    )
    assert ["callers" in str(pod["spec"]["volumes"]) for pod in scenario.servers()] == [True] * pods
