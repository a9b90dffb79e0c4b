"""Builds a resource from a few arguments. The same arguments give the same name."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from modelyard import ManifestError, ModelDeployment, ModelImport, ModelRoute
from modelyard.resources.envelope import Resource
from modelyard.resources.repos import parse_repo
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard.resources.sources import SOURCE_KEYS
from modelyard.validation import describe_problems

# With the hash appended, the name is still valid for a Service, and leaves room for a pod's suffixes.
LONGEST_STEM = 32
# Left out of the name's hash, so that a change of scale, rate limits or access keeps the same deployment.
NOT_NAMING_A_DEPLOYMENT = {
    *("replicas", "autoscaling", "limits", "price", "config"),
    *("allowed_namespaces", "public", "require_caller"),
}

Kind = TypeVar("Kind", bound=Resource)


def validated(kind: type[Kind], name: str | None, spec: Mapping[str, Any]) -> Kind:
    try:
        return kind.model_validate({"metadata": {"name": name or "unnamed"}, "spec": spec})
    except ValidationError as error:
        raise ManifestError(f"{kind.__name__}: {describe_problems(error.errors())}") from error


def _named(resource: Kind, title: str, content: object) -> Kind:
    stem = re.sub("[^a-z0-9]+", "-", title.lower()).strip("-")
    stem = (stem if stem[:1].isalpha() else f"m-{stem}")[:LONGEST_STEM].rstrip("-")
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:6]
    return resource.model_copy(
        update={"metadata": resource.metadata.model_copy(update={"name": f"{stem}-{digest}"})}
    )


def _without_empty(value: object) -> object:
    if not isinstance(value, dict):
        return value
    return {key: kept for key, one in value.items() if (kept := _without_empty(one)) not in ({}, [])}


def source_of(address: str) -> Json:
    """Builds `spec.source` from a repo's id, URL or hf:// name, an s3:// folder, or an oci:// image."""
    if (address := address.strip()).startswith("s3://"):
        return {"s3": {"uri": address}}
    if address.startswith("oci://"):
        return {"oci": {"image": address.removeprefix("oci://")}}
    if parse_repo(address) is None:
        raise ManifestError(
            f"{address[:200]!r} is no repo. Give its id, such as HuggingFaceTB/SmolLM2-135M-Instruct, "
            "its URL on the hub, its hf:// name, an s3:// folder, or an oci:// image."
        )
    return {"huggingFace": {"repo": address}}


def import_of(source: str | Mapping[str, Any], name: str | None = None, **spec: Any) -> ModelImport:
    model = validated(
        ModelImport, name, {"source": source_of(source) if isinstance(source, str) else source, **spec}
    )
    if name:
        return model
    own = model.spec.source
    title = own.address or (own.hosted and own.hosted.model) or (own.volume and own.volume.path.strip("./"))
    content = model.spec.model_dump(mode="json", exclude=SOURCE_KEYS, exclude_defaults=True)
    return _named(model, str(title or "model").rstrip("/").rpartition("/")[2], _without_empty(content))


def deployment_of(
    model: ModelImport, config: Mapping[str, Any] | Config | None = None, name: str | None = None, **spec: Any
) -> ModelDeployment:
    deployment = validated(
        ModelDeployment, name, {"modelRef": model.metadata.name, "config": config or None, **spec}
    )
    if name:
        return deployment
    # Hashes the effective config, so that spelling out a default does not change the name.
    in_effect = (model.spec.config or Config()).overridden_by(deployment.spec.config)
    content = deployment.spec.model_dump(mode="json", exclude=NOT_NAMING_A_DEPLOYMENT, exclude_defaults=True)
    content["config"] = in_effect.model_dump(mode="json", exclude_defaults=True)
    return _named(deployment, re.sub("-[0-9a-f]{6}$", "", model.metadata.name), _without_empty(content))


def route_of(
    name: str, targets: str | Mapping[str, int], fallbacks: Sequence[str] = (), aliases: Sequence[str] = ()
) -> ModelRoute:
    weights = {targets: 1} if isinstance(targets, str) else targets
    parts = {text: text.rpartition("/") for text in weights}
    listed = [
        {"name": own, "namespace": namespace or None, "weight": weights[text]}
        for text, (namespace, _, own) in parts.items()
    ]
    spec = {"targets": listed, "fallbacks": fallbacks or None, "aliases": aliases or None}
    return validated(ModelRoute, name, spec)
