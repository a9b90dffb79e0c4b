"""The first step of an import: what the model is."""

from fnmatch import fnmatchcase

from modelyard import ModelImport, sizing
from modelyard.launch import remote_code_problem
from modelyard.resources.model_import import ModelFacts, hosted_facts
from modelyard.resources.reasons import Reason
from modelyard_operator.manifests import jobs
from modelyard_operator.manifests.names import digest
from modelyard_operator.observed.world import World
from modelyard_operator.plan.jobs import JobRunner
from modelyard_operator.plan.outcome import Plan, Verdict
from modelyard_operator.plan.sites import inspection_site
from modelyard_operator.settings import Settings

REMOTE_CODE_SWITCH = "the chart's serving.allowRemoteCode"
# Another key to the same files is no other source.
SECRETS = {"source": {"hugging_face": {"token_secret_ref"}, "s3": {"credentials_secret_ref"}}}


def source_id(model: ModelImport) -> str:
    # Without defaults, so that a release that adds a field does not resolve every branch again.
    fields = {"source", "task", "app", "image"}
    return digest(model.spec.model_dump(mode="json", include=fields, exclude=SECRETS, exclude_defaults=True))


def forbidden_code(model: ModelImport, facts: ModelFacts, settings: Settings) -> Verdict | None:
    """Where the chart allows remote code, the choice is each deployment's."""
    if settings.allow_remote_code or not facts.needs_remote_code:
        return None
    problem = remote_code_problem(
        facts, sizing.effective_config(facts, model.spec.config), REMOTE_CODE_SWITCH
    )
    return Verdict(Reason.REMOTE_CODE_NEEDED, problem or "")


def inspect(model: ModelImport, world: World, settings: Settings, outcome: Plan) -> ModelFacts | Verdict:
    image, source = model.spec.image, model.spec.source
    if image and not any(fnmatchcase(image, allowed) for allowed in settings.allowed_images):
        message = (
            f"The chart's serving.allowedImages has no entry for {image}. Add one, or name another image."
        )
        return Verdict(Reason.IMAGE_NOT_ALLOWED, message)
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
