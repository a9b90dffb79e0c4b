"""Records each spec that becomes Ready, for `modelyard history` and `rollback`."""

from modelyard import ModelDeployment
from modelyard.resources.reasons import Phase
from modelyard_operator.manifests.revisions import revision
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.result import Plan, ReadyCondition

MOST_REVISIONS = 10


def record_history(deployment: ModelDeployment, condition: ReadyCondition, cluster: ClusterState) -> Plan:
    earlier = cluster.revisions_of(deployment.metadata.uid)
    kept = Plan(kept=[one.id for one in earlier[-MOST_REVISIONS:]])
    is_recorded = earlier and earlier[-1].spec == deployment.spec.as_revision()
    if is_recorded or condition.reason.phase is not Phase.READY:
        return kept
    return kept + Plan(revisions=[revision(deployment, earlier[-1].number + 1 if earlier else 1)])
