"""The NetworkPolicies for replicas that span nodes: whoever reaches a rank's ports can run code in it."""

from collections.abc import Sequence

from modelyard import ModelDeployment
from modelyard.resources.schema import Json
from modelyard_common.labels import CONTENT, MANAGED_BY, MANAGER, WORKER_OF, WORKLOAD
from modelyard_common.objects import named_ports
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.names import digest
from modelyard_operator.observed.identity import Identity
from modelyard_operator.observed.kinds import Kind

# The name of each role, by the label in which a pod of that role names its workload.
ROLES = {WORKLOAD: "leaders", WORKER_OF: "workers"}


def policy_name(workload: str, role: str) -> str:
    return f"{workload}-{ROLES[role]}"


def ingress_rules(workload: str, template: Json) -> list[Json]:
    """Ranks may reach each other on any port. Anyone else may reach only the pod's declared ports."""
    ranks = {"from": [{"podSelector": {"matchLabels": {role: workload}}} for role in ROLES]}
    declared = named_ports(*template["spec"].get("initContainers", []), *template["spec"]["containers"])
    ports = [{"port": port, "protocol": "TCP"} for port in sorted(declared.values())]
    # A rule with no ports would open them all.
    return [ranks, {"ports": ports}] if ports else [ranks]


def ranks_policy(
    workload: str, role: str, rules: list[Json], owners: Sequence[ModelDeployment | Identity]
) -> Manifest:
    spec = {"podSelector": {"matchLabels": {role: workload}}, "policyTypes": ["Ingress"], "ingress": rules}
    # The drift check allows extra list items, so only this hash reveals that a rule was removed.
    labels = {MANAGED_BY: MANAGER, WORKLOAD: workload, CONTENT: digest(spec)}
    return Manifest(Kind.POLICY, policy_name(workload, role), owners, labels, spec)
