"""GPU nodes as EKS, GKE and AKS label them, and node pools that have no node yet."""

import pytest

from modelyard.quantities import GIB, MIB, parse_size
from modelyard.resources.settings import Needs
from modelyard_common.nodes import Node
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import placement_of
from tests.support.clouds import AKS_TAINT, GKE, GPUS, INSTANCE, cloud, deployed, pool, raw_node
from tests.support.project import FACTS, ended, spec_of


def model(parameters, values, width=2, **more):
    facts = {"parameters": parameters, "weightBytes": width * parameters, "cacheValuesPerToken": values}
    return facts | {"contextTokens": 131_072, **more}


QWEN_8B = model(8_190_735_360, 73_728)
LLAMA_70B_FP8 = model(70_553_706_496, 163_840, 1, quantization="fp8")
# The fewest GPUs that hold each.
COUNTS = [
    (QWEN_8B, dict.fromkeys(("L4", "A10G", "L40S", "A100", "H100", "B200"), 1)),
    (model(32_762_123_264, 131_072), {"L4": 4, "A10G": 4, "L40S": 2, "A100": 4, "H100": 1, "B200": 1}),
    (LLAMA_70B_FP8, {"L4": 8, "A10G": 8, "L40S": 2, "A100": 4, "H100": 2, "B200": 1}),
]


def may_land(pod, node):
    rules = {name: pod["spec"][name] for name in ("affinity", "tolerations") if name in pod["spec"]}
    return Node.parse(node).admits(placement_of(rules), Needs(gpus=0, memory="0", cpu="0"), "")


@pytest.mark.parametrize(
    ("facts", "gpu", "count"), [(facts, *one) for facts, counts in COUNTS for one in counts.items()]
)
def test_a_model_gets_the_fewest_gpus_that_hold_it_and_lands_on_no_smaller_one(facts, gpu, count):
    mebibytes, *clouds = GPUS[gpu]
    ways = [(raw_node(labels, taints=[AKS_TAINT]), ()) for labels in clouds]
    ways += [(raw_node({"pool": "pool"}), [pool(vram=f"{mebibytes}Mi", gpus=8)])]
    for node, pools in ways:
        needs, pod = deployed(cloud(pools=pools) if pools else cloud(node), facts)
        vram = parse_size(needs["vram"])
        assert (needs["gpus"], vram <= mebibytes * MIB, may_land(pod, node)) == (count, True, True)
        assert spec_of(pod)["weightBytesPerGpu"] == facts["weightBytes"] // count
        smaller = [labels for size, *named in GPUS.values() if size * MIB < vram for labels in named]
        assert [labels for labels in smaller if may_land(pod, raw_node(labels))] == []


def test_a_latent_cache_is_counted_on_every_gpu():
    facts = model(31_200_000_000, 27_072, contextTokens=202_752)
    node, config = raw_node(GPUS["L4"][1]), {"maxTotalTokens": 200_000}
    divided, latent = (deployed(cloud(node), facts | {"kvHeads": one}, config=config)[0] for one in (8, 1))
    assert (divided["gpus"], latent["gpus"]) == (4, 8)
    assert parse_size(latent["vram"]) > facts["weightBytes"] / 8 + 2 * 27_072 * 200_000


def test_an_8b_model_fits_the_memory_of_the_smallest_l4_node():
    node = raw_node({INSTANCE: "g6.xlarge"}, 1, "13Gi")
    needs, _ = deployed(cloud(node), QWEN_8B)
    assert (needs["gpus"], parse_size(needs["memory"]) <= 13 * GIB) == (1, True)
    offloading, _ = deployed(
        cloud(node).set_chart(allowed_vllm_args=("--cpu-offload-gb",)),
        QWEN_8B,
        config={"vllmArgs": ["--cpu-offload-gb=8"]},
    )
    assert parse_size(offloading["memory"]) > QWEN_8B["weightBytes"]


@pytest.mark.parametrize("has_pool", [False, True])
def test_a_node_that_joins_and_gets_its_labels_late_starts_no_rollout(has_pool):
    named = {"pool": "pool"} if has_pool else {INSTANCE: "p5.48xlarge"}
    scenario = cloud(pools=[pool(vram="79Gi", gpus=8)]) if has_pool else cloud(raw_node(named))
    deployed(scenario, LLAMA_70B_FP8)
    before = scenario.replicas()
    scenario.delete(Kind.NODE, "node" if has_pool else "gpu")
    for labels in ({}, named, named | {"nvidia.com/gpu.memory": "81559"}):
        assert scenario.put(Kind.NODE, raw_node(labels, name="new")).replicas() == before


def test_from_zero_nodes_the_download_and_the_model_go_to_the_pools_that_fit():
    taint = {"key": "team", "value": "ml", "effect": "NoSchedule"}
    scenario = cloud(pools=[pool("t4", "15Gi", computeCapability=7.5), pool("l4", tolerations=[taint])])
    scenario.add_import().add_deployment(pod={"nodeSelector": {"topology.kubernetes.io/zone": "b"}})
    scenario.finish("inspect", **QWEN_8B)
    download = scenario.finish("download", **QWEN_8B)
    for pod in (download, scenario.new_pod()):
        nodes = [raw_node(labels, taints=[taint]) for labels in ({"pool": "l4"}, {"pool": "t4"}, {})]
        assert [may_land(pod, node) for node in nodes] == [True, False, False]
    assert scenario.status()["detectedAccelerator"] == "gpu"


