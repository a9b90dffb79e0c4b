"""Keeps other pods away from the ranks of replicas that span nodes.

NetworkPolicies are additive.
If another policy already isolates a pod, ours has no rules, so it opens nothing.
"""

import json
from collections.abc import Iterator, Mapping, Sequence

from modelyard.resources.schema import Json
from modelyard_common.labels import WORKER_OF, WORKLOAD
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.policies import ROLES, ingress_rules, policy_name, ranks_policy
from modelyard_operator.manifests.workers import worker_template
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.diagnosis import rejection
from modelyard_operator.plan.result import Plan, ReadyCondition


def _templates(rollouts: Sequence[Rollout], cluster: ClusterState) -> dict[str, Json]:
    """The leader's pod template of each workload that spans nodes."""
    templates = {}
    for rollout in rollouts:
        if (previous := cluster.running(rollout.previous)) and previous.template:
            templates[previous.id.name] = json.loads(previous.template)
        if isinstance(rollout.desired, DesiredPod) and (pod := rollout.desired.pod).nodes > 1:
            templates[pod.workload] = pod.template
    return templates


def _pods(workload: str, role: str, cluster: ClusterState) -> list[Pod]:
    return [pod for pod in cluster.pods if pod.id.labels.get(role) == workload and not pod.ended]


def _rules(workload: str, role: str, template: Json, cluster: ClusterState) -> list[Json]:
    # Controllers and webhooks add labels, so the template counts only until there is a pod.
    labelled = [pod.id.labels for pod in _pods(workload, role, cluster)] or [template["metadata"]["labels"]]
    others = (one for name, one in cluster.policies.items() if name != policy_name(workload, role))
    is_isolated = any(policy.isolates(labels) for policy in others for labels in labelled)
    return [] if is_isolated else ingress_rules(workload, template)


def _policies(
    workload: str, template: Json, rollouts: Sequence[Rollout], cluster: ClusterState
) -> Iterator[Manifest]:
    users = [one.deployment for one in rollouts if workload in (one.wanted, one.serving)]
    # The leader pods own the policies too, since they finish their streams after the deployment is deleted.
    leaders = [pod.id for pod in _pods(workload, WORKLOAD, cluster)]
    for role, own in {WORKLOAD: template, WORKER_OF: worker_template(template)}.items():
        yield ranks_policy(workload, role, _rules(workload, role, own, cluster), [*users, *leaders])


def plan_policies(rollouts: Sequence[Rollout], cluster: ClusterState) -> Plan:
    wanted = [
        policy
        for workload, template in _templates(rollouts, cluster).items()
        for policy in _policies(workload, template, rollouts, cluster)
    ]
    with_pods = {pod.id.labels.get(role, "") for pod in cluster.pods for role in ROLES if not pod.ended}
    in_use = {policy_name(name, role) for name in (*cluster.workloads, *with_pods) for role in ROLES}
    return Plan(objects=wanted, kept=[one.id for name, one in cluster.policies.items() if name in in_use])


def workloads_to_apply(
    manifests: Mapping[str, Manifest], policies: Plan, cluster: ClusterState
) -> list[Manifest]:
    """Holds back a new workload until its NetworkPolicies exist, since the API server may refuse them."""
    exposed = {one.labels[WORKLOAD] for one in policies.objects if one.name not in cluster.policies}
    return [one for name, one in manifests.items() if name in cluster.workloads or name not in exposed]


def policy_rejection(workload: str, cluster: ClusterState) -> ReadyCondition | None:
    refusals = (rejection(Kind.POLICY, policy_name(workload, role), cluster) for role in ROLES)
    return next(filter(None, refusals), None)
