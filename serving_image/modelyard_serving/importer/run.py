"""Runs an import: inspects the source, and downloads it if the spec has a destination."""

from functools import partial
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.reasons import Reason
from modelyard_common.engines import engine_problem
from modelyard_common.launch import ImporterSpec
from modelyard_serving.importer.download import download
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.importer.progress import ProgressMeter
from modelyard_serving.importer.sources import credentials
from modelyard_serving.importer.sources.hub import HubRepo
from modelyard_serving.importer.sources.oci import OciImage
from modelyard_serving.importer.sources.remote import Remote
from modelyard_serving.importer.sources.s3 import Bucket, source_changed
from modelyard_serving.importer.sources.transfer import RemoteFile
from modelyard_serving.store.confinement import check_confined
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.record import Record


def _open(spec: ImporterSpec) -> tuple[str, Remote]:
    secret = Path(spec.secret_folder or "")
    if hub := spec.hugging_face:
        token = credentials.token(secret, hub.token_secret_ref) if hub.token_secret_ref else None
        return hub.repo, HubRepo(hub, token)
    if oci := spec.oci:
        login = credentials.registry_login(secret, oci) if oci.pull_secret_ref else None
        return oci.image, OciImage(oci, login, spec.revision)
    assert spec.s3, "a spec has a source"
    reference = spec.s3.credentials_secret_ref
    return spec.s3.uri, Bucket(spec.s3, credentials.access_key(secret, reference) if reference else None)


def _list_source(spec: ImporterSpec, pinned: str | None = None) -> tuple[Record, list[RemoteFile]]:
    if pinned:
        hub = spec.hugging_face and spec.hugging_face.model_copy(update={"revision": pinned})
        spec = spec.model_copy(update={"hugging_face": hub, "revision": pinned})
    address, remote = _open(spec)
    facts, names = inspect(remote, spec.task, spec.app)
    if spec.engine and not spec.app and (problem := engine_problem(facts.quantization, spec.engine)):
        raise ModelError(Reason.UNSUPPORTED_MODEL, problem)
    revision = remote.revision_of(names)
    if spec.s3 and spec.revision not in (None, revision):
        raise source_changed(spec.s3)
    record = Record(repo=address, facts=facts.model_copy(update={"revision": revision}))
    return record, [remote.file(name) for name in dict.fromkeys(names)]


def run_import(spec: ImporterSpec, meter: ProgressMeter) -> ModelFacts:
    if spec.folder:
        check_confined(Path(spec.folder))
        return inspect(Folder(Path(spec.folder)), spec.task, spec.app)[0]
    if spec.destination:
        return download(partial(_list_source, spec), Path(spec.destination), meter)
    return _list_source(spec)[0].facts
