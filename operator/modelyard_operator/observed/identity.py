"""The metadata that every object has, and helpers to read annotations."""

from dataclasses import dataclass
from typing import Self, TypeVar

from pydantic import ValidationError

from modelyard.resources.schema import Json, Schema
from modelyard_operator.observed.kinds import Kind

Note = TypeVar("Note", bound=Schema)


def annotation(raw: Json, name: str) -> str:
    return str(raw["metadata"].get("annotations", {}).get(name, ""))


def parsed(kind: type[Note], text: str) -> Note | None:
    """Parses untrusted JSON, such as an annotation or a pod's report. Returns None if it is invalid."""
    try:
        return kind.model_validate_json(text, extra="ignore") if text else None
    except ValidationError:
        return None


@dataclass(frozen=True)
class Identity:
    kind: Kind
    name: str
    uid: str
    labels: dict[str, str]
    owners: frozenset[str]
    terminating: bool

    @classmethod
    def parse(cls, kind: Kind, raw: Json) -> Self:
        metadata = raw["metadata"]
        return cls(
            kind=kind,
            name=metadata["name"],
            uid=metadata["uid"],
            labels=metadata.get("labels", {}),
            owners=frozenset(owner["uid"] for owner in metadata.get("ownerReferences", [])),
            terminating="deletionTimestamp" in metadata,
        )
