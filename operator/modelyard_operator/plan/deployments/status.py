"""What a ModelDeployment's status says."""

from dataclasses import replace

from modelyard.resources.model_deployment import AdapterStatus, ModelDeploymentStatus, RolloutStatus
from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.settings import Config
from modelyard.tasks import Task
from modelyard_common.labels import WORKLOAD
from modelyard_operator.manifests.names import service_name
from modelyard_operator.observed.children import Workload
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.conditions import conditions, new_condition
from modelyard_operator.plan.deployments.checks import worst
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.keys import ENFORCED, key_condition, missing_keys
from modelyard_operator.plan.deployments.notes import notes, unknown_callers
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.result import ReadyCondition
from modelyard_operator.plan.scaling.gateway import gateway_status
from modelyard_operator.settings import Settings


def _rollout_status(rollout: Rollout, cluster: ClusterState) -> RolloutStatus | None:
    if not rollout.previous:
        return None
    new = cluster.running(rollout.wanted)
    return RolloutStatus(
        workload=rollout.wanted,
        replicas=new.pods if new else 0,
        ready_replicas=new.ready if new else 0,
        config=new.config if new else None,
    )


def _served_task(rollout: Rollout) -> Task | None:
    if isinstance(rollout.desired, DesiredPod) and not rollout.previous:
        return rollout.desired.files[0].facts.task
    # The previous workload's import may have been edited since, so only the stored status has its task.
    return rollout.deployment.status.task if rollout.deployment.status and rollout.previous else None


def _running_config(
    serving: Workload | None, before: ModelDeploymentStatus, cluster: ClusterState
) -> Config | None:
    """With the shortest context that a pod has found room for. While none reports, the stored one holds."""
    if not (serving and serving.config):
        return None
    found = [
        tokens
        for pod in cluster.pods_of(serving)
        if 16 <= (tokens := cluster.contexts.get(pod.id.uid, 0)) <= 2**24
    ]
    stored = before.config if before.config and before.workload == serving.id.name else serving.config
    return serving.config.model_copy(update={"max_total_tokens": min(found, default=stored.max_total_tokens)})


def _adapter_statuses(
    rollout: Rollout, condition: ReadyCondition, cluster: ClusterState
) -> list[AdapterStatus]:
    serving = cluster.running(rollout.serving)
    models = {one.name: one.model for one in cluster.served(rollout.serving).adapters}
    before = rollout.deployment.status.adapters if rollout.deployment.status else None
    # The imports that a previous workload mounts are known only from the stored status.
    mounted = (before if rollout.previous else rollout.deployment.spec.adapters) or ()
    names = serving.adapters if serving else ()
    models |= {one.name: one.model_ref for one in mounted if one.model_ref and one.name in names}
    statuses = []
    for one in rollout.deployment.spec.adapters or ():
        model = models.get(one.name)
        problem = rollout.unsettled.get(one.name)
        # Otherwise it waits for its pods, of which the Ready condition tells.
        reason = problem.reason if problem else Reason.SERVING if model == one.model_ref else condition.reason
        message = problem.message if problem else None
        statuses.append(AdapterStatus(name=one.name, model_ref=model, reason=reason, message=message))
    return statuses


def deployment_status(
    rollout: Rollout,
    condition: ReadyCondition,
    reachable: bool,
    cluster: ClusterState,
    settings: Settings,
    *,
    is_apart: bool,
) -> ModelDeploymentStatus:
    """With `is_apart`, its workload's pods answer only for other deployments."""
    deployment, serving = rollout.deployment, cluster.running(rollout.serving)
    serving = replace(serving, pods=0, ready=0) if serving and is_apart else serving
    request = rollout.desired.request if isinstance(rollout.desired, DesiredPod) else None
    available = reachable and serving is not None and serving.ready > 0 and not missing_keys(rollout, cluster)
    key = key_condition(rollout, cluster, settings)
    # A warning about the key comes first, since the end of a long message is cut.
    first = [key.message] if key and key.reason != ENFORCED else []
    last = ["The previous workload still serves."] if available and rollout.previous else []
    last += notes(rollout, condition, cluster, settings)
    # The gateway and Available follow the pods, since an adapter or an edited check fails alone.
    of_pods, unsettled = condition, worst(rollout.unsettled, rollout.unsettled)
    condition = unsettled if unsettled and condition.reason.phase is Phase.READY else condition
    # A failed model that is scaled to zero repeats its last message, which already has these notes.
    first, last = ([one for one in added if one not in condition.message] for added in (first, last))
    condition = ReadyCondition(condition.reason, " ".join([*first, condition.message, *last]))
    available |= of_pods.reason in (Reason.SLEEPING, Reason.WAKING)
    availability = ReadyCondition(Reason.SERVING, "The URL answers.") if available else condition
    before = deployment.status or ModelDeploymentStatus()
    detected, sized_for, engine = before.detected_accelerator, before.sized_for, before.detected_engine
    if request:
        sized_for, engine = request.gpu, request.detected_engine
        # A move to a GPU counts once it is done, so that the model can stay on the CPU if the GPU goes.
        is_moving = detected == "cpu" and rollout.previous
        detected = None if request.asked != "auto" else "cpu" if is_moving else request.device
    return ModelDeploymentStatus(
        observed_generation=deployment.metadata.generation,
        phase=condition.reason.phase,
        conditions=conditions(
            deployment,
            condition,
            cluster.now,
            new_condition(
                deployment, "Available", available, availability.reason, availability.message, cluster.now
            ),
            *([key] if key else []),
        ),
        url=f"http://{service_name(deployment.metadata.name)}.{cluster.namespace}.svc" if reachable else None,
        gateway_url=cluster.gateway_url,
        gateway=gateway_status(rollout, of_pods, cluster),
        desired_replicas=deployment.spec.replicas if deployment.spec.autoscaling else None,
        replicas=serving.pods if serving else 0,
        ready_replicas=serving.ready if serving else 0,
        selector=f"{WORKLOAD}={rollout.serving or ''}",
        workload=rollout.serving,
        task=_served_task(rollout),
        config=_running_config(serving, before, cluster),
        adapters=_adapter_statuses(rollout, of_pods, cluster) or None,
        requirements=request.needs if request else None,
        rollout=_rollout_status(rollout, cluster),
        detected_accelerator=detected,
        detected_engine=engine,
        sized_for=sized_for,
        last_preemption=cluster.preemptions.get(deployment.metadata.uid or "", before.last_preemption),
        last_used=None
        if deployment.spec.replicas
        else cluster.last_used.get(deployment.metadata.uid or "", before.last_used),
        unknown_callers=unknown_callers(rollout, cluster) or None,
    )
