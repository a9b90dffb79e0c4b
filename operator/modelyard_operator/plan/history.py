"""Records each spec that becomes Ready, for `modelyard history` and `rollback`."""

from modelyard import ModelDeployment, ModelRoute
from modelyard.resources.reasons import Phase
from modelyard_operator.manifests.revisions import revision
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.result import Plan

MOST_REVISIONS = 10


def record_history(
    resource: ModelDeployment | ModelRoute, phase: Phase | None, cluster: ClusterState
) -> Plan:
    earlier = cluster.revisions_of(resource.metadata.uid)
    kept = Plan(kept=[one.id for one in earlier[-MOST_REVISIONS:]])
    is_recorded = earlier and earlier[-1].spec == resource.spec.as_revision()
    if is_recorded or phase is not Phase.READY:
        return kept
    return kept + Plan(revisions=[revision(resource, earlier[-1].number + 1 if earlier else 1)])
