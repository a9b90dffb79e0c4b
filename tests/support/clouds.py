"""GPU nodes as EKS, GKE and AKS label them."""

from modelyard_operator.observed.kinds import Kind
from tests.support.scenario import Scenario

INSTANCE, GKE = "node.kubernetes.io/instance-type", "cloud.google.com/gke-accelerator"
AKS_TAINT = {"key": "sku", "value": "gpu", "effect": "NoSchedule"}
# What nvidia-smi reports in MiB, and each cloud's name for a node of eight.
GPUS = {
    "T4": (15_360, {INSTANCE: "g4dn.metal"}, {GKE: "nvidia-tesla-t4"}),
    "L4": (23_034, {INSTANCE: "g6.48xlarge"}, {GKE: "nvidia-l4"}),
    "A10G": (23_028, {INSTANCE: "g5.48xlarge"}),
    "L40S": (46_068, {INSTANCE: "g6e.48xlarge"}),
    "A100": (
        40_960,
        {INSTANCE: "p4d.24xlarge"},
        {GKE: "nvidia-tesla-a100"},
        {INSTANCE: "Standard_ND96asr_v4"},
    ),
    "H100": (
        81_559,
        {INSTANCE: "p5.48xlarge"},
        {GKE: "nvidia-h100-80gb"},
        {INSTANCE: "Standard_ND96isr_H100_v5"},
    ),
    "B200": (183_359, {INSTANCE: "p6-b200.48xlarge"}, {GKE: "nvidia-b200"}),
}


def raw_node(labels, gpus=8, memory="700Gi", taints=(), name="gpu"):
    status = {"allocatable": {"memory": memory, "nvidia.com/gpu": str(gpus)}}
    return {"metadata": {"name": name, "labels": labels}, "spec": {"taints": list(taints)}, "status": status}


def pool(name="pool", vram="22Gi", **more):
    return {"name": name, "vram": vram, "memory": "700Gi", "nodeSelector": {"pool": name}} | more


def cloud(*nodes, pools=()):
    """The made-up scheduler places any pod, so the tests read the pod's own rules."""
    scenario = Scenario(vllm_image="vllm", gpu_pools=pools)
    scenario.controllers.gpus = 16
    for node in nodes:
        scenario.put(Kind.NODE, node)
    return scenario


def deployed(scenario, facts, **spec):
    status = scenario.imported(facts=facts).serving(**spec).says("Serving")
    return status["requirements"], scenario.servers()[0]
