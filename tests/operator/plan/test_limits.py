"""How named callers and their limits reach a pod."""

import json

from modelyard_common import labels
from modelyard_operator.observed.kinds import Kind
from tests.support.scenario import Scenario, container_of, order_of

CALLERS = {"name": "callers"}


def written(scenario):
    [found] = scenario.store.all(Kind.SETTINGS)
    return json.loads(found["data"]["limits.json"])


def test_with_no_key_the_whole_secret_is_mounted():
    [pod] = Scenario().serving(apiKeySecretRef=CALLERS).servers()
    [volume] = (one for one in pod["spec"]["volumes"] if "secret" in one)
    assert volume["secret"] == {"secretName": "callers", "optional": True}
    assert order_of(container_of(pod))["callerKeysFile"] == "/mnt/callers"


def test_new_limits_restart_no_pod_and_each_pod_is_told_at_once():
    scenario = Scenario().serving(apiKeySecretRef=CALLERS, limits={"concurrency": 4})
    workload = scenario.routed_to()
    scenario.edit(limits={"tokensPerMinute": 100}, replicas=3).start_pods()
    assert written(scenario)["limits"] == {"concurrency": 4, "tokensPerMinute": 100}
    assert scenario.names(Kind.WORKLOAD) == [workload]
    [settings] = scenario.store.all(Kind.SETTINGS)
    marks = [pod["metadata"]["annotations"][labels.SETTINGS] for pod in scenario.servers()]
    assert marks == [settings["metadata"]["labels"][labels.CONTENT]] * 3


def test_limits_that_are_removed_stay_for_as_long_as_a_pod_reads_them():
    scenario = Scenario().serving(limits={"concurrency": 4}).edit(limits=None)
    assert written(scenario)["limits"] == {"concurrency": 4}
    assert scenario.start_pods().names(Kind.SETTINGS) == []
