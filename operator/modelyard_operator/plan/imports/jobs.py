"""Creates an import Job and reads its result. To retry, the Job is left out of the plan, and so deleted."""

from dataclasses import replace
from datetime import timedelta

from modelyard import ModelImport
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.reasons import Reason
from modelyard_common.labels import CONTENT, PLACEMENT
from modelyard_common.launch import SecretWait
from modelyard_operator.manifests import importers, jobs
from modelyard_operator.manifests.envelope import Manifest
from modelyard_operator.observed.children import Job
from modelyard_operator.observed.pods import Pod
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.diagnosis import diagnose, diagnose_pod, downloaded_bytes, rejection
from modelyard_operator.plan.imports.placement import anywhere
from modelyard_operator.plan.refusals import refusal
from modelyard_operator.plan.result import Plan, ReadyCondition, StepResult
from modelyard_operator.settings import Settings

# A Job's end may be seen before its pod's. After this delay, the pod's report counts as lost.
REPORT_DELAY = timedelta(seconds=60)
# The failures that a changed Secret may fix, with the seconds until a retry if it does not change.
# Accepting a gated repo's terms happens on the hub, where the operator cannot watch for it.
CURABLE = {
    Reason.SECRET_MISSING: None,
    Reason.ACCESS_DENIED: None,
    Reason.REPO_NOT_FOUND: None,
    Reason.GATED_REPO: 900,
}


def _watch_secret(
    model: ModelImport, failed: Job, cluster: ClusterState, settings: Settings
) -> StepResult[bool]:
    """Whether the Secret has changed since the Job failed. The operator cannot read it, so a Job watches."""
    pods, secret = cluster.pods_of(failed), importers.secret_of(model)
    report = pods[0].last_exit.report if pods and pods[0].last_exit else None
    if not (secret and report and report.failure and report.secret_fingerprint):
        return False, Plan()
    if report.failure.reason not in CURABLE:
        return False, Plan()
    seconds = CURABLE[report.failure.reason]
    wait = SecretWait(secret_folder=secret.path, fingerprint=report.secret_fingerprint, seconds=seconds)
    manifest = jobs.secret_job(model, secret, wait, failed, anywhere(model, cluster, settings), settings)
    if (waiter := cluster.jobs.get(manifest.name)) is None:
        return False, Plan(objects=[manifest])
    return waiter.succeeded, Plan(kept=[] if waiter.out_of_retries else [waiter.id])


def _problem(job: Job, pods: list[Pod], cluster: ClusterState, settings: Settings) -> ReadyCondition | None:
    if not pods:
        words = None if job.finished_at else cluster.warning_about(job.id)
        return refusal(words, "importer") if words else None
    newest = pods[0]
    problem = diagnose_pod(newest, None, cluster, settings)
    # Until the newest pod is downloading, the previous pod's failure explains the retry.
    return problem if problem or newest.progress_at else diagnose(pods[1:2], None, cluster, settings)


def run_job(
    model: ModelImport,
    manifest: Manifest,
    running: ReadyCondition,
    cluster: ClusterState,
    settings: Settings,
) -> StepResult[ModelFacts | ReadyCondition]:
    """Plans the Job and returns its result. `running` is the condition to report while all is well."""
    if (job := cluster.jobs.get(manifest.name)) is None:
        return rejection(manifest.kind, manifest.name, cluster) or running, Plan(objects=[manifest])
    pods = cluster.pods_of(job)
    for pod in pods:
        if pod.last_exit and pod.last_exit.code == 0 and pod.last_exit.report.facts:
            return pod.last_exit.report.facts, Plan(kept=[job.id])
    problem = _problem(job, pods, cluster, settings)
    report_due = [job.finished_at + REPORT_DELAY] if job.finished_at and not problem else []
    report_lost = any(cluster.now >= due for due in report_due)
    misplaced = job.placement != manifest.annotations[PLACEMENT] and not any(pod.node for pod in pods[:1])
    secret_changed, waiting = _watch_secret(model, job, cluster, settings)
    retry = job.out_of_retries or report_lost or secret_changed or (misplaced and not job.finished_at)
    condition = replace(problem or running, done_bytes=downloaded_bytes(pods, cluster))
    return condition, waiting + Plan(kept=[] if retry else [job.id], deadlines=report_due)


def keep_jobs(model: ModelImport, content: str, cluster: ClusterState) -> Plan:
    """Keeps the Job of a finished step, so that its logs stay available."""
    own = (job.id for job in cluster.jobs.values() if model.metadata.uid in job.id.owners)
    return Plan(kept=[job for job in own if job.labels.get(CONTENT) == content])
