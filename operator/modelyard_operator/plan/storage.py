"""The second step of an import: a claim in the right place, and the download into it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from modelyard import ModelDeployment, ModelImport, sizing
from modelyard.labels import CONTENT
from modelyard.launch import MODEL_FOLDER
from modelyard.quantities import format_size, parse_size
from modelyard.resources.envelope import Metadata
from modelyard.resources.model_deployment import ModelDeploymentSpec
from modelyard.resources.model_import import ModelFacts, Storage
from modelyard.resources.reasons import Phase, Reason
from modelyard.tasks import Task, needs_other_files
from modelyard_operator.manifests import claims, jobs
from modelyard_operator.manifests.files import Imported
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.observed.children import Claim
from modelyard_operator.observed.world import World
from modelyard_operator.plan.demands import Demand, demand_of
from modelyard_operator.plan.diagnosis import rejection
from modelyard_operator.plan.jobs import JobRunner
from modelyard_operator.plan.outcome import Plan, Verdict
from modelyard_operator.plan.permissions import forbidden_code
from modelyard_operator.plan.sites import any_site, download_site
from modelyard_operator.settings import Settings

Imports = Mapping[str, Imported | Verdict]


def claim_order(model: ModelImport, facts: ModelFacts, world: World) -> claims.ClaimOrder:
    name, source = model.metadata.name, model.spec.source
    app = model.spec.app
    wanted: list[object] = [facts.task, bool(app)] if needs_other_files(facts.task, app) else []
    if (hub := source.hugging_face) and (hub.allow_patterns or hub.ignore_patterns):
        wanted += [hub.allow_patterns, hub.ignore_patterns]
    storage = (model.spec.storage or Storage()).model_dump(exclude_defaults=True)
    users = [one for _, one in sorted(world.deployments.items()) if name in one.spec.model_refs]
    return claims.ClaimOrder(model, users, digest(name, source.address, facts.revision, storage, *wanted))


def unused_name(order: claims.ClaimOrder, world: World) -> str:
    # A deleted claim holds its name for as long as a pod mounts it.
    names = (
        derived_name(order.model.metadata.name, f"files-{digest(order.content, one)}") for one in count()
    )
    return next(name for name in names if name not in world.claims)


def _current_claim(order: claims.ClaimOrder, world: World) -> Claim | None:
    same = (one for one in world.claims.values() if one.id.labels.get(CONTENT) == order.content)
    living = [one for one in same if not one.id.terminating]
    return max(living, key=lambda one: one.move.number if one.move else 0, default=None)


def _unbound(claim: Claim, result: Verdict, world: World) -> Verdict:
    if not claim.storage_class and result.reason is Reason.CLAIM_NOT_BOUND:
        return Verdict(
            result.reason, "The cluster has no default StorageClass. Set storage.storageClassName."
        )
    words = world.complaint_about(claim.id)
    return Verdict(Reason.CLAIM_NOT_BOUND, f"{Reason.CLAIM_NOT_BOUND.meaning} {words}") if words else result


class _Fetch:
    def __init__(
        self, runner: JobRunner, facts: ModelFacts, demands: Sequence[Demand], imports: Imports
    ) -> None:
        """`imports` has every model that this one may be an adapter of."""
        self._runner, self._facts, self._demands, self._imports = runner, facts, demands, imports
        self._model, self._world, self._settings = runner.model, runner.world, runner.settings

    def _bases(self) -> Iterator[tuple[str, Imported | Verdict]]:
        for demand in self._demands if self._facts.task is Task.ADAPTER else ():
            if (name := demand.deployment.spec.model_ref) in self._imports:
                yield name, self._imports[name]

    def _site(self, claim: Claim) -> jobs.Site | Verdict:
        for name, base in self._bases() if claim.one_node else ():
            if isinstance(base, Imported) and base.one_node:
                return any_site(self._model, self._world, self._settings, joins=base.claim)
            if isinstance(base, Verdict) and base.reason.phase is Phase.IMPORTING:
                return Verdict(
                    Reason.DOWNLOADING, f"Waiting for ModelImport {name}, whose node it must share."
                )
        name = self._model.metadata.name
        likely = ModelDeployment(metadata=Metadata(name=name), spec=ModelDeploymentSpec(model_ref=name))
        demands = self._demands or [demand_of(likely, self._facts, self._world, self._settings)]
        return download_site(demands, claim.move, self._world, self._settings)

    def _fill(self, claim: Claim, at_work: Verdict) -> ModelFacts | Verdict:
        if claim.filled:
            self._runner.keep_finished(claim.id.uid)
            return self._facts
        if isinstance(site := self._site(claim), Verdict):
            self._runner.keep_finished(claim.id.uid)
            return site
        return self._runner.run(
            jobs.download_job(self._model, self._facts, claim, site, self._settings), at_work
        )

    def _download(self, storage: Storage) -> Imported | Verdict:
        model, facts, world, objects = self._model, self._facts, self._world, self._runner.outcome.objects
        order = claim_order(model, facts, world)
        message = f"Downloading {format_size(facts.total_bytes)} from {model.spec.source.address}"
        if (claim := _current_claim(order, world)) is None:
            size = format_size(parse_size(storage.size)) if storage.size else sizing.claim_size(facts)
            objects.append(manifest := claims.claim(order, unused_name(order, world), size, None))
            return rejection(manifest, world) or Verdict(Reason.DOWNLOADING, f"{message}.")
        again = " again, since the first volume is bound where the model cannot run" if claim.move else ""
        result = self._fill(claim, Verdict(Reason.DOWNLOADING, f"{message}{again}."))
        # The size as it is now, since someone may have grown the claim and none can shrink.
        filled_uid = None if isinstance(result, Verdict) else claim.id.uid
        objects.append(claims.claim(order, claim.id.name, claim.size, claim.move, filled_uid))
        if isinstance(result, Verdict):
            return result if claim.bound else _unbound(claim, result, world)
        return Imported(model, facts, claim.id.name, MODEL_FOLDER, claim.one_node)

    def run(self) -> Imported | Verdict:
        model, facts, source = self._model, self._facts, self._model.spec.source
        if refused := forbidden_code(model, facts, self._settings):
            return refused
        if source.hosted:
            return Imported(model, facts)
        if volume := source.volume:
            claim = self._world.source_claims.get(volume.claim_name)
            return Imported(model, facts, volume.claim_name, volume.path, claim is None or claim.one_node)
        storage = model.spec.storage or Storage()
        return Imported(model, facts, path=MODEL_FOLDER) if storage.per_pod else self._download(storage)


def fetch_all(
    inspected: Mapping[str, ModelFacts | Verdict],
    demands: Mapping[str, Demand],
    world: World,
    settings: Settings,
    outcome: Plan,
) -> Imports:
    imports: dict[str, Imported | Verdict] = {
        name: one for name, one in inspected.items() if isinstance(one, Verdict)
    }
    known = {name: facts for name, facts in inspected.items() if isinstance(facts, ModelFacts)}
    for name in sorted(known, key=lambda name: known[name].task is Task.ADAPTER):
        own = [one for one in demands.values() if name in one.deployment.spec.model_refs]
        runner = JobRunner(world.imports[name], world, settings, outcome)
        imports[name] = _Fetch(runner, known[name], own, imports).run()
    # The old files stay until the new ones are in place.
    unfinished = {
        world.imports[name].metadata.uid for name, one in imports.items() if isinstance(one, Verdict)
    }
    for claim in world.claims.values():
        if claim.filled and claim.id.owners & unfinished:
            outcome.keep(claim.id)
    return imports
