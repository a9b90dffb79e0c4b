"""Reads Modelyard resources from the YAML or JSON that kubectl would take."""

import base64
from collections.abc import Iterator
from contextlib import suppress

import yaml
from pydantic import ValidationError

from modelyard.errors import ManifestError
from modelyard.resources.envelope import GROUP
from modelyard.resources.model_deployment import ModelDeployment
from modelyard.resources.model_import import ModelImport
from modelyard.resources.schema import Json
from modelyard.resources.sources import SecretRef
from modelyard.validation import describe_problems

KINDS: dict[str, type[ModelImport | ModelDeployment]] = {
    "ModelImport": ModelImport,
    "ModelDeployment": ModelDeployment,
}


class _Loader(yaml.SafeLoader):
    """Reads as kubectl does: a date stays text, and a key that appears twice is refused."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[object, object]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"{key.value!r} is set twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return dict(super().construct_mapping(node, deep).items())


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def _objects(documents: list[object]) -> Iterator[Json]:
    for document in documents:
        if document is None:
            continue
        if not isinstance(document, dict) or not isinstance(document.get("kind"), str):
            raise ManifestError("every document must be a Kubernetes object, with apiVersion and kind")
        if document["kind"].endswith("List") and isinstance(document.get("items"), list):
            yield from _objects(document["items"])
        else:
            yield document


def _parse(document: Json) -> ModelImport | ModelDeployment:
    kind = document["kind"]
    if kind not in KINDS:
        raise ManifestError(f"{GROUP} has no kind {kind!r}; write {' or '.join(KINDS)}")
    try:
        return KINDS[kind].model_validate({**document, "status": None}, by_name=False)
    except ValidationError as error:
        metadata = document.get("metadata")
        name = metadata.get("name") if isinstance(metadata, dict) else None
        raise ManifestError(f"{kind} {name or '(no name)'}: {describe_problems(error.errors())}") from None


def _documents(content: bytes | str) -> list[Json]:
    try:
        return list(_objects(list(yaml.load_all(content, _Loader))))
    except yaml.MarkedYAMLError as error:
        # Not the line itself, which may be a Secret's.
        where = f" in line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ManifestError(f"not valid YAML{where}: {error.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ManifestError(f"not valid YAML: {error}") from None


def secret_entries(content: bytes | str, name: str) -> dict[str, bytes]:
    """The data of a Secret in `content`, less what is not base64."""
    for secret in (one for one in _documents(content) if one["kind"] == "Secret"):
        metadata, plain, coded = (
            part if isinstance(part := secret.get(field), dict) else {}
            for field in ("metadata", "stringData", "data")
        )
        if metadata.get("name") != name:
            continue
        entries = {}
        for key, value in coded.items():
            with suppress(AttributeError, ValueError):
                entries[str(key)] = base64.b64decode("".join(value.split()), validate=True)
        return entries | {str(key): str(value).encode() for key, value in plain.items() if value is not None}
    raise ManifestError(f"no Secret in this file is called {name}")


def read_secret(content: bytes | str, reference: SecretRef) -> bytes:
    entries = secret_entries(content, reference.name)
    if reference.key not in entries:
        raise ManifestError(
            f"Secret {reference.name} has no {reference.key} in stringData, or as base64 in data"
        )
    return entries[reference.key]


def load_manifest(content: bytes | str) -> list[ModelImport | ModelDeployment]:
    """Returns the Modelyard resources in `content`, and passes over other Kubernetes objects."""
    return [
        _parse(document)
        for document in _documents(content)
        if document["kind"] in KINDS or str(document.get("apiVersion")).startswith(f"{GROUP}/")
    ]
