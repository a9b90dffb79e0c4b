"""The PodDisruptionBudget that lets a drain take a workload's pods one at a time."""

from collections.abc import Sequence

from modelyard import ModelDeployment
from modelyard_common.labels import MANAGED_BY, MANAGER, WORKLOAD
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.kinds import Kind


def disruption_budget(workload: str, owners: Sequence[ModelDeployment]) -> Manifest:
    spec = {
        "selector": {"matchLabels": {WORKLOAD: workload}},
        "maxUnavailable": 1,
        # A pod that cannot load must not hold up a drain.
        "unhealthyPodEvictionPolicy": "AlwaysAllow",
    }
    return Manifest(Kind.BUDGET, workload, owners, {MANAGED_BY: MANAGER, WORKLOAD: workload}, spec)
