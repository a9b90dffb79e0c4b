"""The two Jobs of an import: one inspects, one downloads."""

from modelyard import ModelImport
from modelyard.launch import EXIT_PERMANENT, IMPORTER_MODULE, ImportOrder
from modelyard.resources.model_import import HuggingFaceSource, ModelFacts
from modelyard.resources.schema import Json
from modelyard_operator.manifests import pods
from modelyard_operator.manifests.envelope import Manifest, model_labels
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.observed.children import Claim
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.labels import CONTENT, MANAGER
from modelyard_operator.settings import Settings


def _importer(model: ModelImport, order: ImportOrder, settings: Settings) -> Json:
    environment = {"HF_ENDPOINT": settings.hub_endpoint} if settings.hub_endpoint else {}
    memory = {"memory": settings.importer_memory}
    return {
        **pods.container(IMPORTER_MODULE, order, environment, settings, model.spec.image),
        "resources": {"requests": {"cpu": "100m", **memory}, "limits": memory},
    }


def _job(model: ModelImport, step: str, content: str, pod: Json, placement: Json) -> Manifest:
    labels = model_labels(model.metadata.name)
    # A Job's pod cannot be changed, so a changed pod is a new Job. Nodes coming and going are no change.
    name = derived_name(model.metadata.name, f"{step}-{digest(model.metadata.uid, content, pod)}")
    permanent = {"containerName": MANAGER, "operator": "In", "values": [EXIT_PERMANENT]}
    spec = {
        "backoffLimit": 6,
        "podFailurePolicy": {"rules": [{"action": "FailJob", "onExitCodes": permanent}]},
        "template": {"metadata": {"labels": labels}, "spec": {**pod, **placement, "restartPolicy": "Never"}},
    }
    return Manifest(Kind.JOB, name, [model], {**labels, CONTENT: content}, spec)


def inspect_job(model: ModelImport, source_id: str, settings: Settings) -> Manifest:
    source = model.spec.source
    order = ImportOrder(
        hugging_face=source.hugging_face,
        folder=pods.on_volume(source.volume.path) if source.volume else None,
        task=model.spec.task,
        app=model.spec.app,
    )
    claim = source.volume.claim_name if source.volume else None
    pod = pods.pod_spec(_importer(model, order, settings), claim, settings)
    return _job(model, "inspect", source_id, pod, {"tolerations": [pods.gpu_toleration(settings)]})


def download_job(
    model: ModelImport, repo: str, facts: ModelFacts, claim: Claim, gpu_nodes: list[str], settings: Settings
) -> Manifest:
    pinned = HuggingFaceSource(repo=repo, revision=facts.revision or "main")
    order = ImportOrder(hugging_face=pinned, task=facts.task, destination=pods.MOUNT, app=model.spec.app)
    pod = pods.pod_spec(_importer(model, order, settings), claim.id.name, settings, writes=True)
    placement: Json = {"tolerations": [pods.gpu_toleration(settings)]}
    if gpu_nodes:
        # The first pod decides where a volume is bound, and the model will want a GPU there.
        near = {"matchExpressions": [{"key": pods.HOSTNAME, "operator": "In", "values": gpu_nodes}]}
        preferences = [{"weight": 100, "preference": near}]
        placement["affinity"] = {
            "nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": preferences}
        }
    return _job(model, "download", claim.id.uid, pod, placement)
