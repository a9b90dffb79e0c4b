"""Sees one of an import's Jobs through to its report."""

from datetime import timedelta

from modelyard import ModelImport
from modelyard.resources.model_import import ModelFacts
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.labels import CONTENT
from modelyard_operator.observed.world import World
from modelyard_operator.plan.diagnosis import diagnose, rejection
from modelyard_operator.plan.outcome import Plan, Verdict

# A Job's end may be seen before its pod's. After this long, the pod and its report are gone for good.
REPORT_DELAY = timedelta(seconds=60)


def run_job(manifest: Manifest, at_work: Verdict, world: World, outcome: Plan) -> ModelFacts | Verdict:
    """A Job that is not kept is deleted, and so made anew."""
    job = world.jobs.get(manifest.name)
    if job is None:
        outcome.objects.append(manifest)
        return rejection(manifest, world) or at_work
    pods = world.pods_of(job)
    for pod in pods:
        if pod.last_exit and pod.last_exit.code == 0 and pod.last_exit.report.facts:
            outcome.keep(job.id)
            return pod.last_exit.report.facts
    problem = diagnose(pods)
    report_lost = not problem and job.finished_at and world.now - job.finished_at > REPORT_DELAY
    if not (job.out_of_retries or report_lost):
        outcome.keep(job.id)
    return problem or at_work


def keep_finished_job(model: ModelImport, content: str, world: World, outcome: Plan) -> None:
    """Leaves the Job that did a step in place, for its logs."""
    for job in world.jobs.values():
        if job.id.labels.get(CONTENT) == content and model.metadata.uid in job.id.owners:
            outcome.keep(job.id)
