"""Finds the children that nothing needs any more."""

from modelyard_common.labels import FINALIZER, MANAGED_BY, MANAGER, WORKLOAD
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.result import Plan


def collect_garbage(wanted: Plan, cluster: ClusterState) -> Plan:
    needed = {(one.kind, one.name) for one in wanted.kept} | {(one.kind, one.name) for one in wanted.objects}
    # These go by what exists, not by what is planned, so a child is deleted only after its last user.
    needed |= {(Kind.WORKLOAD, one.id.labels.get(WORKLOAD, "")) for one in cluster.services.values()}
    copying = {name: one.copying for name, one in cluster.workloads.items() if one.copying}
    applied = {one.name for one in wanted.objects if one.kind is Kind.WORKLOAD}
    needed |= {
        (Kind.WORKLOAD, one.id.name)
        for name, one in copying.items()
        if (Kind.WORKLOAD, name) in needed and name not in applied
    }
    needed |= {(Kind.CLAIM, claim) for workload in cluster.workloads.values() for claim in workload.claims}
    needed |= {
        (Kind.CLAIM_TEMPLATE, name) for one in cluster.workloads.values() for name in one.claim_templates
    }
    needed |= {(Kind.SETTINGS, one.settings) for one in cluster.workloads.values() if one.settings}
    needed |= {(Kind.SETTINGS, name) for name in cluster.workloads}
    versions = (one for name in cluster.workloads for one in cluster.served(name).versions.values())
    needed |= {(Kind.CLAIM, one.claim) for one in versions if one.claim}
    owners = {model.metadata.uid for model in cluster.imports.values()}
    owners |= {deployment.metadata.uid for deployment in cluster.deployments.values()}
    owners |= {route.metadata.uid for route in cluster.routes.values()}
    children = [
        child.id
        for group in (
            cluster.jobs,
            cluster.claims,
            cluster.workloads,
            copying,
            cluster.slices,
            cluster.budgets,
            cluster.pod_settings,
            cluster.claim_templates,
            cluster.revisions,
        )
        for child in group.values()
    ]
    # Checks the label, since a user's own policy may name one of our resources as its owner.
    children += [one.id for one in cluster.policies.values() if one.id.labels.get(MANAGED_BY) == MANAGER]
    unused = [
        child
        for child in children
        # A child with no living owner is left to Kubernetes, or was orphaned on purpose.
        if (child.kind, child.name) not in needed and child.owners & owners and not child.terminating
    ]
    return Plan(deletions=unused)


def tear_down(cluster: ClusterState) -> Plan:
    """Stops the pods of a terminating namespace at once, and removes the imports' finalizers.

    The namespace controller checks after 5 and 10 s.
    If a pod is still there, it checks again only after half of that pod's grace period.
    """
    running = [one.id for group in (cluster.workloads, cluster.jobs) for one in group.values()]
    running += [one.copying.id for one in cluster.workloads.values() if one.copying]
    held = ((one, one.metadata.finalizers or []) for one in cluster.imports.values())
    return Plan(
        deletions=[one for one in running if not one.terminating],
        finalizers=[
            (one, [it for it in names if it != FINALIZER]) for one, names in held if FINALIZER in names
        ],
    )
