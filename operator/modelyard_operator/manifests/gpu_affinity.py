"""The node affinity that keeps a pod off GPUs that are too small or too old, and prefers the smallest."""

from collections.abc import Iterable

from modelyard.quantities import MIB, parse_size
from modelyard.resources.pod import PodSettings
from modelyard.resources.schema import Json
from modelyard.resources.settings import Needs
from modelyard_common.cloud_gpus import CLOUD_GPUS, GKE_PARTITION, GKE_PARTITIONS, SAME_SIZE, CloudGpu
from modelyard_common.nodes import COMPUTE_LABEL, VRAM_LABEL, WITHOUT_BFLOAT16, partition_vram
from modelyard_operator.settings import Settings

# In MiB. Each value lies just above a common GPU memory size.
GPU_SIZES = (9_000, 13_000, 17_000, 25_000, 34_000, 42_000, 50_000, 83_000, 100_000, 150_000, 200_000)
# The requirements of one node selector term, which must all hold.
Term = list[Json]


def requirement(key: str, operator: str, values: Iterable[object] = ()) -> Json:
    listed = list(map(str, values))
    return {"key": key, "operator": operator, **({"values": listed} if listed else {})}


def _each(operator: str, values_by_key: dict[str, list[str]]) -> list[Json]:
    return [requirement(key, operator, values) for key, values in values_by_key.items() if values]


class GpuAffinity:
    def __init__(self, needs: Needs, settings: Settings) -> None:
        self._needs, self._mebibytes = needs, parse_size(needs.vram or "0") // MIB
        self._all_pools = settings.gpu_pools
        resource = settings.gpu_resource
        self._pools = sorted(
            (
                one
                for one in settings.gpu_pools
                if one.new_node(resource).admits(PodSettings(), needs, resource)
            ),
            key=lambda one: (parse_size(one.vram), one.gpus),
        )

    def _fits(self, gpu: CloudGpu) -> bool:
        # A model that fills a GPU by NVIDIA's label must still fit the node that an autoscaler would add.
        return SAME_SIZE * gpu.mebibytes >= self._mebibytes and (gpu.has_bfloat16 or not self._needs.bfloat16)

    def _cloud_values(self, *, fitting: bool, within: range = range(2**31)) -> dict[str, list[str]]:
        return {
            key: [
                name for name, gpu in gpus.items() if self._fits(gpu) == fitting and gpu.mebibytes in within
            ]
            for key, gpus in CLOUD_GPUS.items()
        }

    def _in_pools(self) -> list[Term]:
        return [
            [requirement(key, "In", [value]) for key, value in sorted(pool.node_selector.items())]
            for pool in self._pools
        ]

    def _outside_other_pools(self) -> Term:
        """A term cannot negate a whole selector, so it names a label of each that no fitting pool has."""
        fitting = {label for pool in self._pools for label in pool.node_selector.items()}
        own = (sorted(pool.node_selector.items() - fitting) for pool in self._all_pools)
        return [requirement(labels[0][0], "NotIn", [labels[0][1]]) for labels in own if labels]

    def _by_cloud_labels(self) -> list[Term]:
        small = [one for one in GKE_PARTITIONS if (partition_vram(one) or 0) < self._mebibytes * MIB]
        unlabelled = [requirement(VRAM_LABEL, "DoesNotExist"), *_each("NotIn", {GKE_PARTITION: small})]
        if self._all_pools:
            return [[*unlabelled, one] for one in _each("In", self._cloud_values(fitting=True))]
        # A GPU that no label describes may be large enough.
        return [[*unlabelled, *_each("NotIn", self._cloud_values(fitting=False))]]

    def required(self) -> list[Term]:
        """One must match. Karpenter tries them in order."""
        is_new = [requirement(COMPUTE_LABEL, "NotIn", WITHOUT_BFLOAT16)] if self._needs.bfloat16 else []
        by_labels = [[requirement(VRAM_LABEL, "Gt", [self._mebibytes - 1])], *self._by_cloud_labels()]
        always = [*is_new, *self._outside_other_pools()]
        return [*self._in_pools(), *([*term, *always] for term in by_labels)]

    def preferred(self) -> list[Json]:
        """Weights halve with each size, to outweigh the scheduler's bias to empty nodes."""
        terms, least = [], 0
        for rank, limit in enumerate(limit for limit in GPU_SIZES if limit > self._mebibytes):
            clouds = _each("In", self._cloud_values(fitting=True, within=range(least, limit)))
            terms += [
                {"weight": max(1, 100 >> rank), "preference": {"matchExpressions": [one]}}
                for one in (requirement(VRAM_LABEL, "Lt", [limit]), *clouds)
            ]
            least = limit
        return terms
