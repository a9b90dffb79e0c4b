"""The first step of an import: what the model is."""

from modelyard import ModelImport
from modelyard.resources.model_import import ModelFacts, hosted_facts
from modelyard.resources.reasons import Reason
from modelyard.resources.sources import SOURCE_KEYS
from modelyard_operator.manifests import jobs
from modelyard_operator.manifests.names import digest
from modelyard_operator.observed.world import World
from modelyard_operator.plan.jobs import JobRunner
from modelyard_operator.plan.outcome import Plan, Verdict
from modelyard_operator.plan.permissions import forbidden_source
from modelyard_operator.plan.sites import inspection_site
from modelyard_operator.settings import Settings


def source_id(model: ModelImport) -> str:
    # Without defaults, so that a release that adds a field does not resolve every branch again.
    fields = {"source", "task", "app", "image"}
    return digest(
        model.spec.model_dump(mode="json", include=fields, exclude=SOURCE_KEYS, exclude_defaults=True)
    )


def inspect(model: ModelImport, world: World, settings: Settings, outcome: Plan) -> ModelFacts | Verdict:
    if refused := forbidden_source(model, settings):
        return refused
    source = model.spec.source
    if source.hosted:
        return hosted_facts(source.hosted, model.spec.task)
    runner, current = JobRunner(model, world, settings, outcome), source_id(model)
    known = model.status.inspection if model.status else None
    if known and known.source_id == current:
        runner.keep_finished(current)
        return known.facts
    if source.volume and source.volume.claim_name not in world.source_claims:
        message = (
            f"No PersistentVolumeClaim is called {source.volume.claim_name}. Create it, or correct claimName."
        )
        return Verdict(Reason.CLAIM_NOT_BOUND, message)
    job = jobs.inspect_job(model, current, inspection_site(model, world, settings), settings)
    return runner.run(job, Verdict(Reason.INSPECTING, "Reading the model's task and size."))
