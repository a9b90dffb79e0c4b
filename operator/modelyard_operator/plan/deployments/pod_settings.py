"""The settings that running pods follow: rate limits, and how to know the gateway."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Schema
from modelyard_common.labels import CONTENT
from modelyard_common.launch import Peers, ReplicaLimits, Trust
from modelyard_operator.manifests.pod_settings import (
    LIMITS_FILE,
    TRUST_FILE,
    settings_config_map,
    settings_name,
)
from modelyard_operator.manifests.workloads import PORT
from modelyard_operator.observed.identity import Identity
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.diagnosis import rejection
from modelyard_operator.plan.result import Plan, ReadyCondition
from modelyard_operator.settings import Settings

NO_SIGNING_KEYS = (
    "The operator cannot read /openid/v1/jwks from the API server, which requireCaller, standby and shared "
    "GPUs need."
)


def _readers(name: str, cluster: ClusterState) -> list[Pod]:
    workloads = (one for one in cluster.workloads.values() if one.settings == name)
    pods = (pod for one in workloads for pod in cluster.pods_of(one, also_leaving=True))
    return [pod for pod in pods if pod.node and not pod.ended]


def _peers(pods: Sequence[Pod]) -> Peers:
    placed = {pod.address: pod for pod in pods if pod.address}
    ready = (address for address, pod in placed.items() if pod.ready and not pod.id.terminating)
    return Peers(addresses=tuple(sorted(placed)), ready=tuple(sorted(ready)), port=PORT)


def _files(
    name: str, rollout: Rollout, cluster: ClusterState, settings: Settings
) -> dict[str, Schema] | None:
    """None if the operator lacks what they need."""
    spec, files = rollout.deployment.spec, dict[str, Schema]()
    if spec.limits:
        peers = _peers(_readers(name, cluster))
        files[LIMITS_FILE] = ReplicaLimits(limits=spec.limits, peers=peers, replicas=len(peers.ready) or 1)
    if spec.require_caller or any(
        one.requires_caller for one in cluster.workloads.values() if one.settings == name
    ):
        if cluster.signing_keys is None:
            return None
        gateway = settings.gateway if cluster.gateway_url else None
        user = f"system:serviceaccount:{gateway.namespace}:{gateway.account}" if gateway else ""
        files[TRUST_FILE] = Trust(namespace=cluster.namespace, sender=user, keys=cluster.signing_keys)
    return files


def _refreshes(cluster: ClusterState) -> Iterator[tuple[Identity, str]]:
    for name, workload in cluster.workloads.items():
        stored = filter(None, map(cluster.pod_settings.get, (workload.settings or "", name)))
        content = "".join(one.id.labels.get(CONTENT, "") for one in stored)
        for pod in cluster.ranks_of(workload, also_leaving=True) if content else ():
            if pod.node and not pod.ended and pod.settings != content:
                yield pod.id, content


def plan_pod_settings(rollouts: Sequence[Rollout], cluster: ClusterState, settings: Settings) -> Plan:
    users = defaultdict(list)
    for rollout in rollouts:
        serving = cluster.running(rollout.serving)
        # Previous pods that require a caller must go on learning the cluster's keys.
        previous = serving.settings if serving and serving.requires_caller else None
        for name in filter(None, {settings_name(rollout.deployment), previous}):
            users[name].append(rollout)
    objects, kept = [], []
    for name, own in users.items():
        stored = cluster.pod_settings.get(name)
        if files := _files(name, own[0], cluster, settings):
            objects.append(settings_config_map(name, [one.deployment for one in own], files))
        if stored:
            kept.append(stored.id)
    return Plan(objects=objects, kept=kept, refreshes=list(_refreshes(cluster)))


def settings_problem(rollout: Rollout, cluster: ClusterState) -> ReadyCondition | None:
    name = settings_name(rollout.deployment) or ""
    if rollout.deployment.spec.require_caller:
        if not cluster.gateway_url:
            return ReadyCondition.with_fix(
                Reason.NOT_ON_GATEWAY, "With no gateway, requireCaller refuses everyone."
            )
        if cluster.signing_keys is None and name not in cluster.pod_settings:
            return ReadyCondition(Reason.REJECTED, NO_SIGNING_KEYS)
    obeys = isinstance(rollout.desired, DesiredPod) and rollout.desired.request.standby
    if obeys and cluster.signing_keys is None and not cluster.served(rollout.wanted).operator:
        return ReadyCondition(Reason.REJECTED, NO_SIGNING_KEYS)
    return rejection(Kind.SETTINGS, name, cluster)
