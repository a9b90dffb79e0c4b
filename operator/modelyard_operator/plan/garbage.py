"""Finds the children that nothing needs any more."""

from modelyard.labels import WORKLOAD
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.result import Plan


def collect_garbage(wanted: Plan, cluster: ClusterState) -> Plan:
    needed = {(one.kind, one.name) for one in wanted.kept} | {(one.kind, one.name) for one in wanted.objects}
    # By what exists, not by what is planned: a child goes only after its last user has let go.
    needed |= {(Kind.WORKLOAD, one.id.labels.get(WORKLOAD, "")) for one in cluster.services.values()}
    needed |= {(Kind.CLAIM, claim) for workload in cluster.workloads.values() for claim in workload.claims}
    owners = {model.metadata.uid for model in cluster.imports.values()}
    owners |= {deployment.metadata.uid for deployment in cluster.deployments.values()}
    children = [
        child.id
        for group in (cluster.jobs, cluster.claims, cluster.workloads, cluster.slices)
        for child in group.values()
    ]
    unused = [
        child
        for child in children
        # With no living owner it is the garbage collector's, or was orphaned on purpose.
        if (child.kind, child.name) not in needed and child.owners & owners and not child.terminating
    ]
    return Plan(deletions=unused)
