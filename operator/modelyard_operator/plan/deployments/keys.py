"""API keys fail closed: once a model needs a key, keyless pods serve only while the rollout is healthy."""

from dataclasses import replace
from datetime import timedelta

from modelyard import ModelDeployment
from modelyard.resources.envelope import Condition
from modelyard.resources.reasons import Phase, Reason
from modelyard_common.launch import no_keys_message
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.conditions import new_condition
from modelyard_operator.plan.deployments.readiness import ready_condition
from modelyard_operator.plan.deployments.rollout import Rollout, selected_workload
from modelyard_operator.plan.result import Plan, ReadyCondition, StepResult
from modelyard_operator.settings import Settings

KEY_REQUIRED = "KeyRequired"
# The reasons of the KeyRequired condition.
OPEN, CLOSED, ENFORCED = "AnswersWithoutKey", "PodsWithoutKeyStopped", "KeyEnforced"
MESSAGES = {
    OPEN: "The model still answers without a key.",
    CLOSED: "The URL no longer leads to the pods that had no key.",
    ENFORCED: "The URL leads to no pod that answers without a key.",
}


def _needs_key(deployment: ModelDeployment, settings: Settings) -> bool:
    return bool(
        deployment.spec.api_key_secret_ref or deployment.spec.require_caller or settings.require_api_key
    )


def _is_open(workload: Workload | None) -> bool:
    return workload is not None and not (workload.wants_key or workload.requires_caller)


def _stored(deployment: ModelDeployment) -> Condition | None:
    return deployment.status.condition(KEY_REQUIRED) if deployment.status else None


def _was_reported_failed(deployment: ModelDeployment) -> bool:
    """Reads the stored status, since a plan made before the writes cannot know that one is refused."""
    status, generation = deployment.status, deployment.metadata.generation
    return status is not None and (status.phase, status.observed_generation) == (Phase.FAILED, generation)


def fail_closed(rollout: Rollout, cluster: ClusterState, settings: Settings) -> StepResult[Rollout]:
    """Drops a previous workload that requires no key, if the new workload has failed or timed out."""
    deployment = rollout.deployment
    if not (_needs_key(deployment, settings) and _is_open(cluster.running(rollout.previous))):
        return rollout, Plan()
    stored = _stored(deployment)
    since = stored.last_transition_time if stored and stored.reason == OPEN else cluster.now
    deadline = since + timedelta(seconds=settings.handover_seconds)
    phase = ready_condition(rollout, cluster, settings).reason.phase
    has_failed = phase is Phase.FAILED or _was_reported_failed(deployment)
    if has_failed or (rollout.handover and rollout.handover.failure) or cluster.now >= deadline:
        return replace(rollout, serving=None if rollout.unchecked else rollout.wanted, handover=None), Plan()
    return rollout, Plan(deadlines=[deadline])


def missing_keys(rollout: Rollout, cluster: ClusterState) -> ReadyCondition | None:
    """SecretMissing if the pods run but their Secret has no keys, so that they refuse every request."""
    secret, report = (
        rollout.deployment.spec.api_key_secret_ref,
        cluster.key_report(cluster.running(rollout.serving)),
    )
    if secret and report and not (report.callers or rollout.previous):
        cause = f"{no_keys_message(secret)} Every request is refused until about a minute after it has one."
        return ReadyCondition(Reason.SECRET_MISSING, cause)
    return None


def key_condition(rollout: Rollout, cluster: ClusterState, settings: Settings) -> Condition | None:
    """The KeyRequired condition. It reads the actual Service, since the write that updates it may fail."""
    deployment, serving = rollout.deployment, cluster.running(rollout.serving)
    if not _needs_key(deployment, settings):
        return None
    stored, reason = _stored(deployment), ENFORCED
    was_open = (stored and stored.reason != ENFORCED) or (
        deployment.status and _is_open(cluster.running(deployment.status.workload))
    )
    # The serving workload counts too, since the gateway reaches its pods without the Service.
    if _is_open(selected_workload(deployment, cluster)) or _is_open(serving):
        reason = OPEN
    elif was_open and deployment.spec.replicas and not (serving and serving.ready):
        reason = CLOSED
    return new_condition(deployment, KEY_REQUIRED, reason != OPEN, reason, MESSAGES[reason], cluster.now)
