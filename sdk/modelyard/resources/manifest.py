"""Reads Modelyard resources from the YAML or JSON that kubectl would take."""

import base64
import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from pydantic import ValidationError

from modelyard.errors import ManifestError
from modelyard.resources.documents import LARGEST_FILE, read_objects
from modelyard.resources.envelope import GROUP
from modelyard.resources.model_caller import ModelCaller
from modelyard.resources.model_deployment import ModelDeployment
from modelyard.resources.model_import import ModelImport
from modelyard.resources.model_route import ModelRoute
from modelyard.resources.schema import Json
from modelyard.resources.sources import SecretRef
from modelyard.validation import describe_problems

AnyKind = ModelImport | ModelDeployment | ModelRoute | ModelCaller
KINDS: dict[str, type[AnyKind]] = {
    "ModelImport": ModelImport,
    "ModelDeployment": ModelDeployment,
    "ModelRoute": ModelRoute,
    "ModelCaller": ModelCaller,
}


def _parse(document: Json) -> AnyKind:
    kind = document["kind"]
    if kind not in KINDS:
        raise ManifestError(f"{GROUP} has no kind {kind!r}; write {' or '.join(KINDS)}")
    try:
        return KINDS[kind].model_validate({**document, "status": None}, by_name=False)
    except ValidationError as error:
        metadata = document.get("metadata")
        name = metadata.get("name") if isinstance(metadata, dict) else None
        raise ManifestError(f"{kind} {name or '(no name)'}: {describe_problems(error.errors())}") from None


def _from_base64(text: str) -> bytes:
    return base64.b64decode("".join(text.split()), validate=True)


def _entries(secret: Json, field: str, encoding: str, decode: Callable[[str], bytes]) -> dict[str, bytes]:
    """Decodes a Secret's `data` or `stringData`. Error messages never quote a value."""
    where, written = f"Secret {secret['metadata']['name']}: {field}", secret.get(field)
    if not isinstance(written, dict | None):
        raise ManifestError(f"{where}: must be a map")
    entries = {}
    for key, value in (written or {}).items():
        if value is None:
            continue
        if not isinstance(value, str):
            raise ManifestError(f"{where}.{key}: must be a string. Put it in quotes")
        try:
            entries[str(key)] = decode(value)
        except ValueError:
            raise ManifestError(f"{where}.{key}: is not valid {encoding}") from None
    return entries


def secret_entries(content: bytes | str, name: str) -> dict[str, bytes]:
    """The data of a Secret in `content`. Values that the API server would refuse are refused."""
    for secret in (one for one in read_objects(content) if one["kind"] == "Secret"):
        if isinstance(metadata := secret.get("metadata"), dict) and metadata.get("name") == name:
            return _entries(secret, "data", "base64", _from_base64) | _entries(
                secret, "stringData", "UTF-8", str.encode
            )
    raise ManifestError(f"no Secret in this file is called {name}")


def read_secret(content: bytes | str, reference: SecretRef) -> bytes:
    entries = secret_entries(content, reference.name)
    if reference.key not in entries:
        raise ManifestError(
            f"Secret {reference.name} has no {reference.key} in stringData, or as base64 in data"
        )
    return entries[reference.key]


def load_manifest(content: bytes | str | PathLike[str]) -> list[AnyKind]:
    """The Modelyard resources in a file's content, or at a Path. Other Kubernetes objects are skipped."""
    if isinstance(content, PathLike):
        try:
            with Path(content).open("rb") as file:
                return load_manifest(file.read(LARGEST_FILE + 1))
        except (OSError, ManifestError) as error:
            raise ManifestError(f"{content}: {getattr(error, 'strerror', error)}") from None
    if isinstance(content, str) and re.fullmatch(r"[^\n{]+\.(ya?ml|json)", content):
        return load_manifest(Path(content))
    return [
        _parse(document)
        for document in read_objects(content)
        if document["kind"] in KINDS or str(document.get("apiVersion")).startswith(f"{GROUP}/")
    ]
