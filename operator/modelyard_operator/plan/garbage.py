"""Finds the children that nothing needs any more."""

from modelyard_common.labels import FINALIZER, MANAGED_BY, MANAGER, WORKLOAD
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.result import Plan


def collect_garbage(wanted: Plan, cluster: ClusterState) -> Plan:
    needed = {(one.kind, one.name) for one in wanted.kept} | {(one.kind, one.name) for one in wanted.objects}
    # By what exists, not by what is planned: a child goes only after its last user has let go.
    needed |= {(Kind.WORKLOAD, one.id.labels.get(WORKLOAD, "")) for one in cluster.services.values()}
    needed |= {(Kind.CLAIM, claim) for workload in cluster.workloads.values() for claim in workload.claims}
    needed |= {
        (Kind.CLAIM_TEMPLATE, name) for one in cluster.workloads.values() for name in one.claim_templates
    }
    needed |= {(Kind.LIMITS, one.limits) for one in cluster.workloads.values() if one.limits}
    owners = {model.metadata.uid for model in cluster.imports.values()}
    owners |= {deployment.metadata.uid for deployment in cluster.deployments.values()}
    children = [
        child.id
        for group in (
            cluster.jobs,
            cluster.claims,
            cluster.workloads,
            cluster.slices,
            cluster.budgets,
            cluster.limits,
            cluster.claim_templates,
            cluster.revisions,
        )
        for child in group.values()
    ]
    # A user may have given a policy of their own one of our resources as its owner.
    children += [one.id for one in cluster.policies.values() if one.id.labels.get(MANAGED_BY) == MANAGER]
    unused = [
        child
        for child in children
        # With no living owner it is the garbage collector's, or was orphaned on purpose.
        if (child.kind, child.name) not in needed and child.owners & owners and not child.terminating
    ]
    return Plan(deletions=unused)


def tear_down(cluster: ClusterState) -> Plan:
    """For a namespace that is being deleted: stops the pods now, and lets the imports go.

    Kubernetes looks after 5 and 10 s. If a pod is left then, it looks again only after half its grace period.
    """
    running = [one.id for group in (cluster.workloads, cluster.jobs) for one in group.values()]
    held = ((one, one.metadata.finalizers or []) for one in cluster.imports.values())
    return Plan(
        deletions=[one for one in running if not one.terminating],
        finalizers=[
            (one, [it for it in names if it != FINALIZER]) for one, names in held if FINALIZER in names
        ],
    )
