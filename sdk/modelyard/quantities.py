"""Kubernetes quantities, as far as sizes and CPU shares need them."""

import math
from decimal import Decimal

MIB = 2**20
GIB = 2**30
SIZE_UNITS: dict[str, int | Decimal] = {
    "Ki": 2**10,
    "k": 10**3,
    "Pi": 2**50,
    "P": 10**15,
    "m": Decimal("0.001"),
    "": 1,
    "Mi": MIB,
    "Gi": GIB,
    "Ti": 2**40,
    "M": 10**6,
    "G": 10**9,
    "T": 10**12,
}


def parse_size(size: str) -> int:
    number = size.rstrip("kKmMGTPi")
    return math.ceil(Decimal(number) * SIZE_UNITS[size.removeprefix(number)])


def format_size(size: float) -> str:
    """Rounds bytes up to whole MiB, spelt as the API server spells them, so that both compare equal."""
    mebibytes = max(1, math.ceil(size / MIB))
    unit = next(unit for unit in ("Ti", "Gi", "Mi") if mebibytes * MIB % SIZE_UNITS[unit] == 0)
    return f"{mebibytes * MIB // SIZE_UNITS[unit]}{unit}"


def readable_size(size: float) -> str:
    return f"{size / GIB:.1f} GiB" if size >= GIB else f"{math.ceil(size / MIB)} MiB"


def percent(done: int, total: int) -> str:
    """Of a download that has not ended."""
    return f"{min(99, max(0, 100 * done // max(1, total)))}%"


def format_cpu(cpu: int | str) -> str:
    """Spells a CPU share as the API server does: 0.5 is 500m, and 2000m is 2."""
    text = str(cpu)
    millicores = math.ceil(Decimal(text.removesuffix("m")) * (1 if text.endswith("m") else 1000))
    return f"{millicores}m" if millicores % 1000 else str(millicores // 1000)
