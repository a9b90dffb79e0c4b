"""A ModelImport: inspect, then claim, then download."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import count

from modelyard import ModelImport, sizing
from modelyard.launch import MODEL_FOLDER
from modelyard.quantities import format_size, parse_size
from modelyard.resources.model_import import Inspection, ModelFacts, ModelImportStatus, Storage, hosted_facts
from modelyard.resources.reasons import Reason
from modelyard.tasks import Task
from modelyard_operator.manifests import claims, jobs
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.observed.children import Claim
from modelyard_operator.observed.labels import CONTENT
from modelyard_operator.observed.world import World
from modelyard_operator.plan.conditions import condition
from modelyard_operator.plan.diagnosis import rejection
from modelyard_operator.plan.jobs import keep_finished_job, run_job
from modelyard_operator.plan.outcome import Plan, Verdict
from modelyard_operator.settings import Settings


@dataclass(frozen=True)
class Imported:
    """A model that pods can load."""

    model: ModelImport
    facts: ModelFacts
    # Empty for a hosted model.
    claim: str
    # The model's folder on that claim.
    path: str
    one_node: bool


def _source_id(model: ModelImport) -> str:
    # Without defaults, so that a release that adds a field does not resolve every branch again.
    return digest(
        model.spec.model_dump(mode="json", include={"source", "task", "app", "image"}, exclude_defaults=True)
    )


def _inspect(model: ModelImport, world: World, settings: Settings, outcome: Plan) -> ModelFacts | Verdict:
    image, hosted = model.spec.image, model.spec.source.hosted
    if image and not any(fnmatchcase(image, allowed) for allowed in settings.allowed_images):
        return Verdict(
            Reason.IMAGE_NOT_ALLOWED, f"The chart's serving.allowedImages has no entry for {image}."
        )
    if hosted:
        return hosted_facts(hosted, model.spec.task)
    source_id = _source_id(model)
    known = model.status.inspection if model.status else None
    if known and known.source_id == source_id:
        keep_finished_job(model, source_id, world, outcome)
        return known.facts
    at_work = Verdict(Reason.INSPECTING, "Reading the model's task and size.")
    return run_job(jobs.inspect_job(model, source_id, settings), at_work, world, outcome)


def _claim_for(model: ModelImport, content: str, world: World) -> tuple[str, Claim | None]:
    for claim in world.claims.values():
        if claim.id.labels.get(CONTENT) == content and not claim.id.terminating:
            return claim.id.name, claim
    # A deleted claim holds its name for as long as a pod mounts it.
    names = (derived_name(model.metadata.name, f"files-{digest(content, attempt)}") for attempt in count())
    return next(name for name in names if name not in world.claims), None


def _download(
    model: ModelImport, repo: str, facts: ModelFacts, world: World, settings: Settings, outcome: Plan
) -> Imported | Verdict:
    storage = model.spec.storage or Storage()
    # Another task, or an app of one's own, needs other files.
    wanted = [facts.task, bool(model.spec.app)] if model.spec.app or facts.task is not Task.TEXT2TEXT else []
    content = digest(
        model.metadata.name, repo, facts.revision, storage.model_dump(exclude_defaults=True), *wanted
    )
    name, claim = _claim_for(model, content, world)
    at_work = Verdict(Reason.DOWNLOADING, f"Downloading {format_size(facts.total_bytes)} from {repo}.")
    if claim is None:
        size = format_size(parse_size(storage.size)) if storage.size else sizing.claim_size(facts)
        outcome.objects.append(manifest := claims.claim(model, name, content, size, None))
        return rejection(manifest, world) or at_work

    if claim.filled:
        keep_finished_job(model, claim.id.uid, world, outcome)
        result: ModelFacts | Verdict = facts
    else:
        gpu_nodes = [] if settings.accelerator == "cpu" else world.nodes_offering(settings.gpu_resource)
        job = jobs.download_job(model, repo, facts, claim, gpu_nodes, settings)
        result = run_job(job, at_work, world, outcome)
    # The size as it is now, since someone may have grown the claim and none can shrink.
    filled_uid = None if isinstance(result, Verdict) else claim.id.uid
    outcome.objects.append(claims.claim(model, name, content, claim.size, filled_uid))
    if not isinstance(result, Verdict):
        return Imported(model, facts, name, MODEL_FOLDER, "ReadWriteMany" not in storage.access_modes)
    if result.reason is Reason.CLAIM_NOT_BOUND and not (claim.bound or claim.storage_class):
        return Verdict(
            result.reason, "The cluster has no default StorageClass. Set storage.storageClassName."
        )
    return result


def _fetch(
    model: ModelImport, facts: ModelFacts, world: World, settings: Settings, outcome: Plan
) -> Imported | Verdict:
    source = model.spec.source
    if source.hugging_face:
        return _download(model, source.hugging_face.repo, facts, world, settings, outcome)
    if source.hosted:
        return Imported(model, facts, "", "", one_node=False)
    assert source.volume, "a source has exactly one member"
    return Imported(model, facts, source.volume.claim_name, source.volume.path, one_node=False)


def _status(
    model: ModelImport, facts: ModelFacts | None, verdict: Verdict, world: World
) -> ModelImportStatus:
    status = ModelImportStatus(
        observed_generation=model.metadata.generation,
        phase=verdict.reason.phase,
        conditions=[condition(model, "Ready", verdict.reason is Reason.IMPORTED, verdict, world.now)],
        # Kept through a mistyped source, so that undoing it comes back to the same commit.
        inspection=model.status.inspection if model.status else None,
    )
    if facts is None:
        return status
    config = sizing.effective_config(facts, model.spec.config)
    if model.spec.source.hosted:
        return status.model_copy(
            update={"task": facts.task, "requirements": sizing.hosted_needs(model.spec.requirements)}
        )
    needs = sizing.estimate(facts, config, "gpu", model.spec.requirements)
    found = {
        "revision": facts.revision,
        "task": facts.task,
        "parameters": facts.parameters,
        "size": format_size(facts.total_bytes),
        "requirements": None if facts.task is Task.ADAPTER else needs,
        "inspection": Inspection(source_id=_source_id(model), facts=facts),
    }
    return status.model_copy(update=found)


def plan_import(model: ModelImport, world: World, settings: Settings, outcome: Plan) -> Imported | Verdict:
    facts = _inspect(model, world, settings, outcome)
    result = facts if isinstance(facts, Verdict) else _fetch(model, facts, world, settings, outcome)
    if isinstance(result, Verdict):
        # The old files stay until the new ones are in place.
        for claim in world.claims.values():
            if claim.filled and model.metadata.uid in claim.id.owners:
                outcome.keep(claim.id)
    done = "A hosted model has no files." if model.spec.source.hosted else "The files are in place."
    verdict = result if isinstance(result, Verdict) else Verdict(Reason.IMPORTED, done)
    outcome.statuses.append(
        (model, _status(model, None if isinstance(facts, Verdict) else facts, verdict, world))
    )
    return result
