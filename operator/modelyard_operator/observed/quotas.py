"""Parses ResourceQuotas, with their resource names, such as requests.memory. CPU is in millicores."""

import re
from dataclasses import dataclass
from typing import Self

from modelyard.quantities import parse_millicores, parse_size
from modelyard.resources.schema import Json

REFUSAL = re.compile(r"exceeded quota: ([^,]+), requested: (\S+), used: ")


def quota_amount(resource: str, quantity: str) -> int:
    return (parse_millicores if resource.endswith("cpu") else parse_size)(quantity)


@dataclass(frozen=True)
class QuotaRefusal:
    quota: str
    # What the pod needs of the resources that ran out.
    requested: dict[str, int]

    @classmethod
    def parse(cls, message: str) -> Self | None:
        if not (found := REFUSAL.search(message)):
            return None
        pairs = (one.partition("=") for one in found[2].split(","))
        try:
            return cls(found[1], {name: quota_amount(name, quantity) for name, _, quantity in pairs})
        except ValueError:
            return None


def quota_left(raw: Json) -> dict[str, int]:
    status = raw.get("status", {})
    return {
        name: quota_amount(name, hard) - quota_amount(name, status.get("used", {}).get(name, "0"))
        for name, hard in status.get("hard", {}).items()
    }
