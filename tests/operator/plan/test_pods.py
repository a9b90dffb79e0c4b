"""The pod that a spec asks for, and the specs that get none."""

import pytest

from modelyard.quantities import parse_size
from modelyard_operator.observed.kinds import Kind
from tests.support.project import spec_of
from tests.support.scenario import Scenario, container_of

ADAPTER = {"task": "adapter", "parameters": 200_000_000}
LAW = [{"name": "law", "modelRef": "legal"}]


@pytest.mark.parametrize(
    ("gpus", "chart", "spec", "asked_for", "told", "message"),
    [
        (0, "auto", {}, None, "cpu", "Serving from 1 CPU pod."),
        (1, "auto", {}, "1", "auto", "Serving from 1 GPU pod."),
        (1, "auto", {"accelerator": "cpu"}, None, "cpu", "Serving from 1 CPU pod."),
        (1, "cpu", {}, None, "cpu", "Serving from 1 CPU pod."),
        (1, "cpu", {"accelerator": "gpu"}, "1", "gpu", "Serving from 1 GPU pod."),
        (4, "auto", {"requirements": {"gpus": 4}}, "4", "auto", "Serving from 1 GPU pod."),
    ],
)
def test_the_device_follows_the_spec_the_chart_and_the_nodes(gpus, chart, spec, asked_for, told, message):
    scenario = Scenario(gpus, accelerator=chart).serving(**spec)
    [pod] = scenario.servers()
    assert container_of(pod)["resources"]["limits"].get("nvidia.com/gpu") == asked_for
    assert (spec_of(pod)["accelerator"], scenario.says("Serving")["message"]) == (told, message)


def test_a_model_stays_on_the_cpu_when_a_gpu_comes_later():
    scenario = Scenario().serving()
    before = scenario.servers()
    assert scenario.add_node("late", gpus=1).servers() == before


def test_hand_set_requirements_are_kept_key_by_key():
    scenario = (
        Scenario(1).imported(requirements={"memory": "5Gi", "cpu": 3}).serving(requirements={"cpu": "1500m"})
    )
    estimate = scenario.status("model")["requirements"]
    assert (estimate["memory"], estimate["cpu"], estimate["vram"]) == ("5Gi", "3", "3226Mi")
    assert container_of(*scenario.servers())["resources"] == {
        "requests": {"memory": "5Gi", "cpu": "1500m", "nvidia.com/gpu": "1"},
        "limits": {"memory": "5Gi", "nvidia.com/gpu": "1"},
    }


@pytest.mark.parametrize(
    ("spec", "image", "gpus", "shares_memory"),
    [
        ({"config": {"engine": "builtin"}}, "serving", 1, False),
        ({"config": {"engine": "builtin"}, "requirements": {"gpus": 2}}, "serving", 2, True),
        ({"config": {"engine": "vllm"}}, "vllm", 1, True),
        ({"config": {"engine": "vllm", "compile": True}, "requirements": {"gpus": 2}}, "vllm", 2, True),
    ],
)
def test_vllm_has_its_own_image_and_processes_share_memory(spec, image, gpus, shares_memory):
    [pod] = Scenario(2, vllm_image="vllm").serving(**spec).servers()
    assert (container_of(pod)["image"], spec_of(pod)["gpus"]) == (image, gpus)
    assert ({"name": "shm", "emptyDir": {"medium": "Memory"}} in pod["spec"]["volumes"]) == shares_memory
    assert ({"name": "shm", "mountPath": "/dev/shm"} in container_of(pod)["volumeMounts"]) == shares_memory


@pytest.mark.parametrize(
    ("defaults", "spec", "reason", "words"),
    [
        ({}, {"modelRef": "absent"}, "ImportMissing", "called absent"),
        ({}, {"adapters": [{"name": "tax", "modelRef": "absent"}]}, "ImportMissing", "called absent"),
        ({}, {"modelRef": "legal"}, "UnsupportedModel", "List it under adapters"),
        ({}, {"adapters": [{"name": "law", "modelRef": "model"}]}, "AdapterMismatch", "is a whole model"),
        ({"requirements": {"gpus": 2}}, {"config": {"compile": True}}, "UnsupportedConfig", "engine to vllm"),
        (
            {"config": {"quantization": "int8"}},
            {"config": {"engine": "vllm"}},
            "UnsupportedConfig",
            "not quantize",
        ),
        ({}, {"config": {"engine": "vllm"}}, "UnsupportedConfig", "serving.vllmImage"),
        (
            {},
            {"config": {"trustRemoteCode": True}},
            "RemoteCodeNeeded",
            "needs the chart's serving.allowRemoteCode",
        ),
    ],
)
def test_a_spec_that_can_have_no_pod_says_why_and_the_old_pod_serves_on(defaults, spec, reason, words):
    scenario = Scenario(2).imported(**defaults).imported("legal", ADAPTER).serving()
    before = scenario.replicas()
    status = scenario.edit(**spec).says(reason, words)
    assert (scenario.replicas(), status["readyReplicas"], status["Available"]) == (before, 1, True)


def test_an_own_image_mounts_its_adapters_once_beside_the_model_and_they_add_to_its_memory():
    scenario = Scenario(allowed_images=("own",)).imported(image="own").imported("legal", ADAPTER).serving()
    before = scenario.status()["requirements"]["memory"]
    pod = scenario.edit(adapters=[*LAW, {"name": "again", "modelRef": "legal"}]).new_pod()
    [claim] = [name for name in scenario.names(Kind.CLAIM) if name.startswith("legal")]
    source = {"claimName": claim, "readOnly": True}
    [volume] = [one for one in pod["spec"]["volumes"] if one.get("persistentVolumeClaim") == source]
    [mount] = [one["mountPath"] for one in container_of(pod)["volumeMounts"] if one["name"] == volume["name"]]
    assert spec_of(pod)["adapters"] == [
        {"name": name, "folder": f"{mount}/model"} for name in ("again", "law")
    ]
    assert parse_size(scenario.status()["requirements"]["memory"]) > parse_size(before)
    assert "requirements" not in scenario.status("legal")


@pytest.mark.parametrize(
    ("open_shift", "ids"), [(False, {"runAsUser", "runAsGroup", "fsGroup"}), (True, set())]
)
def test_on_openshift_no_pod_names_a_user_or_a_group(open_shift, ids):
    contexts = [
        pod["spec"]["securityContext"]
        for pod in Scenario(open_shift=open_shift).serving().store.all(Kind.POD)
    ]
    assert {name for one in contexts for name, value in one.items() if value == 65532} == ids
    assert [one["runAsNonRoot"] for one in contexts] == [True] * 3


@pytest.mark.parametrize(("limit", "requests"), [("2", {"100m", "250m"}), ("50m", {"50m"})])
def test_a_cpu_limit_is_on_every_container_and_bounds_its_request(limit, requests):
    scenario = Scenario().imported(storage={"perPod": True}, requirements={"cpuLimit": limit}).serving()
    specs = [pod["spec"] for pod in scenario.store.all(Kind.POD)]
    found = [
        one["resources"] for spec in specs for one in (*spec.get("initContainers", ()), *spec["containers"])
    ]
    assert [one["limits"]["cpu"] for one in found] == [limit] * 3
    assert {one["requests"]["cpu"] for one in found} == requests
    scenario.edit(requirements={"cpu": 3}).says("UnsupportedConfig", "above requirements.cpuLimit")
