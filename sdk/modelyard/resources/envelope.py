"""What all resources have around their spec: identity, conditions and CRD settings."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, Final, Literal

from pydantic import ConfigDict, Field

from modelyard.resources.reasons import Phase
from modelyard.resources.schema import Json, Name, Rule, Schema

GROUP: Final = "modelyard.dev"
VERSION: Final = "v1alpha1"
API_VERSION: Final = "modelyard.dev/v1alpha1"


class Metadata(Schema):
    model_config = ConfigDict(extra="ignore")

    name: Name
    namespace: str | None = None
    labels: dict[str, str] | None = None
    annotations: dict[str, str] | None = None
    uid: str | None = None
    generation: int | None = None
    resource_version: str | None = None
    finalizers: list[str] | None = None
    creation_timestamp: datetime | None = None
    deletion_timestamp: datetime | None = None


class Condition(Schema):
    type: str
    """What the condition is about."""
    status: Literal["True", "False", "Unknown"]
    """Whether it holds."""
    reason: str
    """A stable word for the cause."""
    message: str
    """The cause and the fix."""
    observed_generation: int | None = None
    """The generation of the spec that was judged."""
    last_transition_time: datetime
    """When `status` last changed."""


class Status(Schema):
    observed_generation: int | None = None
    """The generation of the spec that this status describes."""
    phase: Phase | None = None
    """The Ready condition in one word."""
    conditions: list[Condition] = Field(
        default_factory=list,
        json_schema_extra={"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"]},
    )
    """`Ready`: the current spec is in effect. `Stalled`, there only in the phase `Failed`: it needs a change.
    On a ModelDeployment also `Available`: the URL answers; and with a key `KeyRequired`: no pod behind the
    URL answers without one."""
    last_retry_time: datetime | None = None
    """When the operator last tried a spec again, after the API server had failed a write."""

    def condition(self, type_: str) -> Condition | None:
        return next((condition for condition in self.conditions if condition.type == type_), None)


@dataclass(frozen=True)
class Column:
    """A column of `kubectl get`. Priority 1 shows only with `-o wide`."""

    name: str
    path: str
    type: str = "string"
    priority: int = 0


PHASE = Column("Phase", ".status.phase")
AGE = Column("Age", ".metadata.creationTimestamp", "date")
MESSAGE = Column("Message", '.status.conditions[?(@.type=="Ready")].message')


class Resource(Schema):
    plural: ClassVar[str]
    columns: ClassVar[tuple[Column, ...]]
    scalable: ClassVar[bool] = False
    # Validation rules for the whole resource, which read more than the spec.
    rules: ClassVar[tuple[Rule, ...]] = ()

    api_version: Literal["modelyard.dev/v1alpha1"] = API_VERSION
    kind: str
    metadata: Metadata

    def to_manifest(self, namespace: str | None = None) -> Json:
        """What a user would write: no status, no defaults, and nothing that the API server adds."""
        metadata = self.metadata.model_dump(include={"name", "labels", "annotations"}, exclude_none=True)
        return {
            "apiVersion": self.api_version,
            "kind": self.kind,
            "metadata": metadata | ({"namespace": namespace} if namespace else {}),
            **self.model_dump(mode="json", include={"spec"}, exclude_unset=True, exclude_none=True),
        }
