"""Kubernetes quantities, as far as sizes and CPU shares need them."""

import math
from decimal import Decimal

MIB = 2**20
GIB = 2**30
SIZE_UNITS = {"Mi": MIB, "Gi": GIB, "Ti": 2**40, "M": 10**6, "G": 10**9, "T": 10**12}


def parse_size(size: str) -> int:
    number = size.rstrip("MGTi")
    return math.ceil(Decimal(number) * SIZE_UNITS[size.removeprefix(number)])


def format_size(size: float) -> str:
    """Rounds bytes up to whole MiB, spelt as the API server spells them, so that both compare equal."""
    mebibytes = max(1, math.ceil(size / MIB))
    unit = next(unit for unit in ("Ti", "Gi", "Mi") if mebibytes * MIB % SIZE_UNITS[unit] == 0)
    return f"{mebibytes * MIB // SIZE_UNITS[unit]}{unit}"


def format_cpu(cpu: int | str) -> str:
    """Spells a CPU share as the API server does: 0.5 is 500m, and 2000m is 2."""
    text = str(cpu)
    millicores = math.ceil(Decimal(text.removesuffix("m")) * (1 if text.endswith("m") else 1000))
    return f"{millicores}m" if millicores % 1000 else str(millicores // 1000)
