"""Changes, with and without a GPU to spare, and deployments that share a workload."""

import pytest

from modelyard_common.labels import HANDOVER
from modelyard_operator.observed.kinds import Kind
from tests.support.project import spec_of
from tests.support.scenario import RUNNING, Scenario

CHANGE = {"config": {"dtype": "float16"}}


@pytest.mark.parametrize(
    ("gpus", "replicas", "steps"),
    [
        # Before each new pod is ready: the old workload's replicas, and whether the URL leads to it.
        (0, 2, [(2, True), (2, True)]),
        (2, 1, [(1, True)]),
        (1, 1, [(0, True)]),
        (4, 4, [(3, True), (2, True), (None, False), (None, False)]),
    ],
)
def test_old_pods_give_way_only_as_far_as_the_gpus_make_them(gpus, replicas, steps):
    scenario = Scenario(gpus).serving(replicas=replicas)
    old, seen = scenario.routed_to(), []
    scenario.edit(**CHANGE)
    while scenario.new_pods():
        seen.append((scenario.replicas().get(old), scenario.routed_to() == old))
        scenario.start_pod()
    [new] = scenario.store.all(Kind.WORKLOAD)
    assert (seen, HANDOVER in new["metadata"]["annotations"]) == (steps, False)
    assert scenario.says("Serving")["readyReplicas"] == replicas


def never_scheduled(scenario):
    scenario.controllers.refusal = "1 Insufficient cpu."
    scenario.delete(Kind.POD, scenario.new_pod()["metadata"]["name"]).wait(seconds=60)
    scenario.controllers.refusal = None
    scenario.settle()


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        (lambda scenario: scenario.crash("GpuOutOfMemory"), "GpuOutOfMemory"),
        (lambda scenario: scenario.wait(minutes=30), "RolloutTimedOut"),
        (never_scheduled, "Unschedulable"),
    ],
)
def test_on_one_gpu_the_old_pod_comes_back_if_the_new_one_fails(trouble, reason):
    scenario = Scenario(1).serving()
    old = scenario.routed_to()
    scenario.edit(**CHANGE).says("Loading", "no GPU to spare")
    assert scenario.expires is not None
    trouble(scenario)
    status = scenario.start_pods().says(reason, "rolled back")
    assert scenario.replicas() == {old: 1, status["rollout"]["workload"]: 0}
    assert (scenario.routed_to(), status["Available"]) == (old, True)


def test_undoing_a_change_midway_brings_the_old_pod_back():
    scenario = Scenario(1).serving()
    before = scenario.replicas()
    assert scenario.edit(**CHANGE).edit(config=None).start_pods().replicas() == before
    scenario.says("Serving")


@pytest.mark.parametrize(
    ("sharing", "requirements", "reason"),
    [
        (False, {"gpus": 2}, "NoGpuNode"),
        (False, {"vram": "40Gi"}, "GpuTooSmall"),
        (True, {}, "Unschedulable"),
    ],
)
def test_the_old_pod_keeps_its_gpu_if_that_would_not_be_enough_or_is_shared(sharing, requirements, reason):
    scenario = Scenario(1).serving()
    if sharing:
        scenario.add_deployment("same")
    status = scenario.edit(**CHANGE, requirements=requirements).says(reason)
    assert (status["readyReplicas"], scenario.replicas()[status["workload"]]) == (1, 1)


@pytest.mark.parametrize("has_failed", [False, True])
@pytest.mark.parametrize(("replicas", "reason"), [(3, "Loading"), (0, "ScaledToZero")])
def test_scaling_changes_the_pods_and_not_the_workload(has_failed, replicas, reason):
    scenario = Scenario().serving()
    old = scenario.routed_to()
    if has_failed:
        scenario.edit(**CHANGE).crash()
    scenario.edit(replicas=replicas).says("LoadFailed" if has_failed and replicas else reason)
    assert scenario.replicas().get(old, 0) == replicas


@pytest.mark.parametrize(
    ("spec", "is_shared"),
    [
        ({"config": {"dtype": "auto", "maxTotalTokens": 16384}}, True),
        ({"config": {"cacheTokens": 16384, "imageHosts": [], "options": {}}}, True),
        ({"accelerator": "cpu", "requirements": {"cpu": "0.25"}, "adapters": []}, True),
        ({"pod": {"labels": {}, "env": []}, "replicas": 3}, True),
        (CHANGE, False),
        ({"apiKeySecretRef": {"name": "callers", "key": "keys"}}, False),
    ],
)
def test_deployments_that_would_run_the_same_pod_share_a_workload(spec, is_shared):
    scenario = Scenario().serving().serving("other", **spec)
    assert (scenario.routed_to() == scenario.routed_to("other")) == is_shared
    assert scenario.replicas()[scenario.routed_to("other")] == spec.get("replicas", 1)


def test_two_deployments_part_and_meet_again_without_touching_the_shared_pod():
    scenario = Scenario().serving().serving("other")
    before = scenario.servers(), scenario.status()
    own = scenario.edit("other", **CHANGE).start_pod()
    volumes = ([one for one in pod["spec"]["volumes"] if "configMap" not in one] for pod in (own, *before[0]))
    assert next(volumes) == next(volumes)
    scenario.edit("other", config=None)
    assert (scenario.servers(), scenario.status()) == before


def test_a_new_revision_is_imported_beside_the_old_files_which_go_last():
    scenario = Scenario().serving()
    old, [old_claim] = scenario.routed_to(), scenario.names(Kind.CLAIM)
    scenario.edit_import(source={"huggingFace": {"revision": "v2"}})
    for step in ("inspect", "download"):
        scenario.finish(step, revision="b" * 40)
        assert (scenario.routed_to(), old_claim in scenario.names(Kind.CLAIM)) == (old, True)
    assert spec_of(scenario.start_pod())["revision"] == "b" * 40
    assert scenario.names(Kind.WORKLOAD) == [scenario.routed_to()] != [old]
    assert old_claim not in scenario.names(Kind.CLAIM)


def test_status_has_the_task_of_the_pods_behind_the_url():
    scenario = Scenario().serving().imported("embed", facts={"task": "embedding"})
    assert scenario.edit(modelRef="absent").says("ImportMissing")["task"] == "text2text"
    assert scenario.edit(modelRef="embed").says("Loading")["task"] == "text2text"
    assert scenario.start_pods().says("Serving")["task"] == "embedding"


def test_a_ready_pod_that_its_deployment_has_not_counted_yet_is_still_loading():
    scenario = Scenario().imported().add_deployment()
    pod = scenario.report(scenario.new_pod(), RUNNING)
    ready = {"conditions": [{"type": "Ready", "status": "True"}]}
    scenario.store.set_status(Kind.POD, pod, scenario.servers()[0]["status"] | ready)
    scenario.operator.reconcile()
    scenario.says("Loading", "0 of 1 pods are ready. A pod is loading the model.")
