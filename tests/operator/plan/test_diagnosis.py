"""From what Kubernetes says of a pod to status. test_placement.py has the real scheduler."""

import pytest

from modelyard_operator.observed.kinds import Kind
from tests.support.project import ended
from tests.support.scenario import RESTARTING, RUNNING, Scenario, failure

NO_GPU, NO_MEMORY = "1 Insufficient nvidia.com/gpu.", "1 Insufficient memory."
CORDON = "0/2 nodes are available: 1 node(s) were unschedulable, 1 Insufficient memory."


@pytest.mark.parametrize(
    ("state", "last_state", "reason", "words"),
    [
        (RESTARTING, failure("LoadFailed", "KeyError: 'rope'"), "LoadFailed", "KeyError: 'rope'"),
        (RESTARTING, failure("AdapterMismatch", "It does not fit."), "AdapterMismatch", "It does not fit."),
        (RESTARTING, ended(137, reason="OOMKilled"), "OutOfMemory", "requirements.memory"),
        (RESTARTING, ended(139), "Crashed", "139"),
        ({"waiting": {"reason": "ImagePullBackOff", "message": "denied"}}, None, "ImageNotPulled", "denied"),
        ({"waiting": {"reason": "CreateContainerConfigError", "message": "root"}}, None, "Crashed", "root"),
    ],
)
def test_a_change_that_cannot_start_leaves_the_old_workload_serving(state, last_state, reason, words):
    scenario = Scenario().serving()
    old = scenario.routed_to()
    scenario.report(scenario.edit(config={"dtype": "float16"}).new_pod(), state, last_state)
    status = scenario.says(reason, words)
    assert status["message"].endswith(" The previous workload still serves.")
    assert (status["Ready"], status["Available"], status["Stalled"]) == (False, True, True)
    assert (scenario.routed_to(), status["config"]["dtype"]) == (old, "auto")
    assert (status["rollout"]["config"]["dtype"], status["rollout"]["readyReplicas"]) == ("float16", 0)

    assert "rollout" not in scenario.edit(config=None).says("Serving")
    assert scenario.replicas() == {old: 1}


@pytest.mark.parametrize(
    ("state", "event", "reason", "words"),
    [
        ({"waiting": {}}, None, "Loading", "0 of 1 pods are ready. A pod is pulling its image or starting."),
        (RUNNING, None, "Loading", "A pod is loading the model."),
        (
            {"waiting": {}},
            ("FailedMount", "mount.nfs: access denied"),
            "VolumeNotMounted",
            "mount.nfs: access denied",
        ),
        ({"waiting": {}}, ("FailedAttachVolume", "Multi-Attach error"), "VolumeElsewhere", "Multi-Attach"),
        ({"waiting": {}}, ("FailedMount", "failed to sync secret cache"), "Loading", ""),
    ],
)
def test_a_starting_pod_says_how_far_it_is(state, event, reason, words):
    scenario = Scenario().imported().add_deployment()
    pod = scenario.report(scenario.new_pod(), state)
    if event:
        scenario.warn(pod, *event)
    scenario.says(reason, words)


@pytest.mark.parametrize(
    ("gpus", "spec", "said", "reason", "words"),
    [
        (
            0,
            {"accelerator": "gpu"},
            NO_GPU,
            "NoGpuNode",
            "needs 1 nvidia.com/gpu, and the most that a node has is 0",
        ),
        (1, {"requirements": {"gpus": 2}}, NO_GPU, "NoGpuNode", "the most that a node has is 1"),
        (
            1,
            {"requirements": {"vram": "40Gi"}},
            "didn't match",
            "GpuTooSmall",
            "40.0 GiB of VRAM, and the largest GPU has 24.0",
        ),
        (
            0,
            {"requirements": {"memory": "5Ti"}},
            NO_MEMORY,
            "NotEnoughMemory",
            "5120.0 GiB, and the largest node has 1024.0",
        ),
        (1, {}, f"{NO_GPU} {NO_MEMORY}", "Unschedulable", "Insufficient nvidia.com/gpu"),
        (0, {}, "pod has unbound immediate PersistentVolumeClaims", "ClaimNotBound", "storageClassName"),
    ],
)
def test_a_pod_with_no_node_says_why(gpus, spec, said, reason, words):
    scenario = Scenario(gpus).imported()
    scenario.controllers.refusal = said
    scenario.add_deployment(**spec).says(reason, words)


def on_own_volume():
    return Scenario().add_claim("own", "ReadWriteOnce").imported(source={"volume": {"claimName": "own"}})


def test_a_users_own_volume_is_named_if_it_holds_the_pod():
    scenario = on_own_volume()
    scenario.controllers.refusal = "1 node(s) didn't match pod affinity rules"
    scenario.add_deployment().says("VolumeElsewhere", "ReadWriteMany")


