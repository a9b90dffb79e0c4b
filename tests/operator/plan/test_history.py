import pytest

from modelyard_operator.observed.kinds import Kind
from tests.support.scenario import KEY, Scenario

ACCESS = {"limits": {"concurrency": 2}, "allowedNamespaces": ["web"], "public": True, "apiKeySecretRef": KEY}


def history(scenario):
    revisions = sorted(scenario.store.all(Kind.REVISION), key=lambda one: one["revision"])
    return [(one["revision"], one["data"]["spec"]["config"]["maxTotalTokens"]) for one in revisions]


def tokens(count):
    return {"config": {"maxTotalTokens": count}}


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([], [(1, 100)]),
        ([(tokens(200), "ready")], [(1, 100), (2, 200)]),
        ([(tokens(200), "starting")], [(1, 100)]),
        ([(tokens(200), "failed"), (tokens(100), "ready")], [(1, 100)]),
        ([(tokens(200), "ready"), (tokens(100), "ready")], [(1, 100), (2, 200), (3, 100)]),
        ([({"replicas": 3}, "ready"), ({"replicas": 0}, "ready")], [(1, 100)]),
        ([({name: value}, "ready") for name, value in ACCESS.items()], [(1, 100)]),
        ([({"autoscaling": {"maxReplicas": 2}}, "ready")], [(1, 100), (2, 100)]),
        ([(tokens(100 + one), "ready") for one in range(1, 13)], [(one, 99 + one) for one in range(4, 14)]),
    ],
)
def test_the_last_ten_specs_that_were_ready_are_kept(edits, expected):
    scenario = Scenario().serving(**tokens(100))
    for spec, outcome in edits:
        scenario.edit(**spec)
        {"ready": scenario.start_pods, "failed": scenario.crash, "starting": scenario.settle}[outcome]()
    assert history(scenario) == expected


def test_a_new_deployment_of_the_same_name_starts_afresh():
    scenario = Scenario().serving(**tokens(100)).delete(Kind.DEPLOYMENT, "chat")
    assert history(scenario.serving(**tokens(200))) == [(1, 200)]


def test_a_model_serves_though_its_history_cannot_be_written():
    scenario = Scenario()
    scenario.refusals[Kind.REVISION] = "exceeded quota"
    assert (scenario.serving(**tokens(100)).status()["Ready"], history(scenario)) == (True, [])


def test_a_stored_revision_that_has_limits_is_not_recorded_again():
    scenario = Scenario().serving(**tokens(100), **ACCESS)
    scenario.change(Kind.REVISION, scenario.names(Kind.REVISION)[0], {"data": {"spec": ACCESS}})
    assert history(scenario) == [(1, 100)]
