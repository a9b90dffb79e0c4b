"""What a ModelDeployment may add to its pods. Nothing here can raise their privileges."""

from typing import Annotated, Literal

from pydantic import Field

from modelyard.resources.schema import Name, Opaque, Rule, Schema, matching

Text = Annotated[str, Field(max_length=317)]


class NodeRequirement(Schema):
    key: Text
    """A node's label or field."""
    operator: Literal["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]
    """How it is compared."""
    values: list[Text] | None = None
    """What it is compared with."""


class NodeTerm(Schema):
    match_expressions: list[NodeRequirement] | None = None
    """On labels. All must hold."""
    match_fields: list[NodeRequirement] | None = None
    """On `metadata.name`."""


class RequiredNodes(Schema):
    node_selector_terms: list[NodeTerm] = Field(min_length=1, max_length=32)
    """One must hold."""


class PreferredNodes(Schema):
    weight: int = Field(ge=1, le=100, strict=True)
    """How much it counts."""
    preference: NodeTerm
    """The nodes that it counts for."""


class NodeAffinity(Schema):
    required: RequiredNodes | None = Field(
        default=None, alias="requiredDuringSchedulingIgnoredDuringExecution"
    )
    """The nodes that may be used."""
    preferred: list[PreferredNodes] | None = Field(
        default=None, alias="preferredDuringSchedulingIgnoredDuringExecution"
    )
    """Those that are tried first."""


class PodAffinity(Schema):
    required: list[Opaque] | None = Field(
        default=None, alias="requiredDuringSchedulingIgnoredDuringExecution"
    )
    """Terms, as in a pod."""
    preferred: list[Opaque] | None = Field(
        default=None, alias="preferredDuringSchedulingIgnoredDuringExecution"
    )
    """Weighted terms, as in a pod."""


class Affinity(Schema):
    node_affinity: NodeAffinity | None = None
    """By a node's labels."""
    pod_affinity: PodAffinity | None = None
    """Near other pods."""
    pod_anti_affinity: PodAffinity | None = None
    """Away from other pods."""


class Toleration(Schema):
    key: Text | None = None
    """The taint's key. Any when left out."""
    operator: Literal["Exists", "Equal"] | None = None
    """`Equal` when left out."""
    value: Text | None = None
    """The taint's value."""
    effect: Literal["", "NoSchedule", "PreferNoSchedule", "NoExecute"] | None = None
    """The taint's effect. Any when left out."""
    toleration_seconds: int | None = None
    """How long a pod stays under `NoExecute`."""


OUR_VARIABLES = Rule(
    "!self.startsWith('MODELYARD_')",
    lambda name: not name.startswith("MODELYARD_"),
    "names that begin with MODELYARD_ are the operator's",
)


class Variable(Schema):
    name: Annotated[str, Field(min_length=1, max_length=253), OUR_VARIABLES]
    """Any that does not begin with `MODELYARD_`."""
    value: str = Field(default="", max_length=8192)
    """Plain text: `$(NAME)` is not expanded."""


class PullSecret(Schema):
    name: Name
    """A Secret in this namespace."""


OUR_LABELS = Rule(
    "self.all(key, !key.startsWith('modelyard.dev/') && key != 'app.kubernetes.io/managed-by')",
    lambda labels: (
        not any(key.startswith("modelyard.dev/") or key == "app.kubernetes.io/managed-by" for key in labels)
    ),
    "the labels modelyard.dev/* and app.kubernetes.io/managed-by are the operator's",
)
# Refuses the annotations that give a container another AppArmor or seccomp profile.
PROFILE_ANNOTATIONS = Rule(
    "self.all(key, !key.contains('.security.alpha.kubernetes.io/')"
    " && !key.contains('.security.beta.kubernetes.io/'))",
    lambda annotations: (
        not any(
            f".security.{stage}.kubernetes.io/" in key for key in annotations for stage in ("alpha", "beta")
        )
    ),
    "annotations cannot change a pod's security profile",
)
LabelValue = Annotated[
    str,
    Field(max_length=63),
    matching("([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?", "must be letters, digits, '-', '_' and '.'"),
]
Labels = Annotated[dict[str, LabelValue], Field(max_length=64)]


class PodSettings(Schema):
    node_selector: Labels | None = None
    """Labels that a node must have."""
    tolerations: list[Toleration] | None = Field(default=None, max_length=64)
    """As in a pod. A GPU pod also tolerates the GPU's own taint."""
    affinity: Affinity | None = None
    """As in a pod. Modelyard's rules for the GPU and the volume are added to it."""
    priority_class_name: Name | None = None
    """As in a pod."""
    runtime_class_name: Name | None = None
    """As in a pod."""
    env: list[Variable] | None = Field(default=None, max_length=64)
    """Variables for the server, each with `name` and `value`. See the chart's `serving.allowedEnv`."""
    labels: Annotated[Labels, OUR_LABELS] | None = None
    """Added to each pod."""
    annotations: Annotated[dict[str, str], Field(max_length=64), PROFILE_ANNOTATIONS] | None = None
    """Added to each pod."""
    image_pull_secrets: list[PullSecret] | None = Field(default=None, max_length=16)
    """Added to the chart's."""

    @property
    def required_nodes(self) -> list[NodeTerm]:
        """The required node selector terms, of which one must match. Without any, one term matches all."""
        nodes = self.affinity.node_affinity if self.affinity else None
        return nodes.required.node_selector_terms if nodes and nodes.required else [NodeTerm()]
