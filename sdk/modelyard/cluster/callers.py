"""A ModelCaller's keys and its bill."""

import hashlib
import secrets
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from http import HTTPStatus

from modelyard import ModelCaller, ModelyardError
from modelyard.cluster.api import FIELD_MANAGER, Api
from modelyard.cluster.recipes import validated
from modelyard.errors import ClusterError, ResourceNotFoundError
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.model_caller import KEY_PREFIX
from modelyard.resources.schema import Json

KEY_BYTES, MOST_TRIES = 32, 10


def _write_keys(api: Api, name: str, change: Callable[[list[Json]], list[Json]]) -> None:
    stored = api.find(ModelCaller, name)
    keys = change([one.to_json() for one in (stored and stored.spec.keys) or ()])
    wanted = validated(ModelCaller, name, {"keys": keys})
    if stored:
        patch = {
            "metadata": {"resourceVersion": stored.metadata.resource_version},
            "spec": {"keys": keys or None},
        }
        api.patch(api.path_to(stored), patch, FIELD_MANAGER)
    else:
        path = api.path(API_VERSION, ModelCaller.plural)
        api.request("POST", path, params={"fieldManager": FIELD_MANAGER}, json=wanted.to_manifest())


def _change_keys(api: Api, name: str, change: Callable[[list[Json]], list[Json]]) -> None:
    """Reads the caller again after a conflict, so that two changes at once lose neither."""
    for tries in range(1, MOST_TRIES + 1):
        try:
            return _write_keys(api, name, change)
        except ClusterError as error:
            if error.status != HTTPStatus.CONFLICT or tries == MOST_TRIES:
                raise
    return None


def create_key(api: Api, caller: str, name: str, expires: datetime | timedelta | None) -> str:
    key = KEY_PREFIX + secrets.token_urlsafe(KEY_BYTES)
    entry = {"name": name, "sha256": hashlib.sha256(key.encode()).hexdigest()}
    if expires is not None:
        at = datetime.now(UTC) + expires if isinstance(expires, timedelta) else expires.astimezone(UTC)
        if at <= datetime.now(UTC):
            raise ModelyardError(f"The key would have expired already, at {at:%FT%TZ}.")
        entry["expires"] = f"{at:%FT%TZ}"

    def added(keys: list[Json]) -> list[Json]:
        if any(one["name"] == name for one in keys):
            raise ModelyardError(
                f"{caller} has a key called {name}. Choose another name, or revoke that one."
            )
        return [*keys, entry]

    _change_keys(api, caller, added)
    return key


def revoke_key(api: Api, caller: str, name: str) -> None:
    def removed(keys: list[Json]) -> list[Json]:
        if name not in (names := [one["name"] for one in keys]):
            known = f"There are: {', '.join(names)}." if names else "It has none."
            raise ResourceNotFoundError(f"{caller} has no key called {name}. {known}", HTTPStatus.NOT_FOUND)
        return [one for one in keys if one["name"] != name]

    _change_keys(api, caller, removed)


def bill(callers: list[ModelCaller], month: str) -> list[Json]:
    """A row for each caller, key and model that was used in the month."""
    return [
        {
            "namespace": caller.metadata.namespace,
            "caller": caller.metadata.name,
            **row.model_dump(by_alias=False),
        }
        for caller in callers
        for usage in (caller.status and caller.status.months) or ()
        if usage.name == month
        for row in usage.rows
    ]
