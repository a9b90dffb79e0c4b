"""Which workloads run, and with how many pods."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from modelyard_operator.manifests import workloads
from modelyard_operator.manifests.budgets import disruption_budget
from modelyard_operator.manifests.claims import cache_claim
from modelyard_operator.manifests.devices import claim_template, claim_template_name
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.sharing import Wait
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.handover import HandoverPlanner
from modelyard_operator.plan.deployments.rollout import Rollout, routed_now
from modelyard_operator.plan.deployments.workers import replicas_to_start
from modelyard_operator.plan.requests import ResourceRequest
from modelyard_operator.plan.result import Plan, StepResult
from modelyard_operator.settings import Settings


def _grouped(
    rollouts: Sequence[Rollout], key: Callable[[Rollout], str | None]
) -> defaultdict[str, list[Rollout]]:
    groups = defaultdict(list)
    for rollout in rollouts:
        if name := key(rollout):
            groups[name].append(rollout)
    return groups


def with_handovers(
    rollouts: Sequence[Rollout], cluster: ClusterState, settings: Settings
) -> StepResult[list[Rollout]]:
    wanting, handovers = _grouped(rollouts, lambda rollout: rollout.wanted), {}
    parts = []
    for name, holders in _grouped(rollouts, lambda rollout: rollout.previous).items():
        first = max(holders, key=lambda rollout: rollout.deployment.spec.replicas)
        new = cluster.running(first.wanted)
        # No handover if another deployment that shares the old workload would lose its pods.
        all_agree = name not in wanting and all(rollout.wanted == first.wanted for rollout in holders)
        if not (new and isinstance(first.desired, DesiredPod) and all_agree) or new.id.name in handovers:
            continue
        if not (
            first.is_rejected or any(rollout.serving == new.id.name and new.ready for rollout in rollouts)
        ):
            new = replace(new, ready=0) if first.unchecked else new
            planner = HandoverPlanner(
                cluster.workloads[name],
                new,
                first.desired.request,
                cluster,
                settings,
                is_unchecked=bool(first.unchecked),
                may_copy=bool(first.desired.pod.copying),
            )
            handovers[new.id.name], part = planner.advance()
            parts.append(part)
    return [replace(one, handover=handovers.get(one.wanted or "")) for one in rollouts], Plan.of(parts)


def wanted_workloads(rollouts: Sequence[Rollout], cluster: ClusterState) -> dict[str, Manifest]:
    def leaving(rollout: Rollout) -> str | None:
        """The workload that the URL is leaving. It counts until the Service has actually moved."""
        old = routed_now(rollout.deployment, cluster)
        return old.id.name if old and old.id.name != rollout.wanted else None

    holding, manifests = _grouped(rollouts, leaving), {}
    for name, wanting in _grouped(rollouts, lambda rollout: rollout.wanted).items():
        counts = [0 if rollout.is_rejected else rollout.deployment.spec.replicas for rollout in wanting]
        if holding[name]:
            # A deployment that is leaving a shared workload keeps the pods that it has.
            counts.append(
                min(
                    cluster.workloads[name].wanted, max(one.deployment.spec.replicas for one in holding[name])
                )
            )
        desired, handover = wanting[0].desired, wanting[0].handover
        assert isinstance(desired, DesiredPod)
        owners = [rollout.deployment for rollout in wanting + holding[name]]
        replicas = 0 if handover and handover.failure else max(counts)
        if desired.pod.nodes > 1:
            replicas = replicas_to_start(name, replicas, cluster)
        retries = cluster.waits.get((cluster.namespace, name), Wait()).quota_has_capacity
        manifests[name] = workloads.workload(desired.pod, owners, replicas, handover, retries=retries)
    return manifests


def keep_previous_workloads(rollouts: Sequence[Rollout], stuck: set[str], cluster: ClusterState) -> Plan:
    """Keeps and resizes old workloads. `stuck` names the deployments whose rollout cannot proceed."""
    wanted, kept, resizes = {rollout.wanted for rollout in rollouts}, [], []
    for name, holders in _grouped(rollouts, lambda rollout: rollout.previous).items():
        old, new = cluster.workloads[name], cluster.running(holders[0].wanted)
        kept.append(old.id)
        replicas = max(rollout.deployment.spec.replicas for rollout in holders)
        # Follows the stored handover, not the planned one, so that a restarted operator finds the cause.
        if holders[0].handover and new and new.handover and not new.handover.failure:
            replicas = min(replicas, new.handover.keeps)
        elif not any(rollout.deployment.metadata.name in stuck for rollout in holders):
            # A sleeping workload stays asleep while its successor is checked, which may need its GPU.
            replicas = min(replicas, max(0 if holders[0].unchecked else 1, old.wanted))
        if name not in wanted and replicas != old.wanted:
            resizes.append((name, replicas))
    return Plan(kept=kept, resizes=resizes)


def claim_templates(requests: Iterable[ResourceRequest]) -> Plan:
    sharing = defaultdict(list)
    for request in (one for one in requests if one.needs.device_class):
        sharing[claim_template_name(request.deployment.spec.model_ref, request.needs)].append(request)
    templates = [
        claim_template(same[0].deployment.spec.model_ref, same[0].needs, [one.deployment for one in same])
        for same in sharing.values()
    ]
    return Plan(objects=templates)


def cache_claims(rollouts: Sequence[Rollout], settings: Settings) -> Plan:
    claims = []
    for wanting in _grouped(rollouts, lambda rollout: rollout.wanted).values():
        if isinstance(desired := wanting[0].desired, DesiredPod) and (name := desired.pod.cache_claim):
            owners = [rollout.deployment for rollout in wanting]
            claims.append(cache_claim(name, desired.pod.model, owners, settings.compile_cache))
    return Plan(objects=claims)


def disruption_budgets(rollouts: Sequence[Rollout], workloads: Plan, cluster: ClusterState) -> Plan:
    """A PodDisruptionBudget for each workload in the plan `workloads` that has more than one replica."""
    replicas = {one.name: cluster.workloads[one.name].wanted for one in workloads.kept}
    replicas |= dict(workloads.resizes) | {one.name: one.spec["replicas"] for one in workloads.objects}
    budgets = [
        disruption_budget(name, [one.deployment for one in rollouts if name in (one.wanted, one.serving)])
        for name, count in replicas.items()
        if count > 1
    ]
    return Plan(objects=budgets)
