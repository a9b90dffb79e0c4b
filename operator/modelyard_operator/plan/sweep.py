"""Finds the children that nothing needs any more."""

from modelyard.labels import WORKLOAD
from modelyard_operator.observed.identity import Identity
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.world import World
from modelyard_operator.plan.outcome import Plan


def sweep(world: World, outcome: Plan) -> list[Identity]:
    needed = outcome.kept | {(manifest.kind, manifest.name) for manifest in outcome.objects}
    # By what exists, not by what is planned: a child goes only after its last user has let go.
    needed |= {(Kind.WORKLOAD, one.id.labels.get(WORKLOAD, "")) for one in world.services.values()}
    needed |= {(Kind.CLAIM, claim) for workload in world.workloads.values() for claim in workload.claims}
    owners = {model.metadata.uid for model in world.imports.values()}
    owners |= {deployment.metadata.uid for deployment in world.deployments.values()}
    children = [
        child.id
        for group in (world.jobs, world.claims, world.workloads, world.slices)
        for child in group.values()
    ]
    return [
        child
        for child in children
        # With no living owner it is the garbage collector's, or was orphaned on purpose.
        if (child.kind, child.name) not in needed and child.owners & owners and not child.terminating
    ]
