"""The importer's container, for a Job or for a pod that fetches its own files."""

from dataclasses import replace

from modelyard import ModelImport
from modelyard.quantities import format_size, parse_size
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.schema import Json
from modelyard.resources.settings import Needs
from modelyard_common.labels import PROGRESS_PORT
from modelyard_common.launch import COPIER_MODULE, IMPORTER_MODULE, CopierSpec, ImporterSpec
from modelyard_operator.manifests import pods
from modelyard_operator.manifests.names import digest
from modelyard_operator.manifests.pod_settings import SERVED_FILE
from modelyard_operator.manifests.pods import Container, Mount
from modelyard_operator.observed.pods import COPIER_PREFIX
from modelyard_operator.settings import Settings

PORT = 8001
PORTS = {"ports": [{"name": PROGRESS_PORT, "containerPort": PORT, "protocol": "TCP"}]}


def secret_of(model: ModelImport, beside: str = pods.MOUNT) -> Mount | None:
    reference = model.spec.source.secret_ref
    if reference is None:
        return None
    return pods.secret_mount(reference.name, {key: key for key in reference.entries}, f"{beside}-secret")


def _resources(settings: Settings) -> Json:
    return pods.resources(
        Needs(gpus=0, memory=format_size(parse_size(settings.importer_memory)), cpu="100m"), settings
    )


def _importer(
    model: ModelImport, importer_spec: ImporterSpec, files: Mount | None, settings: Settings
) -> Container:
    secret = secret_of(model, files.path if files else pods.MOUNT)
    network = {
        "HF_ENDPOINT": settings.hub_endpoint,
        "HTTP_PROXY": settings.proxy,
        "HTTPS_PROXY": settings.proxy,
        "NO_PROXY": settings.no_proxy,
    }
    shared = {"app": model.spec.app, "secret_folder": secret and secret.path, "ca_bundle": settings.ca_bundle}
    return Container(
        IMPORTER_MODULE,
        importer_spec.model_copy(update=shared),
        _resources(settings),
        model.spec.image,
        [mount for mount in (files, secret) if mount],
        {name: value for name, value in network.items() if value},
    )


def inspector(model: ModelImport, settings: Settings) -> Container:
    source, volume = model.spec.source, model.spec.source.volume
    importer_spec = ImporterSpec(
        hugging_face=source.hugging_face,
        s3=source.s3,
        oci=source.oci,
        folder=pods.on_volume(volume.path) if volume else None,
        task=model.spec.task,
    )
    return _importer(model, importer_spec, pods.claim_mount(volume.claim_name) if volume else None, settings)


def downloader(model: ModelImport, facts: ModelFacts, destination: Mount, settings: Settings) -> Container:
    hub = model.spec.source.hugging_face
    importer_spec = ImporterSpec(
        hugging_face=hub.model_copy(update={"revision": facts.revision or "main"}) if hub else None,
        s3=model.spec.source.s3,
        oci=model.spec.source.oci,
        revision=None if hub else facts.revision,
        task=facts.task,
        destination=destination.path,
        progress_port=PORT,
    )
    return replace(_importer(model, importer_spec, destination, settings), more=PORTS)


def copier(claim: str, folder: str, destination: Mount, served: Mount, settings: Settings) -> Container:
    spec = CopierSpec(id=digest(claim), folder=folder, served_file=SERVED_FILE, progress_port=PORT)
    name = COPIER_PREFIX + destination.name
    return Container(
        COPIER_MODULE, spec, _resources(settings), mounts=[destination, served], name=name, more=PORTS
    )
