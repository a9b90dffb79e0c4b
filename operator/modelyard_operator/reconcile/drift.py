"""Tells whether an object in the cluster is what was planned."""

from modelyard.resources.envelope import GROUP
from modelyard.resources.schema import Json
from modelyard_common.labels import MANAGER

# `kubectl rollout restart` and reloaders write here. Undoing that would restart the pods a second time.
RESTART_MARK = ("f:template", "f:metadata", "f:annotations")
ENVELOPE = {"apiVersion", "kind", "metadata"}


def _contains(actual: object, wanted: object) -> bool:
    """Whether `actual` includes `wanted`. The API server and webhooks add fields and drop empty ones."""
    if actual is None:
        return wanted in ("", [], {})
    if isinstance(wanted, dict):
        return isinstance(actual, dict) and all(
            _contains(actual.get(key), one) for key, one in wanted.items()
        )
    if isinstance(wanted, list):
        return isinstance(actual, list) and all(
            any(_contains(item, one) for item in actual) for one in wanted
        )
    return actual == wanted


def _our_owners(document: Json) -> set[str]:
    owners = document["metadata"].get("ownerReferences", [])
    return {owner["uid"] for owner in owners if owner["kind"] in ("ModelImport", "ModelDeployment", "Pod")}


def _our_annotations(document: Json) -> dict[str, str]:
    annotations = document["metadata"].get("annotations", {})
    return {name: value for name, value in annotations.items() if name.startswith(f"{GROUP}/")}


def has_drifted(actual: Json, wanted: Json) -> bool:
    return (
        _our_owners(actual) != _our_owners(wanted)
        or _our_annotations(actual) != _our_annotations(wanted)
        or not _contains(actual["metadata"].get("labels"), wanted["metadata"]["labels"])
        or not all(_contains(actual.get(part), wanted[part]) for part in wanted.keys() - ENVELOPE)
    )


def _is_hand_edit(entry: Json) -> bool:
    if entry["manager"] == MANAGER or entry.get("subresource"):
        return False
    fields = entry.get("fieldsV1", {}).get("f:spec", {})
    for key in RESTART_MARK:
        if fields.keys() - {key}:
            return True
        fields = fields.get(key, {})
    return False


def undo_additions(actual: Json, wanted: Json) -> list[Json] | None:
    """A JSON patch that drops what others added to the spec, which server-side apply would leave."""
    metadata = actual["metadata"]
    entries = metadata.get("managedFields", [])
    if not any(map(_is_hand_edit, entries)):
        return None
    # The API server ignores an empty managedFields list. A single empty entry clears it.
    remaining = [entry for entry in entries if not _is_hand_edit(entry)] or [{}]
    return [
        {"op": "replace", "path": "/metadata/resourceVersion", "value": metadata["resourceVersion"]},
        {"op": "replace", "path": "/metadata/managedFields", "value": remaining},
        {"op": "replace", "path": "/spec", "value": wanted["spec"]},
    ]
