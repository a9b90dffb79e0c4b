"""The first step of an import: a Job finds out the model's task, size and revision."""

from collections.abc import Mapping

from modelyard import ModelImport
from modelyard.resources.model_import import ModelFacts, hosted_facts
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import SOURCE_KEYS
from modelyard_operator.manifests import jobs
from modelyard_operator.manifests.names import digest
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.imports.jobs import keep_jobs, run_job
from modelyard_operator.plan.imports.placement import inspection_placement
from modelyard_operator.plan.permissions import forbidden_source
from modelyard_operator.plan.result import Plan, ReadyCondition, StepResult
from modelyard_operator.settings import Settings

# By import name: the model's facts, or why they are not known yet.
Inspected = Mapping[str, ModelFacts | ReadyCondition]


def source_id(model: ModelImport) -> str:
    # Defaults are left out, so that a release that adds a field does not make every import inspect again.
    fields = {"source", "task", "app", "image"}
    return digest(
        model.spec.model_dump(mode="json", include=fields, exclude=SOURCE_KEYS, exclude_defaults=True)
    )


def _inspect(
    model: ModelImport, cluster: ClusterState, settings: Settings
) -> StepResult[ModelFacts | ReadyCondition]:
    if refused := forbidden_source(model, settings):
        return refused, Plan()
    source, current = model.spec.source, source_id(model)
    if source.hosted:
        return hosted_facts(source.hosted, model.spec.task), Plan()
    known = model.status.inspection if model.status else None
    if known and known.source_id == current:
        return known.facts, keep_jobs(model, current, cluster)
    if source.volume and source.volume.claim_name not in cluster.source_claims:
        message = (
            f"No PersistentVolumeClaim is called {source.volume.claim_name}. Create it, or correct claimName."
        )
        return ReadyCondition(Reason.CLAIM_NOT_BOUND, message), Plan()
    job = jobs.inspect_job(model, current, inspection_placement(model, cluster, settings), settings)
    running = ReadyCondition(Reason.INSPECTING, "Reading the model's task and size.")
    return run_job(model, job, running, cluster, settings)


def inspect_all(cluster: ClusterState, settings: Settings) -> StepResult[Inspected]:
    steps = {name: _inspect(model, cluster, settings) for name, model in cluster.imports.items()}
    return {name: found for name, (found, _) in steps.items()}, Plan.of(part for _, part in steps.values())
