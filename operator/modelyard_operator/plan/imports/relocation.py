"""Downloads a model again when its volume turns out to be bound where its pod cannot go."""

from collections.abc import Sequence

from modelyard_operator.manifests import claims
from modelyard_operator.manifests.files import Imported
from modelyard_operator.manifests.names import digest
from modelyard_operator.observed.children import Relocation
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.deployments.desired_pod import DesiredPod
from modelyard_operator.plan.deployments.rollout import Rollout
from modelyard_operator.plan.imports.download import claim_spec, unused_name
from modelyard_operator.plan.result import Plan
from modelyard_operator.plan.scheduling import held_by_volume


def _is_stranded(desired: DesiredPod, cluster: ClusterState) -> bool:
    workload = cluster.running(desired.pod.workload)
    if workload is None or workload.handover:
        return False
    pods = cluster.pods_of(workload)
    return bool(pods) and all(map(held_by_volume, pods))


def _may_run(desired: DesiredPod, cluster: ClusterState) -> bool:
    """Whether the workload has a scheduled pod, or the scheduler has not refused it yet."""
    workload = cluster.running(desired.pod.workload)
    if workload is None:
        return True
    pods = cluster.pods_of(workload)
    return not all(pod.unschedulable for pod in pods) or (workload.wanted > 0 and not pods)


def _relocation(
    desired: DesiredPod, rollout: Rollout, pinned: set[str | None], cluster: ClusterState
) -> tuple[Imported, Relocation] | None:
    base, *adapters = desired.files
    metadata = rollout.deployment.metadata
    # Adapters move first, since they are smaller. They move again whenever their base model does.
    for files in (*adapters, base):
        claim = cluster.claims.get(files.claim or "")
        if claim is None or files.claim in pinned or files.model.spec.source.volume:
            continue
        occasion = digest(metadata.uid, metadata.generation, None if files is base else base.claim)
        if not (claim.relocation and claim.relocation.occasion == occasion):
            number = claim.relocation.number + 1 if claim.relocation else 1
            return files, Relocation(number=number, deployment=metadata.uid or "", occasion=occasion)
    return None


def relocate_volumes(rollouts: Sequence[Rollout], cluster: ClusterState) -> Plan:
    pods = [(rollout.desired, rollout) for rollout in rollouts if isinstance(rollout.desired, DesiredPod)]
    stranded = [
        (one, rollout) for one, rollout in pods if not rollout.handover and _is_stranded(one, cluster)
    ]
    if not stranded:
        return Plan()
    pinned = {files.claim for one, _ in pods if _may_run(one, cluster) for files in one.files}
    new_claims = []
    for desired, rollout in stranded:
        if found := _relocation(desired, rollout, pinned, cluster):
            files, relocation = found
            wanted, size = (
                claim_spec(files.model, files.facts, cluster),
                cluster.claims[files.claim or ""].size,
            )
            new_claims.append(claims.claim(wanted, unused_name(wanted, cluster), size, relocation))
            pinned.update(one.claim for one in desired.files)
    return Plan(objects=new_claims)
