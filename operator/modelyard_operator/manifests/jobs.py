"""The Jobs of an import: they inspect, download, repair, serve files, and wait for a corrected Secret."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from modelyard import ModelImport
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.schema import Json
from modelyard.resources.settings import Needs
from modelyard_common.labels import CONTENT, FILES_PORT_NAME, MANAGER, PLACEMENT
from modelyard_common.launch import (
    EXIT_PERMANENT,
    FILE_SERVER_MODULE,
    IMPORTER_MODULE,
    SECRET_WAITER_MODULE,
    FileServerSpec,
    SecretWait,
)
from modelyard_common.served import AdapterVersion
from modelyard_operator.manifests import importers, pods
from modelyard_operator.manifests.envelope import Manifest, model_labels
from modelyard_operator.manifests.files import Imported, PodFiles
from modelyard_operator.manifests.names import derived_name, digest
from modelyard_operator.manifests.placement import claim_labels
from modelyard_operator.manifests.pods import Container, Mount
from modelyard_operator.observed.children import Claim, Job
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.settings import Settings

WAITER_NEEDS = Needs(gpus=0, memory="128Mi", cpu="10m")
FILE_SERVER_NEEDS, FILES_PORT = Needs(gpus=0, memory="128Mi", cpu="10m"), 8003


@dataclass(frozen=True)
class JobPlacement:
    """Where a Job's pod may be scheduled, and what it needs to be admitted there."""

    # Scheduling fields for the pod's spec.
    rules: Json = field(default_factory=dict)
    # A PVC that only one node can mount. The pod mounts it too, so that it runs on that node.
    joins: str | None = None
    # A ResourceQuota may refuse every pod that has no CPU limit.
    cpu_limit: str | None = None


def _placed(container: Container, placement: JobPlacement) -> Container:
    joined = pods.claim_mount(placement.joins, "/mnt/base") if placement.joins else None
    if joined and joined.source not in [mount.source for mount in container.mounts]:
        container = replace(container, mounts=[*container.mounts, joined])
    return container.with_cpu_limit(placement.cpu_limit)


def _service_account(model: ModelImport) -> Json:
    """The ServiceAccount for S3. The cloud's webhook adds its own token; no API server token is mounted."""
    name = model.spec.source.s3 and model.spec.source.s3.service_account_name
    return {"serviceAccountName": name} if name else {}


def _job(
    model: ModelImport,
    step: str,
    content: list[str],
    container: Container,
    placement: JobPlacement,
    settings: Settings,
    before: Sequence[Container] = (),
) -> Manifest:
    labels = model_labels(model.metadata.name)
    # A Job's pod template is immutable, so a changed pod gets a new name.
    # The hash leaves out placement, which changes as nodes come and go.
    account = _service_account(model) if container.module == IMPORTER_MODULE else {}
    identity = digest(model.metadata.uid, content, pods.pod_spec(container, settings, before) | account)
    before = [one.with_cpu_limit(placement.cpu_limit) for one in before]
    pod = {
        **account,
        **pods.pod_spec(_placed(container, placement), settings, before),
        **placement.rules,
        "restartPolicy": "Never",
    }
    permanent = {"containerName": MANAGER, "operator": "In", "values": [EXIT_PERMANENT]}
    spec = {
        "backoffLimit": 6,
        "podFailurePolicy": {"rules": [{"action": "FailJob", "onExitCodes": permanent}]},
        "template": {"metadata": {"labels": labels | claim_labels(placement.joins)}, "spec": pod},
    }
    name = derived_name(model.metadata.name, f"{step}-{identity}")
    return Manifest(Kind.JOB, name, [model], {**labels, CONTENT: content[0]}, spec, {PLACEMENT: digest(pod)})


def inspect_job(model: ModelImport, source_id: str, placement: JobPlacement, settings: Settings) -> Manifest:
    return _job(model, "inspect", [source_id], importers.inspector(model, settings), placement, settings)


def download_job(
    model: ModelImport, facts: ModelFacts, claim: Claim, placement: JobPlacement, settings: Settings
) -> Manifest:
    container = importers.downloader(model, facts, pods.claim_mount(claim.id.name, writable=True), settings)
    # The size is part of the Job's name, so that expanding a full PVC retries the download.
    return _job(model, "download", [claim.id.uid, claim.size], container, placement, settings)


def repair_job(
    model: ModelImport, facts: ModelFacts, claim: Claim, placement: JobPlacement, settings: Settings
) -> Manifest:
    container = importers.downloader(model, facts, pods.claim_mount(claim.id.name, writable=True), settings)
    return _job(model, "repair", [f"repair-{claim.id.uid}"], container, placement, settings)


def secret_job(
    model: ModelImport,
    secret: Mount,
    wait: SecretWait,
    failed: Job,
    placement: JobPlacement,
    settings: Settings,
) -> Manifest:
    container = Container(SECRET_WAITER_MODULE, wait, pods.resources(WAITER_NEEDS, settings), mounts=[secret])
    return _job(model, "secret", [failed.id.uid], container, placement, settings)


def files_token(model: ModelImport, version: AdapterVersion) -> str:
    """Only who may read the namespace's resources can know it."""
    return hashlib.sha256(f"{model.metadata.uid} {version.id}".encode()).hexdigest()


def files_job(
    files: Imported, version: AdapterVersion, placement: JobPlacement, settings: Settings
) -> Manifest:
    own = PodFiles([files])
    spec = FileServerSpec(folder=own.folder(files), token=files_token(files.model, version), port=FILES_PORT)
    container = Container(
        FILE_SERVER_MODULE,
        spec,
        pods.resources(FILE_SERVER_NEEDS, settings),
        mounts=own.mounts(),
        more={"ports": [{"name": FILES_PORT_NAME, "containerPort": FILES_PORT, "protocol": "TCP"}]},
    )
    return _job(files.model, "serve", [version.id], container, placement, settings, own.fetchers(settings))
