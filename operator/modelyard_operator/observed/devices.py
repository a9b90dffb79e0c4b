"""A typed view of a ResourceSlice: which driver has devices on which node."""

from dataclasses import dataclass
from typing import Self

from modelyard.resources.schema import Json


@dataclass(frozen=True)
class DeviceSlice:
    node: str
    driver: str
    devices: int

    @classmethod
    def parse(cls, raw: Json) -> Self | None:
        spec = raw["spec"]
        if not (spec.get("nodeName") and spec.get("devices")):
            return None
        return cls(spec["nodeName"], spec["driver"], len(spec["devices"]))
