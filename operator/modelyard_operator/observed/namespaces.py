"""A typed view of a namespace."""

from dataclasses import dataclass
from typing import Self

from modelyard.resources.schema import Json

GATEWAY_SWITCH = "modelyard.dev/gateway"


@dataclass(frozen=True)
class Namespace:
    on_gateway: bool
    terminating: bool

    @classmethod
    def parse(cls, raw: Json) -> Self:
        metadata = raw["metadata"]
        return cls(
            metadata.get("labels", {}).get(GATEWAY_SWITCH) != "disabled", "deletionTimestamp" in metadata
        )
