"""Has the importer put right the files that a starting pod found damaged."""

from dataclasses import replace

from modelyard.resources.reasons import Reason
from modelyard_operator.manifests import jobs
from modelyard_operator.manifests.files import Imported
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.world import World
from modelyard_operator.plan.jobs import JobRunner
from modelyard_operator.plan.outcome import Plan, Verdict
from modelyard_operator.plan.sites import any_site
from modelyard_operator.plan.storage import Imports
from modelyard_operator.settings import Settings

AT_WORK = Verdict(Reason.DOWNLOADING, "A pod found a damaged file. Any such file is downloaded again.")


def _found_damage(pod: Pod) -> bool:
    failure = pod.last_exit.report.failure if pod.last_exit and not (pod.ready or pod.ended) else None
    return failure is not None and failure.reason is Reason.FILES_DAMAGED


def repair_damage(imports: Imports, world: World, settings: Settings, outcome: Plan) -> dict[str, Verdict]:
    """The repairs that have not ended, by import. A Job stays until the pod is ready."""
    suspects = {
        claim
        for workload in world.workloads.values()
        if any(map(_found_damage, world.pods_of(workload)))
        for claim in workload.claims
    }
    unfinished = {}
    for name, files in imports.items():
        if not (isinstance(files, Imported) and files.model.spec.source.address and files.claim in suspects):
            continue
        claim = world.claims[files.claim]
        # It joins the pods on the claim's node, and mounts that claim anyway.
        site = replace(
            any_site(files.model, world, settings, files.claim if claim.one_node else None), joins=None
        )
        job = jobs.repair_job(files.model, files.facts, claim, site, settings)
        if isinstance(result := JobRunner(files.model, world, settings, outcome).run(job, AT_WORK), Verdict):
            unfinished[name] = result
    return unfinished