@pytest.mark.parametrize(
    ("facts", "reason", "words"),
    [
        (QWEN_8B, "Unschedulable", "waits for the autoscaler to add a node to the pool l4"),
        (LLAMA_70B_FP8, "GpuTooSmall", "the largest GPU has 22.0 GiB"),
    ],
)
def test_status_says_whether_a_pool_can_help(facts, reason, words):
    scenario = cloud(pools=[pool("l4")])
    scenario.controllers.gpus = 0
    scenario.imported(facts=facts).add_deployment().says(reason, words)


def test_a_large_model_says_that_it_is_on_the_cpu_and_moves_to_a_gpu_that_fits():
    scenario = cloud()
    deployed(scenario, QWEN_8B)
    scenario.says("Serving", "gpuPools")
    scenario.imported("small").serving("small-chat", modelRef="small")

    def gpus():
        return [scenario.status(name)["requirements"]["gpus"] for name in ("chat", "small-chat")]

    scenario.put(Kind.NODE, raw_node({INSTANCE: "g4dn.xlarge"}, 1))
    assert gpus() == [0, 0]
    scenario.put(Kind.NODE, raw_node({INSTANCE: "g6.xlarge"}, 1, name="l4"))
    assert gpus() == [1, 0]
    scenario.delete(Kind.NODE, "l4").says("Serving")
    assert gpus() == [0, 0]


def test_a_t4_that_has_gone_no_longer_sizes_the_model_in_float32():
    scenario = cloud(raw_node({INSTANCE: "g4dn.xlarge"}, 1))
    assert parse_size(deployed(scenario, QWEN_8B, accelerator="gpu")[0]["vram"]) > 30 * GIB
    assert parse_size(scenario.delete(Kind.NODE, "gpu").status()["requirements"]["vram"]) < 22 * GIB
    assert scenario.status()["requirements"]["bfloat16"]


@pytest.mark.parametrize("gpu", GPUS)
def test_a_model_that_fills_a_labelled_gpu_fits_the_node_that_an_autoscaler_would_add(gpu):
    mebibytes, labels, *_ = GPUS[gpu]
    scenario = cloud(raw_node(labels | {"nvidia.com/gpu.memory": str(mebibytes)}))
    _, pod = deployed(scenario, QWEN_8B | {"contextTokens": 2**21})
    before = scenario.replicas()
    assert may_land(pod, raw_node(labels))
    assert scenario.delete(Kind.NODE, "gpu").put(Kind.NODE, raw_node(labels)).replicas() == before


def test_a_pod_that_selects_its_gpu_is_sized_for_no_other_pool():
    scenario = cloud(
        raw_node({"pool": "l4", GKE: "nvidia-l4"}), pools=[pool("l4", gpus=8), pool("h100", "79Gi")]
    )
    assert deployed(scenario, COUNTS[1][0], pod={"nodeSelector": {GKE: "nvidia-l4"}})[0]["gpus"] == 4


def test_a_pools_size_wins_over_its_instance_type_also_beside_many_terms():
    zones = [{"matchExpressions": [{"key": f"key-{one}", "operator": "DoesNotExist"}]} for one in range(9)]
    affinity = {
        "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": zones}}
    }
    _, pod = deployed(
        cloud(pools=[pool("mig", "9Gi"), pool("whole", "79Gi")]), QWEN_8B, pod={"affinity": affinity}
    )
    nodes = [raw_node({"pool": name, INSTANCE: "Standard_NC24ads_A100_v4"}) for name in ("mig", "whole")]
    assert [may_land(pod, node) for node in nodes] == [False, True]


def test_a_shared_pool_that_loses_its_last_node_starts_no_rollout():
    node = raw_node({"pool": "pool", "cloud.google.com/gke-gpu-sharing-strategy": "mps"})
    deployed(scenario := cloud(node, pools=[pool(vram="79Gi")]), QWEN_8B)
    before = scenario.replicas()
    assert scenario.delete(Kind.NODE, "gpu").replicas() == before


@pytest.mark.parametrize(
    "labels",
    [
        {"nvidia.com/gpu.product": "NVIDIA-A100-SXM4-80GB-MIG-1g.10gb", "nvidia.com/gpu.memory": "9728"},
        {GKE: "nvidia-a100-80gb", "cloud.google.com/gke-gpu-partition-size": "1g.10gb"},
    ],
)
def test_mig_devices_that_are_offered_as_gpus_are_not_combined(labels):
    needs, pod = deployed(cloud(node := raw_node(labels, 7)), QWEN_8B)
    assert (needs["gpus"], may_land(pod, node)) == (1, False)


def test_on_a_gpu_that_gke_shares_the_pod_keeps_to_its_vram():
    labels = {GKE: "nvidia-a100-80gb", "cloud.google.com/gke-gpu-sharing-strategy": "time-sharing"}
    needs, pod = deployed(cloud(raw_node(labels, 2)), QWEN_8B)
    assert spec_of(pod)["vramBytes"] == parse_size(needs["vram"]) < 30 * GIB


def test_a_download_says_which_pool_it_waits_for():
    scenario = cloud(pools=[pool("l4")]).add_import()
    inspection, scenario.controllers.refusal = (
        scenario.new_pod("-inspect-"),
        "1 didn't match the node affinity",
    )
    scenario.report(inspection, ended(0, {"facts": FACTS}), phase="Succeeded")
    scenario.says("Unschedulable", "The download, for a model that is to run on a GPU, waits", "model")
