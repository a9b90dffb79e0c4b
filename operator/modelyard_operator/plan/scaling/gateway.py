"""What the gateway is to do with a model's requests, and how the model's own URL leads there."""

from modelyard.resources.model_deployment import GatewayAction, GatewayStatus
from modelyard.resources.reasons import Phase, Reason
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.manifests.slices import wake_slice
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.result import ReadyCondition


def admits_only_callers(rollout: Rollout, cluster: ClusterState) -> bool:
    """While pods that check a Secret's keys still serve, those keys work. The reverse holds too."""
    serving = cluster.running(rollout.serving)
    if serving and (serving.requires_caller or serving.wants_key):
        return serving.requires_caller
    return bool(rollout.deployment.spec.require_caller)


def _is_restarting(rollout: Rollout, cluster: ClusterState) -> bool:
    """Whether a pod has crashed after it had served, and has not failed to start since."""
    serving = cluster.running(rollout.serving)
    pods = cluster.pods_of(serving) if serving else []
    return any(pod.was_ready and not (pod.ended or pod.start_failure or pod.pull_failure) for pod in pods)


def _without_pod(rollout: Rollout, condition: ReadyCondition, cluster: ClusterState) -> GatewayAction:
    spec = rollout.deployment.spec
    if spec.is_paused:
        return "Paused"
    # If only the import or a check failed, the previous workload may still wake.
    if rollout.is_rejected and rollout.previous:
        return "Fallback"
    # A failed model that is scaled to zero is retried on the next request.
    has_failed = condition.reason.phase is Phase.FAILED and rollout.wanted and spec.replicas
    if (has_failed and not _is_restarting(rollout, cluster)) or not (rollout.serving or rollout.wanted):
        return "Refuse"
    return "Hold" if condition.reason.phase is Phase.READY else "Fallback"


def _key_hashes(rollout: Rollout, cluster: ClusterState) -> list[str] | None:
    """The hashes of the model's API keys: from a pod's report, else from the stored status, else None."""
    spec, status = rollout.deployment.spec, rollout.deployment.status
    if not (spec.can_sleep and spec.api_key_secret_ref):
        return None
    if report := cluster.key_report(cluster.running(rollout.serving)):
        return report.hashes
    return status.gateway.key_hashes if status and status.gateway else None


def _is_hopeless(condition: ReadyCondition) -> bool:
    return (
        condition.reason.phase in (Phase.FAILED, Phase.STOPPED) or condition.reason is Reason.IMPORT_MISSING
    )


def gateway_status(
    rollout: Rollout, condition: ReadyCondition, cluster: ClusterState
) -> GatewayStatus | None:
    if not cluster.gateway_url:
        return None
    serving = cluster.running(rollout.serving)
    served = cluster.adapters_of(serving)
    failed = (name for name, one in rollout.unsettled.items() if name and _is_hopeless(one))
    return GatewayStatus(
        without_pod=_without_pod(rollout, condition, cluster),
        without_adapter="Refuse" if _is_hopeless(condition) else "Fallback",
        adapters=served or None,
        failed_adapters=[name for name in failed if name not in served] or None,
        wake_port=cluster.wake_ports.get(rollout.deployment.metadata.uid or ""),
        require_caller=admits_only_callers(rollout, cluster) or None,
        api_key_secret_ref=serving and serving.keys,
        key_hashes=_key_hashes(rollout, cluster),
    )


def way_to_gateway(rollout: Rollout, cluster: ClusterState) -> list[Manifest]:
    """The EndpointSlice that points the Service at the gateway, in place of the model's pods."""
    port = cluster.wake_ports.get(rollout.deployment.metadata.uid or "")
    can_wake = cluster.gateway_url and cluster.gateways
    return [wake_slice(rollout.deployment, list(cluster.gateways), port)] if port and can_wake else []
