"""Builds a ModelImport and a ModelDeployment from a repo and the --set KEY=VALUE options."""

import copy
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches

import click
from pydantic import BaseModel, ValidationError
from pydantic.alias_generators import to_camel

from modelyard import ManifestError, ModelDeployment, ModelImport
from modelyard.cluster import recipes
from modelyard.cluster.redeploying import FieldPath
from modelyard.resources.model_deployment import ModelDeploymentSpec
from modelyard.resources.model_import import ModelImportSpec
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard.resources.sources import HuggingFaceSource, OciSource, S3Source

IMPORT, DEPLOYMENT = "ModelImport", "ModelDeployment"


def _under(path: tuple[str, ...], model: type[BaseModel]) -> dict[str, tuple[str, ...]]:
    return {str(one.alias): (*path, str(one.alias)) for one in model.model_fields.values()}


# Maps a key's first part to its field. If both specs have the field, the deployment's is meant.
PLACES = {
    **_under((IMPORT, "source", "oci"), OciSource),
    **_under((IMPORT, "source", "s3"), S3Source),
    **_under((IMPORT, "source", "huggingFace"), HuggingFaceSource),
    **_under((IMPORT,), ModelImportSpec),
    **_under((DEPLOYMENT,), ModelDeploymentSpec),
    **_under((DEPLOYMENT, "config"), Config),
}


@dataclass(frozen=True)
class _Setting:
    path: tuple[str, ...]
    text: str
    value: object


def _path(key: str, option: str) -> tuple[str, ...]:
    first, *rest = (
        one.replace("\\.", ".") for one in re.split(r"(?<!\\)\.", key.strip().removeprefix("spec."))
    )
    if (first := to_camel(first.replace("-", "_"))) not in PLACES:
        close = get_close_matches(first, PLACES, 1)
        advice = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(sorted(PLACES))}."
        raise click.BadParameter(f"{key} is no setting. {advice}", param_hint=option)
    return (*PLACES[first], *rest)


def _parse(setting: str) -> _Setting:
    key, equals, text = setting.partition("=")
    if not equals:
        raise click.BadParameter(f"{setting!r} is not KEY=VALUE", param_hint="--set")
    value: object = text
    with suppress(ValueError, RecursionError):
        value = json.loads(text.lower() if text.lower() in ("true", "false") else text)
    return _Setting(_path(key, "--set"), text, value)


def fields_to_unset(keys: Sequence[str], settings: Sequence[str]) -> list[FieldPath]:
    """The deployment's fields that --unset names, and those that --set gives the value null."""
    parsed, paths = [_parse(one) for one in settings], {key: _path(key, "--unset") for key in keys}
    for key, path in paths.items():
        if path[0] == IMPORT:
            raise click.BadParameter(
                f"{key} is the import's, which keeps nothing. Leave it out.", param_hint="--unset"
            )
        if any(one.path[: len(path)] == path[: len(one.path)] for one in parsed):
            raise click.BadParameter(f"{key} is also given to --set.", param_hint="--unset")
    nulls = [one.path for one in parsed if one.value is None and one.path[0] == DEPLOYMENT]
    return [path[1:] for path in (*paths.values(), *nulls)]


def _build(
    source: Json, settings: Sequence[_Setting], name: str | None
) -> tuple[ModelImport, ModelDeployment]:
    specs: Json = {IMPORT: {"source": copy.deepcopy(source)}, DEPLOYMENT: {}}
    for setting in settings:
        place = specs
        for part in setting.path[:-1]:
            if not isinstance(place.get(part), dict):
                place[part] = {}
            place = place[part]
        place[setting.path[-1]] = copy.deepcopy(setting.value)
    model = recipes.import_of(**specs[IMPORT])
    return model, recipes.deployment_of(model, name=name, **specs[DEPLOYMENT])


def resources_for(
    source: Json, settings: Sequence[str], name: str | None = None
) -> tuple[ModelImport, ModelDeployment]:
    """Builds both resources. A value is read as JSON if it parses and its field takes that, else as text."""
    parsed = [_parse(one) for one in settings]
    while True:
        try:
            return _build(source, parsed, name)
        except ManifestError as error:
            problems = error.__cause__.errors() if isinstance(error.__cause__, ValidationError) else []
            wanting_text = {one["loc"][1:] for one in problems if one["type"] == "string_type"}
            # For a union, pydantic appends the member's name to the error's location.
            wanting_text |= {place[:-1] for place in wanting_text if "str" in str(place[-1])}
            again = [replace(one, value=one.text) if one.path[1:] in wanting_text else one for one in parsed]
            if again == parsed:
                raise click.UsageError(str(error)) from None
            parsed = again
