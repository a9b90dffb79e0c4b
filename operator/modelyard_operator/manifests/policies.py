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

# By the label with which such a pod names its workload.
ROLES = {WORKLOAD: "leaders", WORKER_OF: "workers"}


def policy_name(workload: str, role: str) -> str:
    return f"{workload}-{ROLES[role]}"


def ingress_rules(workload: str, template: Json) -> list[Json]:
    """The ranks may reach each other on any port, and anyone the ports that the pod declares."""
    ranks = {"from": [{"podSelector": {"matchLabels": {role: workload}}} for role in ROLES]}
    declared = named_ports(*template["spec"].get("initContainers", []), *template["spec"]["containers"])
    ports = [{"port": port, "protocol": "TCP"} for port in sorted(declared.values())]
    # A rule with no ports would open them all.
    return [ranks, {"ports": ports}] if ports else [ranks]


def ranks_policy(
    workload: str, role: str, rules: list[Json], owners: Sequence[ModelDeployment | Identity]
) -> Manifest:
    spec = {"podSelector": {"matchLabels": {role: workload}}, "policyTypes": ["Ingress"], "ingress": rules}
    # The check for drift allows added list items, so only the hash shows that a rule is to go.
    labels = {MANAGED_BY: MANAGER, WORKLOAD: workload, CONTENT: digest(spec)}
    return Manifest(Kind.POLICY, policy_name(workload, role), owners, labels, spec)
