"""A typed view of a ResourceSlice: which driver has devices on which node."""

from dataclasses import dataclass
from typing import Self

from modelyard.resources.schema import Json


@dataclass(frozen=True)
class DeviceSlice:
    node: str
    driver: str

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        spec = raw["spec"]
        return cls(spec["nodeName"], spec["driver"]) if spec.get("nodeName") and spec.get("devices") else None
