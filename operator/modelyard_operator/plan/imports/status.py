"""What a ModelImport's status says, and whether its deletion has to wait."""

from collections import defaultdict
from collections.abc import Sequence

from modelyard import ModelImport
from modelyard.quantities import format_size, percent
from modelyard.resources.model_import import Inspection, ModelFacts, ModelImportStatus
from modelyard.resources.reasons import Reason
from modelyard.tasks import Task
from modelyard_common import sizing
from modelyard_common.labels import FINALIZER
from modelyard_operator.manifests.files import Imported
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.conditions import conditions
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.rollout import Rollout, routed_now
from modelyard_operator.plan.imports.download import Imports
from modelyard_operator.plan.imports.inspection import Inspected, source_id
from modelyard_operator.plan.result import Plan, ReadyCondition

MOST_NAMED = 3


def _users(rollouts: Sequence[Rollout], cluster: ClusterState) -> dict[str, list[str]]:
    """For each ModelImport, the deployments that run it."""
    users = defaultdict(list)
    for rollout in rollouts:
        # Includes the workload that the Service still selects, since the write that moves it may fail.
        workloads = filter(None, (cluster.running(rollout.serving), routed_now(rollout.deployment, cluster)))
        used = set(rollout.desired.imports if isinstance(rollout.desired, DesiredPod) else ())
        for workload in workloads:
            used |= {*workload.imports, *(one.model for one in cluster.served(workload.id.name).adapters)}
        for name in used:
            users[name].append(rollout.deployment.metadata.name)
    return users


def _condition(model: ModelImport, result: Imported | ReadyCondition, users: list[str]) -> ReadyCondition:
    if model.metadata.deletion_timestamp:
        more = f" and {len(users) - MOST_NAMED} more" if len(users) > MOST_NAMED else ""
        named = f"ModelDeployment{'s' * (len(users) > 1)} {', '.join(users[:MOST_NAMED])}{more}"
        return ReadyCondition(
            Reason.IN_USE, f"The deletion waits for {named}. Delete those, or change their modelRef."
        )
    if isinstance(result, ReadyCondition):
        return result
    if model.spec.source.hosted:
        return ReadyCondition(Reason.IMPORTED, "A hosted model has no files.")
    return ReadyCondition(
        Reason.IMPORTED, "Each pod fetches the files." if result.per_pod else "The files are in place."
    )


def _progress(model: ModelImport, facts: ModelFacts, result: Imported | ReadyCondition) -> str | None:
    if isinstance(result, Imported):
        return "100%" if result.claim and model.spec.source.address else None
    if result.done_bytes is not None:
        return percent(result.done_bytes, facts.total_bytes)
    # Keeps the last known progress between retries, and when the pod cannot be reached.
    earlier = model.status.progress if model.status else None
    return earlier if earlier != "100%" else None


def _status(
    model: ModelImport,
    facts: ModelFacts | ReadyCondition,
    result: Imported | ReadyCondition,
    condition: ReadyCondition,
    cluster: ClusterState,
) -> ModelImportStatus:
    status = ModelImportStatus(
        observed_generation=model.metadata.generation,
        phase=condition.reason.phase,
        conditions=conditions(model, condition, cluster.now),
        # Kept while the source is mistyped, so that undoing the edit returns to the same commit.
        inspection=model.status.inspection if model.status else None,
    )
    if isinstance(facts, ReadyCondition):
        return status
    if model.spec.source.hosted:
        return status.model_copy(
            update={"task": facts.task, "requirements": sizing.hosted_needs(model.spec.requirements)}
        )
    needs = sizing.estimate(
        facts, sizing.effective_config(facts, model.spec.config), "gpu", model.spec.requirements
    )
    found = {
        "revision": facts.revision,
        "task": facts.task,
        "parameters": facts.parameters,
        "size": format_size(facts.total_bytes),
        "progress": _progress(model, facts, result),
        "requirements": None if facts.task is Task.ADAPTER else needs,
        "inspection": Inspection(source_id=source_id(model), facts=facts),
    }
    return status.model_copy(update=found)


def report_imports(
    inspected: Inspected, imports: Imports, rollouts: Sequence[Rollout], cluster: ClusterState
) -> Plan:
    users, finalizers, statuses = _users(rollouts, cluster), [], []
    for name, model in cluster.imports.items():
        present = model.metadata.finalizers or []
        if bool(users[name]) != (FINALIZER in present):
            others = [one for one in present if one != FINALIZER]
            finalizers.append((model, [*others, FINALIZER] if users[name] else others))
        if users[name] or not model.metadata.deletion_timestamp:
            condition = _condition(model, imports[name], users[name])
            statuses.append((model, _status(model, inspected[name], imports[name], condition, cluster)))
    return Plan(finalizers=finalizers, statuses=statuses)
