"""The GPUs behind the labels that EKS, GKE and AKS put on a node that lacks NVIDIA's labels."""

from collections.abc import Mapping
from typing import NamedTuple

INSTANCE_TYPE = "node.kubernetes.io/instance-type"
GKE_ACCELERATOR = "cloud.google.com/gke-accelerator"
GKE_PARTITION = "cloud.google.com/gke-gpu-partition-size"
GKE_SHARING = "cloud.google.com/gke-gpu-sharing-strategy"
GKE_PARTITIONS = (
    *("1g.5gb", "2g.10gb", "3g.20gb", "7g.40gb"),
    *("1g.10gb", "1g.20gb", "2g.20gb", "3g.40gb", "7g.80gb"),
    *("1g.18gb", "1g.35gb", "2g.35gb", "3g.71gb", "4g.71gb", "7g.141gb"),
    *("1g.23gb", "1g.45gb", "2g.45gb", "3g.90gb", "4g.90gb", "7g.180gb"),
)


# What nvidia-smi reports varies with the driver. It is above each size below, by at most this factor.
SAME_SIZE = 1.03


class CloudGpu(NamedTuple):
    mebibytes: int
    has_bfloat16: bool = True


T4, V100, V100_32 = CloudGpu(15_000, False), CloudGpu(16_000, False), CloudGpu(32_000, False)
L4 = A10G = CloudGpu(22_500)
A10 = CloudGpu(24_000)
A100_40, L40S = CloudGpu(40_000), CloudGpu(45_400)
A100_80 = H100 = CloudGpu(81_000)
H100_NVL, RTX_PRO_6000 = CloudGpu(95_000), CloudGpu(97_000)
H200, B200 = CloudGpu(143_000), CloudGpu(182_000)


def _aws(family: str, *sizes: int) -> list[str]:
    return [f"{family}.{size if size > 1 else ''}xlarge" for size in sizes]


def _azure(pattern: str, *cores: int) -> list[str]:
    return [f"Standard_{pattern.format(count)}" for count in cores]


_G_SIZES = (1, 2, 4, 8, 12, 16, 24, 48)
_INSTANCE_TYPES = [
    (T4, [*_aws("g4dn", 1, 2, 4, 8, 12, 16), "g4dn.metal", *_azure("NC{}as_T4_v3", 4, 8, 16, 64)]),
    (V100, [*_aws("p3", 2, 8, 16), *_azure("NC{}s_v3", 6, 12, 24)]),
    (V100_32, [*_aws("p3dn", 24), *_azure("ND{}rs_v2", 40)]),
    (A10G, _aws("g5", *_G_SIZES)),
    (A10, ["Standard_NV36adms_A10_v5", *_azure("NV{}ads_A10_v5", 36, 72)]),
    (L4, [*_aws("g6", *_G_SIZES), *_aws("gr6", 4, 8)]),
    (A100_40, [*_aws("p4d", 24), *_azure("ND{}asr_v4", 96)]),
    (L40S, _aws("g6e", *_G_SIZES)),
    (A100_80, [*_aws("p4de", 24), *_azure("NC{}ads_A100_v4", 24, 48, 96), *_azure("ND{}amsr_A100_v4", 96)]),
    (H100, [*_aws("p5", 4, 48), *_azure("ND{}isr_H100_v5", 96)]),
    (H100_NVL, ["Standard_NC40ads_H100_v5", "Standard_NC80adis_H100_v5"]),
    (H200, [*_aws("p5e", 48), *_aws("p5en", 48), *_azure("ND{}isr_H200_v5", 96)]),
    (B200, _aws("p6-b200", 48)),
]
# By label, and then by its value. Karpenter and the Cluster Autoscaler know these before a node exists.
CLOUD_GPUS: dict[str, dict[str, CloudGpu]] = {
    INSTANCE_TYPE: {name: gpu for gpu, names in _INSTANCE_TYPES for name in names},
    GKE_ACCELERATOR: {
        "nvidia-tesla-t4": T4,
        "nvidia-tesla-v100": V100,
        "nvidia-l4": L4,
        "nvidia-tesla-a100": A100_40,
        "nvidia-a100-80gb": A100_80,
        "nvidia-h100-80gb": H100,
        "nvidia-h100-mega-80gb": H100,
        "nvidia-rtx-pro-6000": RTX_PRO_6000,
        "nvidia-h200-141gb": H200,
        "nvidia-b200": B200,
    },
}


def cloud_gpu(labels: Mapping[str, str]) -> CloudGpu | None:
    return next((gpus[labels[key]] for key, gpus in CLOUD_GPUS.items() if labels.get(key) in gpus), None)
