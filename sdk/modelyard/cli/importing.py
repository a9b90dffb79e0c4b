"""Starts the importer on this machine, as its pod would."""

import hashlib
import importlib.util
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from modelyard import ModelImport, ModelyardError
from modelyard.cluster.recipes import source_of
from modelyard.errors import ModelError
from modelyard.resources.manifest import secret_entries
from modelyard.resources.model_import import ModelFacts, hosted_facts
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.tasks import needs_other_files
from modelyard_common import launch

# Keeps Python from importing a model's own files when its folder is the working directory.
SAFE_PATH = {"PYTHONSAFEPATH": "1"}
SERVING_PACKAGES = ("torch", "transformers", "fastapi", "botocore", "llguidance", "uvicorn")


def can_serve() -> bool:
    return all(map(importlib.util.find_spec, SERVING_PACKAGES))


def need_serving_extra() -> None:
    if not can_serve():
        raise ModelyardError("This needs the extra `serving`. In a clone, run: pip install '.[serving]'")


def _destination(model: ModelImport) -> Path:
    spec, hub, s3 = model.spec, model.spec.source.hugging_face, model.spec.source.s3
    wanted = f" {spec.task} {spec.app}" if needs_other_files(spec.task, spec.app) else ""
    if hub:
        patterns = [hub.allow_patterns, hub.ignore_patterns]
        title, version = hub.repo.replace("/", "--"), f"{hub.revision}{patterns if any(patterns) else ''}"
    elif oci := spec.source.oci:
        title, version = "oci", oci.image
    else:
        assert s3, "a source has exactly one member"
        title, version = "s3", f"{s3.endpoint} {s3.uri}"
    return (
        launch.cache_folder()
        / f"{title[:200]}-{hashlib.sha256((version + wanted).encode()).hexdigest()[:10]}"
    )


def _run_importer(model: ModelImport, secret: Mapping[str, bytes], **fields: str | None) -> ModelFacts:
    spec = model.spec
    with TemporaryDirectory() as scratch, TemporaryDirectory() as secret_folder:
        for key, value in secret.items():
            Path(secret_folder, key).write_bytes(value)
        source = {
            "hugging_face": spec.source.hugging_face,
            "s3": spec.source.s3,
            "oci": spec.source.oci,
            **fields,
        }
        importer_spec = launch.ImporterSpec.model_validate(
            source | {"task": spec.task, "app": spec.app, "secret_folder": secret_folder}
        )
        path = Path(scratch, "report.json")
        variables = {launch.SPEC_VARIABLE: importer_spec.model_dump_json(), launch.REPORT_VARIABLE: str(path)}
        command = [sys.executable, "-m", launch.IMPORTER_MODULE, "--no-failure-log"]
        code = subprocess.call(command, env=os.environ | SAFE_PATH | variables)
        report = launch.Report.model_validate_json(path.read_bytes()) if path.exists() else launch.Report()
    if report.failure and report.failure.reason == Reason.DISK_FULL:
        message = f"{launch.cache_folder()} has no room for the model. Free some, or set XDG_CACHE_HOME."
        raise ModelError(Reason.DISK_FULL, message)
    if report.failure:
        raise ModelError(report.failure.reason, report.failure.message)
    if report.facts is None:
        raise ModelyardError(f"The importer ended with code {code}.")
    return report.facts


def source_or_folder(repo: str) -> Json:
    is_folder = repo.startswith((".", "/", "~")) or Path(repo[:255]).is_dir()
    return {"volume": {"claimName": "local", "path": repo}} if is_folder else source_of(repo)


def inspect(model: ModelImport) -> ModelFacts:
    return fetch(model, Path(), b"")[0] if model.spec.source.volume else _run_importer(model, {})


def fetch(
    model: ModelImport, base: Path, manifest: bytes, engine: str | None = None
) -> tuple[ModelFacts, Path]:
    """Downloads the model if needed, and returns its facts and its folder.

    A volume's path is relative to `base`, and Secrets are read from `manifest`.
    """
    source = model.spec.source
    if source.hosted:
        return hosted_facts(source.hosted, model.spec.task), base
    if source.volume:
        try:
            folder = (base / Path(source.volume.path).expanduser()).resolve()
        except (RuntimeError, ValueError) as error:
            raise ModelyardError(f"{source.volume.path!r} is no folder: {error}") from None
        return _run_importer(model, {}, folder=str(folder)), folder
    entries = secret_entries(manifest, source.secret_ref.name) if source.secret_ref else {}
    secret = {key: entries[key] for key in entries if source.secret_ref and key in source.secret_ref.entries}
    destination = _destination(model)
    return _run_importer(
        model, secret, destination=str(destination), engine=engine
    ), destination / launch.MODEL_FOLDER
