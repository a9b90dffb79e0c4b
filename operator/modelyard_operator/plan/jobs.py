"""Sees one of an import's Jobs through to its report. A Job that is not kept is deleted, and so made anew."""

from dataclasses import dataclass, replace
from datetime import timedelta

from modelyard import ModelImport
from modelyard.labels import CONTENT, SITE
from modelyard.launch import SecretWait
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.reasons import Reason
from modelyard_operator.manifests import importers, jobs
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.children import Job
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.world import World
from modelyard_operator.plan.diagnosis import diagnose, diagnose_pod, downloaded_bytes, refusal, rejection
from modelyard_operator.plan.outcome import Plan, Verdict
from modelyard_operator.plan.sites import any_site
from modelyard_operator.settings import Settings

# A Job's end may be seen before its pod's. After this long, the pod and its report are gone for good.
REPORT_DELAY = timedelta(seconds=60)
# The failures that another Secret may cure, and after how many seconds they are tried again without one.
# A repo's terms are accepted on the hub, where nothing can be watched.
CURABLE = {
    Reason.SECRET_MISSING: None,
    Reason.ACCESS_DENIED: None,
    Reason.REPO_NOT_FOUND: None,
    Reason.GATED_REPO: 900,
}


@dataclass(frozen=True)
class JobRunner:
    model: ModelImport
    world: World
    settings: Settings
    outcome: Plan

    def _secret_has_changed(self, job: Job, pod: Pod) -> bool:
        report, secret = pod.last_exit and pod.last_exit.report, importers.secret_of(self.model)
        if not (secret and report and report.failure and report.secret_fingerprint):
            return False
        if report.failure.reason not in CURABLE:
            return False
        seconds = CURABLE[report.failure.reason]
        wait = SecretWait(secret_folder=secret.path, fingerprint=report.secret_fingerprint, seconds=seconds)
        site = any_site(self.model, self.world, self.settings)
        manifest = jobs.secret_job(self.model, secret, wait, job, site, self.settings)
        if (waiter := self.world.jobs.get(manifest.name)) is None:
            self.outcome.objects.append(manifest)
            return False
        if not waiter.out_of_retries:
            self.outcome.keep(waiter.id)
        return waiter.succeeded

    def _problem(self, job: Job, pods: list[Pod]) -> Verdict | None:
        if not pods:
            words = None if job.finished_at else self.world.complaint_about(job.id)
            return refusal(words) if words else None
        newest = pods[0]
        problem = diagnose_pod(newest, None, self.world, self.settings)
        # Earlier tries say why this one is needed, until it is seen to download.
        return (
            problem if problem or newest.progress_at else diagnose(pods[1:2], None, self.world, self.settings)
        )

    def run(self, manifest: Manifest, at_work: Verdict) -> ModelFacts | Verdict:
        world, job = self.world, self.world.jobs.get(manifest.name)
        if job is None:
            self.outcome.objects.append(manifest)
            return rejection(manifest, world) or at_work
        pods = world.pods_of(job)
        for pod in pods:
            if pod.last_exit and pod.last_exit.code == 0 and pod.last_exit.report.facts:
                self.outcome.keep(job.id)
                return pod.last_exit.report.facts
        problem = self._problem(job, pods)
        report_lost = (
            not problem
            and job.finished_at
            and self.outcome.has_passed(job.finished_at + REPORT_DELAY, world.now)
        )
        misplaced = job.site != manifest.annotations[SITE] and not any(pod.node for pod in pods[:1])
        cured = bool(pods) and self._secret_has_changed(job, pods[0])
        if not (job.out_of_retries or report_lost or cured or (misplaced and not job.finished_at)):
            self.outcome.keep(job.id)
        return replace(problem or at_work, done_bytes=downloaded_bytes(pods, world))

    def keep_finished(self, content: str) -> None:
        """Leaves the Job that did a step in place, for its logs."""
        for job in self.world.jobs.values():
            if job.id.labels.get(CONTENT) == content and self.model.metadata.uid in job.id.owners:
                self.outcome.keep(job.id)
