"""The second step of an import: a PersistentVolumeClaim in the right place, and the download into it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from modelyard import ModelDeployment, ModelImport
from modelyard.quantities import format_size, parse_size
from modelyard.resources.envelope import Metadata
from modelyard.resources.model_deployment import ModelDeploymentSpec
from modelyard.resources.model_import import ModelFacts, Storage
from modelyard.resources.reasons import Phase, Reason
from modelyard.tasks import Task, needs_other_files
from modelyard_common import sizing
from modelyard_common.engines import OTHER_COPY, needs_vllm
from modelyard_common.labels import CONTENT
from modelyard_common.launch import MODEL_FOLDER
from modelyard_operator.manifests import claims, jobs
from modelyard_operator.manifests.files import Imported
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.observed.children import Claim
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan.diagnosis import rejection
from modelyard_operator.plan.imports.inspection import Inspected
from modelyard_operator.plan.imports.jobs import keep_jobs, run_job
from modelyard_operator.plan.imports.placement import anywhere, download_placement
from modelyard_operator.plan.permissions import forbidden_code
from modelyard_operator.plan.requests import ResourceRequest, resource_request
from modelyard_operator.plan.result import Plan, ReadyCondition, StepResult
from modelyard_operator.settings import Settings

# By import name: the files that pods can load, or why there are none yet.
Imports = Mapping[str, Imported | ReadyCondition]


def _claim_spec(model: ModelImport, facts: ModelFacts, cluster: ClusterState) -> claims.ClaimSpec:
    name, source = model.metadata.name, model.spec.source
    app = model.spec.app
    selection: list[object] = [facts.task, bool(app)] if needs_other_files(facts.task, app) else []
    if (hub := source.hugging_face) and (hub.allow_patterns or hub.ignore_patterns):
        selection += [hub.allow_patterns, hub.ignore_patterns]
    storage = (model.spec.storage or Storage()).model_dump(exclude_defaults=True)
    users = [one for _, one in sorted(cluster.deployments.items()) if name in one.spec.model_refs]
    return claims.ClaimSpec(model, users, digest(name, source.address, facts.revision, storage, *selection))


def _unused_name(wanted: claims.ClaimSpec, cluster: ClusterState) -> str:
    # A deleted PVC keeps its name for as long as a pod mounts it.
    names = (
        derived_name(wanted.model.metadata.name, f"files-{digest(wanted.content, one)}") for one in count()
    )
    return next(name for name in names if name not in cluster.claims)


def _current_claim(wanted: claims.ClaimSpec, cluster: ClusterState) -> Claim | None:
    same = (one for one in cluster.claims.values() if one.id.labels.get(CONTENT) == wanted.content)
    living = [one for one in same if not one.id.terminating]
    return max(living, key=lambda one: (one.filled, one.created), default=None)


def _unbound(claim: Claim, result: ReadyCondition, cluster: ClusterState) -> ReadyCondition:
    if not claim.storage_class and result.reason is Reason.CLAIM_NOT_BOUND:
        return ReadyCondition(
            result.reason, "The cluster has no default StorageClass. Set storage.storageClassName."
        )
    words = cluster.warning_about(claim.id)
    return (
        ReadyCondition(Reason.CLAIM_NOT_BOUND, f"{Reason.CLAIM_NOT_BOUND.meaning} {words}")
        if words
        else result
    )


@dataclass(frozen=True)
class _Download:
    model: ModelImport
    facts: ModelFacts
    # The resource requests of the deployments that use this import.
    requests: Sequence[ResourceRequest]
    # The imports planned so far. They include every base model of this adapter or draft model.
    imports: Imports
    cluster: ClusterState
    settings: Settings

    def _follows(self, request: ResourceRequest) -> bool:
        is_draft = self.model.metadata.name == request.config.draft_model != request.deployment.spec.model_ref
        return is_draft or (self.facts.task is Task.ADAPTER and not request.adapter_parameters)

    def _bases(self) -> Iterator[tuple[str, Imported | ReadyCondition]]:
        """The base models of which this import is a mounted adapter or a draft model."""
        for request in self.requests:
            if (name := request.deployment.spec.model_ref) in self.imports and self._follows(request):
                yield name, self.imports[name]

    def _placement(self, claim: Claim) -> jobs.JobPlacement | ReadyCondition:
        for name, base in self._bases() if claim.one_node else ():
            if isinstance(base, Imported) and base.one_node:
                return anywhere(self.model, self.cluster, self.settings, joins=base.claim)
            if isinstance(base, ReadyCondition) and base.reason.phase is Phase.IMPORTING:
                return ReadyCondition(
                    Reason.DOWNLOADING, f"Waiting for ModelImport {name}, whose node it must share."
                )
        name = self.model.metadata.name
        likely = ModelDeployment(metadata=Metadata(name=name), spec=ModelDeploymentSpec(model_ref=name))
        requests = self.requests or [resource_request(likely, self.facts, self.cluster, self.settings)]
        return download_placement(self.model, requests, self.cluster, self.settings)

    def _fill(self, claim: Claim, running: ReadyCondition) -> StepResult[ModelFacts | ReadyCondition]:
        if claim.filled:
            return self.facts, keep_jobs(self.model, claim.id.uid, self.cluster)
        if isinstance(placement := self._placement(claim), ReadyCondition):
            return placement, keep_jobs(self.model, claim.id.uid, self.cluster)
        job = jobs.download_job(self.model, self.facts, claim, placement, self.settings)
        return run_job(self.model, job, running, self.cluster, self.settings)

    def _into_claim(self, storage: Storage) -> StepResult[Imported | ReadyCondition]:
        model, facts, cluster = self.model, self.facts, self.cluster
        wanted = _claim_spec(model, facts, cluster)
        message = f"Downloading {format_size(facts.total_bytes)} from {model.spec.source.address}"
        if (claim := _current_claim(wanted, cluster)) is None:
            size = format_size(parse_size(storage.size)) if storage.size else sizing.claim_size(facts)
            manifest = claims.claim(wanted, _unused_name(wanted, cluster), size)
            condition = rejection(manifest.kind, manifest.name, cluster) or ReadyCondition(
                Reason.DOWNLOADING, f"{message}."
            )
            return condition, Plan(objects=[manifest])
        result, job = self._fill(claim, ReadyCondition(Reason.DOWNLOADING, f"{message}."))
        filled_uid = None if isinstance(result, ReadyCondition) else claim.id.uid
        # Keeps the current size, since someone may have expanded the PVC, and a PVC cannot shrink.
        part = job + Plan(objects=[claims.claim(wanted, claim.id.name, claim.size, filled_uid)])
        if isinstance(result, ReadyCondition):
            return result if claim.bound else _unbound(claim, result, cluster), part
        return Imported(model, facts, claim.id.name, MODEL_FOLDER, claim.one_node), part

    def _without_engine(self) -> ReadyCondition | None:
        spec, quantization = self.model.spec, self.facts.quantization
        if not needs_vllm(quantization) or self.settings.vllm_image or spec.image or spec.app:
            return None
        return ReadyCondition(
            Reason.UNSUPPORTED_MODEL,
            f"The model is quantized with {quantization}, which only vLLM serves. "
            f"Set the chart's serving.vllmImage.repository, or import {OTHER_COPY}.",
        )

    def plan(self) -> StepResult[Imported | ReadyCondition]:
        model, facts, source = self.model, self.facts, self.model.spec.source
        if refused := forbidden_code(model, facts, self.settings) or self._without_engine():
            return refused, Plan()
        if source.hosted:
            return Imported(model, facts), Plan()
        if volume := source.volume:
            claim = self.cluster.source_claims.get(volume.claim_name)
            one_node = claim is None or claim.one_node
            return Imported(model, facts, volume.claim_name, volume.path, one_node), Plan()
        if (storage := model.spec.storage or Storage()).per_pod:
            return Imported(model, facts, path=MODEL_FOLDER), Plan()
        return self._into_claim(storage)


def download_all(
    inspected: Inspected, requests: Mapping[str, ResourceRequest], cluster: ClusterState, settings: Settings
) -> StepResult[Imports]:
    imports: dict[str, Imported | ReadyCondition] = {
        name: one for name, one in inspected.items() if isinstance(one, ReadyCondition)
    }
    known = {name: facts for name, facts in inspected.items() if isinstance(facts, ModelFacts)}
    parts = []
    drafts = {one.config.draft_model for one in requests.values()}
    for name in sorted(known, key=lambda name: known[name].task is Task.ADAPTER or name in drafts):
        own = [one for one in requests.values() if name in one.deployment.spec.model_refs]
        download = _Download(cluster.imports[name], known[name], own, imports, cluster, settings)
        imports[name], part = download.plan()
        parts.append(part)
    # The old files stay until the new ones are in place.
    unfinished = {
        cluster.imports[name].metadata.uid for name, one in imports.items() if isinstance(one, ReadyCondition)
    }
    old = [claim.id for claim in cluster.claims.values() if claim.filled and claim.id.owners & unfinished]
    return imports, Plan.of([*parts, Plan(kept=old)])
