"""Carries out an ImportOrder."""

from functools import partial
from pathlib import Path

from modelyard.launch import ImportOrder
from modelyard.resources.model_import import ModelFacts
from modelyard_serving.importer import credentials
from modelyard_serving.importer.confinement import check_confined
from modelyard_serving.importer.download import download
from modelyard_serving.importer.folder import Folder
from modelyard_serving.importer.hub import HubRepo
from modelyard_serving.importer.inspection import inspect
from modelyard_serving.importer.progress import Meter
from modelyard_serving.importer.record import Record
from modelyard_serving.importer.remote import Remote
from modelyard_serving.importer.s3 import Bucket, source_changed
from modelyard_serving.importer.transfer import RemoteFile


def _open(order: ImportOrder) -> tuple[str, Remote]:
    secret = Path(order.secret_folder or "")
    if hub := order.hugging_face:
        token = credentials.token(secret, hub.token_secret_ref) if hub.token_secret_ref else None
        return hub.repo, HubRepo(hub, token)
    assert order.s3, "an order has a source"
    reference = order.s3.credentials_secret_ref
    return order.s3.uri, Bucket(order.s3, credentials.access_key(secret, reference) if reference else None)


def _survey(order: ImportOrder, pinned: str | None = None) -> tuple[Record, list[RemoteFile]]:
    if pinned:
        hub = order.hugging_face and order.hugging_face.model_copy(update={"revision": pinned})
        order = order.model_copy(update={"hugging_face": hub, "revision": pinned})
    address, remote = _open(order)
    facts, names = inspect(remote, order.task, order.app)
    revision = remote.revision_of(names)
    if order.s3 and order.revision not in (None, revision):
        raise source_changed(order.s3)
    record = Record(repo=address, facts=facts.model_copy(update={"revision": revision}))
    return record, [remote.file(name) for name in dict.fromkeys(names)]


def carry_out(order: ImportOrder, meter: Meter) -> ModelFacts:
    if order.folder:
        check_confined(Path(order.folder))
        return inspect(Folder(Path(order.folder)), order.task, order.app)[0]
    if order.destination:
        return download(partial(_survey, order), Path(order.destination), meter)
    return _survey(order)[0].facts