@pytest.mark.parametrize(
    ("cordoned", "spec", "is_the_cause"),
    [
        ({}, {}, True),
        ({"gpus": 1}, {"accelerator": "gpu"}, True),
        ({"pool": "ml"}, {"pod": {"nodeSelector": {"pool": "ml"}}}, True),
        ({}, {"accelerator": "gpu"}, False),
        ({"gpus": 1, "vram": 2}, {"accelerator": "gpu"}, False),
        ({"memory": "1Gi"}, {}, False),
        ({}, {"pod": {"nodeSelector": {"pool": "typo"}}}, False),
    ],
)
def test_a_cordoned_node_is_named_if_it_would_suit_the_pod(cordoned, spec, is_the_cause):
    scenario = Scenario().imported().add_node("drained", cordoned=True, **cordoned)
    scenario.controllers.refusal = CORDON
    status = scenario.add_deployment(**spec).status()
    assert (status["reason"] == "NodeCordoned", "kubectl uncordon drained" in status["message"]) == (
        is_the_cause,
    ) * 2


@pytest.mark.parametrize(("cordoned", "reason"), [("node", "NodeCordoned"), ("other", "NotEnoughMemory")])
def test_a_replica_that_must_join_another_is_held_up_only_by_that_ones_node(cordoned, reason):
    scenario = on_own_volume().serving().add_node(cordoned, cordoned=True)
    scenario.controllers.refusal = CORDON
    scenario.edit(replicas=2).says(reason)


def test_an_import_names_the_cordon_too():
    scenario = Scenario().add_node("node", cordoned=True)
    scenario.controllers.refusal = CORDON
    scenario.add_import().says("NodeCordoned", "The node node would suit the pod, and is cordoned.", "model")


@pytest.mark.parametrize(
    ("kind", "refusal", "name", "reason"),
    [
        (Kind.JOB, "exceeded quota: tight", "model", "QuotaExceeded"),
        (Kind.CLAIM, "exceeded quota: tight", "model", "QuotaExceeded"),
        (Kind.WORKLOAD, "denied by a policy", "chat", "Rejected"),
        (Kind.SERVICE, "denied by a policy", "chat", "Rejected"),
    ],
)
def test_what_the_api_server_refuses_is_quoted_and_tried_again(kind, refusal, name, reason):
    scenario = Scenario()
    scenario.refusals[kind] = refusal
    scenario.serving().says(reason, refusal, name)
    scenario.refusals.clear()
    scenario.imported().start_pods().says("Serving")


def over(*requested):
    amounts = ",".join(f"{name}=1" for name in requested)
    return f"exceeded quota: tight, requested: {amounts}, used: {amounts}, limited: {amounts}"


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        (over("limits.memory", "requests.memory"), "Raise it, or lower the chart's importer.memory."),
        (over("limits.cpu"), "Raise it, or lower requirements.cpuLimit."),
        (over("pods", "requests.cpu"), "Raise it, or free some of it."),
        ("failed quota: tight: must specify limits.cpu for: modelyard", "Set requirements.cpuLimit."),
        ("maximum cpu usage per Pod is 2.  No limit is specified", "Set requirements.cpuLimit."),
        (
            "maximum memory usage per Container is 1Gi, but limit is 2Gi",
            "Change the chart's importer.memory.",
        ),
    ],
)
def test_an_import_whose_pod_is_refused_names_a_setting_that_helps(said, advice):
    scenario = Scenario()
    scenario.controllers.pods_of = lambda _: [{"status": {}}]
    scenario.add_import().warn(scenario.store.all(Kind.JOB)[0], "FailedCreate", said)
    assert scenario.status("model")["message"].endswith(f"{advice} {said}")


@pytest.mark.parametrize(
    ("kind", "resource", "advice"),
    [
        (Kind.CLAIM, "fast.storageclass.storage.k8s.io/requests.storage", "lower storage.size."),
        (Kind.CLAIM, "persistentvolumeclaims", "free some of it."),
        (Kind.SERVICE, "services", "free some of it."),
    ],
)
def test_a_quota_on_other_objects_does_not_blame_the_pods(kind, resource, advice):
    scenario = Scenario()
    scenario.refusals[kind] = over(resource)
    scenario.serving().says("QuotaExceeded", f"Raise it, or {advice}")


def test_a_missing_secret_is_forgotten_once_the_server_answers():
    scenario, missing = Scenario().imported().add_deployment(), failure("SecretMissing")
    name = scenario.report(scenario.new_pod(), RUNNING, missing)["metadata"]["name"]
    scenario.says("SecretMissing")
    for last, reason in [(missing, "Loading"), (failure("LoadFailed"), "LoadFailed")]:
        started = {"name": "modelyard", "state": RUNNING, "lastState": last, "started": True}
        scenario.change(Kind.POD, name, {"status": {"containerStatuses": [started]}}).says(reason)
