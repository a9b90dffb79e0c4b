"""Runs a Job that downloads again the files that a pod found damaged."""

from dataclasses import replace

from modelyard.resources.reasons import Reason
from modelyard_operator.manifests import jobs
from modelyard_operator.manifests.files import Imported
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.imports.download import Imports
from modelyard_operator.plan.imports.jobs import run_job
from modelyard_operator.plan.imports.placement import anywhere
from modelyard_operator.plan.result import Plan, ReadyCondition, StepResult
from modelyard_operator.settings import Settings

REPAIRING = ReadyCondition(
    Reason.DOWNLOADING, "A pod found a damaged file. Any such file is downloaded again."
)


def _found_damage(pod: Pod) -> bool:
    failure = pod.last_exit.report.failure if pod.last_exit and not (pod.ready or pod.ended) else None
    return failure is not None and failure.reason is Reason.FILES_DAMAGED


def repair_all(
    imports: Imports, cluster: ClusterState, settings: Settings
) -> StepResult[dict[str, ReadyCondition]]:
    """Runs the repairs, and returns the unfinished ones by import. A Job stays until the pod is ready."""
    suspects = {
        claim
        for workload in cluster.workloads.values()
        if any(map(_found_damage, cluster.ranks_of(workload)))
        for claim in workload.claims
    }
    suspects |= {
        version.claim
        for workload in cluster.workloads.values()
        for version in cluster.served(workload.id.name).versions.values()
        for problem in cluster.problems_with(version, workload)
        if version.claim and problem.reason is Reason.FILES_DAMAGED
    }
    unfinished, parts = {}, []
    for name, files in imports.items():
        if not (isinstance(files, Imported) and files.model.spec.source.address and files.claim in suspects):
            continue
        claim = cluster.claims[files.claim]
        # The Job must run on the PVC's node. It mounts that PVC already, so `joins` is cleared.
        placement = replace(
            anywhere(files.model, cluster, settings, files.claim if claim.one_node else None), joins=None
        )
        job = jobs.repair_job(files.model, files.facts, claim, placement, settings)
        result, part = run_job(files.model, job, REPAIRING, cluster, settings)
        parts.append(part)
        if isinstance(result, ReadyCondition):
            unfinished[name] = result
    return unfinished, Plan.of(parts)
