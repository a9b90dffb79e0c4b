"""Puts the ModelDeployments' part of the plan together: workloads, Services and statuses."""

from collections.abc import Mapping

from modelyard.resources.reasons import Phase, Reason
from modelyard_operator.manifests import services
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.copies import with_copies
from modelyard_operator.plan.deployments.desired_pod import desired_pod
from modelyard_operator.plan.deployments.keys import fail_closed, missing_keys
from modelyard_operator.plan.deployments.pod_settings import plan_pod_settings, settings_problem
from modelyard_operator.plan.deployments.policies import plan_policies, workloads_to_apply
from modelyard_operator.plan.deployments.readiness import ready_condition
from modelyard_operator.plan.deployments.rollout import Rollout, rollout_of
from modelyard_operator.plan.deployments.served import plan_served
from modelyard_operator.plan.deployments.status import deployment_status
from modelyard_operator.plan.deployments.workers import plan_workers
from modelyard_operator.plan.deployments.workloads import (
    cache_claims,
    claim_templates,
    disruption_budgets,
    keep_previous_workloads,
    wanted_workloads,
    with_handovers,
)
from modelyard_operator.plan.diagnosis import rejection
from modelyard_operator.plan.history import record_history
from modelyard_operator.plan.imports.download import Imports
from modelyard_operator.plan.imports.file_servers import FileServers
from modelyard_operator.plan.requests import ResourceRequest
from modelyard_operator.plan.result import Plan, ReadyCondition, StepResult
from modelyard_operator.plan.scaling.conditions import autoscaled_condition, capacity_condition
from modelyard_operator.plan.scaling.gateway import admits_only_callers, way_to_gateway
from modelyard_operator.plan.scaling.replicas import awake_for_new_pod
from modelyard_operator.plan.scaling.standby import standby_condition
from modelyard_operator.settings import Settings


def _has_pods(rollout: Rollout, workloads: Mapping[str, Manifest], cluster: ClusterState) -> bool:
    """Whether the serving workload has ready pods, and is not being scaled to zero."""
    serving, planned = cluster.running(rollout.serving), workloads.get(rollout.serving or "")
    replicas = planned.spec["replicas"] if planned else rollout.deployment.spec.replicas
    return bool(replicas and cluster.ready_pods(serving))


def _is_stuck(rollout: Rollout, condition: ReadyCondition) -> bool:
    has_failed = condition.reason.phase is Phase.FAILED and condition.reason is not Reason.QUOTA_EXCEEDED
    return rollout.wanted is None or has_failed or bool(rollout.handover and rollout.handover.failure)


def _expose(
    rollout: Rollout, workloads: Mapping[str, Manifest], cluster: ClusterState, settings: Settings
) -> StepResult[ReadyCondition]:
    """Plans one deployment's Service, status and history."""
    deployment = rollout.deployment
    is_behind_gateway = bool(cluster.gateway_url) and admits_only_callers(rollout, cluster)
    # A paused deployment must not answer from the pods of another that shares its workload.
    is_apart = deployment.spec.is_paused and _has_pods(rollout, workloads, cluster)
    selects_pods = not (is_behind_gateway or is_apart)
    objects = [service := services.service(deployment, rollout.serving, selects_pods=selects_pods)]
    refused = rejection(service.kind, service.name, cluster)
    about_pods = capacity_condition(rollout, ready_condition(rollout, cluster, settings), cluster)
    condition = (
        refused or missing_keys(rollout, cluster) or autoscaled_condition(rollout, about_pods, cluster)
    )
    condition = settings_problem(rollout, cluster) or standby_condition(rollout, condition, cluster)
    reachable = not refused or service.name in cluster.services
    if reachable and (is_behind_gateway or not _has_pods(rollout, workloads, cluster)):
        objects += way_to_gateway(rollout, cluster)
    status = deployment_status(rollout, condition, reachable, cluster, settings, is_apart=is_apart)
    history = record_history(deployment, status.phase, cluster)
    return condition, Plan(objects=objects, statuses=[(deployment, status)]) + history


def plan_deployments(
    imports: Imports,
    requests: Mapping[str, ResourceRequest],
    file_servers: FileServers,
    cluster: ClusterState,
    settings: Settings,
) -> StepResult[list[Rollout]]:
    rollouts = []
    for _, deployment in sorted(cluster.deployments.items()):
        desired = desired_pod(deployment, imports, requests, settings)
        rollouts.append(
            rollout_of(awake_for_new_pod(deployment, desired, cluster), desired, file_servers, cluster)
        )
    rollouts, handovers = with_handovers(rollouts, cluster, settings)
    checked = [fail_closed(one, cluster, settings) for one in rollouts]
    rollouts = [one for one, _ in checked]
    manifests = wanted_workloads(rollouts, cluster)
    exposed = [_expose(one, manifests, cluster, settings) for one in rollouts]
    stuck = {
        one.deployment.metadata.name
        for one, (condition, _) in zip(rollouts, exposed, strict=True)
        if _is_stuck(one, condition)
    }
    policies = plan_policies(rollouts, cluster)
    workloads = Plan(objects=workloads_to_apply(manifests, policies, cluster))
    workloads += keep_previous_workloads(rollouts, stuck, cluster)
    parts = [
        policies,
        plan_pod_settings(rollouts, cluster, settings),
        plan_served(rollouts, file_servers, cluster, settings),
        *(part for _, part in (*checked, *exposed)),
    ]
    parts += [claim_templates(requests.values()), cache_claims(rollouts, settings), plan_workers(cluster)]
    parts += [
        with_copies(workloads, rollouts, cluster, settings),
        disruption_budgets(rollouts, workloads, cluster),
    ]
    return rollouts, Plan.of([handovers, *parts])
