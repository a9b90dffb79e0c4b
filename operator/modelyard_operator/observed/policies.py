"""A typed view of a NetworkPolicy, whether Modelyard's or a user's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from modelyard.resources.pod import NodeRequirement
from modelyard.resources.schema import Json
from modelyard_common.nodes import holds
from modelyard_operator.observed.identity import Identity
from modelyard_operator.observed.kinds import Kind


@dataclass(frozen=True)
class NetworkPolicy:
    id: Identity
    limits_ingress: bool
    match_labels: dict[str, str]
    match_expressions: tuple[NodeRequirement, ...]

    @classmethod
    def parse(cls, raw: Json) -> Self:
        selector = raw["spec"].get("podSelector", {})
        return cls(
            id=Identity.parse(Kind.POLICY, raw),
            limits_ingress="Ingress" in raw["spec"]["policyTypes"],
            match_labels=selector.get("matchLabels", {}),
            match_expressions=tuple(
                map(NodeRequirement.model_validate, selector.get("matchExpressions", []))
            ),
        )

    def isolates(self, pod_labels: Mapping[str, str]) -> bool:
        """Whether it makes a pod with these labels refuse every connection that no policy allows."""
        return (
            self.limits_ingress
            and self.match_labels.items() <= pod_labels.items()
            and all(holds(one, pod_labels) for one in self.match_expressions)
        )
