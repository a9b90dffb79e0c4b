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
    "Ei": 2**60,
    "E": 10**18,
    "m": Decimal("1e-3"),
    "u": Decimal("1e-6"),
    "n": Decimal("1e-9"),
    "": 1,
    "Mi": MIB,
    "Gi": GIB,
    "Ti": 2**40,
    "M": 10**6,
    "G": 10**9,
    "T": 10**12,
}


def _amount(quantity: str) -> Decimal:
    """The Kubernetes client has a parser too, but importing that would add a second to every start."""
    number = quantity.rstrip("kKmMGTPiEun")
    return Decimal(number) * SIZE_UNITS[quantity.removeprefix(number)]


def parse_size(size: str) -> int:
    return math.ceil(_amount(size))


def format_size(size: float) -> str:
    """Rounds bytes up to whole MiB, spelt as the API server spells them, so that both compare equal."""
    mebibytes = max(1, math.ceil(size / MIB))
    unit = next(unit for unit in ("Ti", "Gi", "Mi") if mebibytes * MIB % SIZE_UNITS[unit] == 0)
    return f"{mebibytes * MIB // SIZE_UNITS[unit]}{unit}"


def readable_size(size: float) -> str:
    return f"{size / GIB:.1f} GiB" if size >= GIB else f"{math.ceil(size / MIB)} MiB"


def percent(done: int, total: int) -> str:
    """The progress of an unfinished download, so never more than 99%."""
    return f"{min(99, max(0, 100 * done // max(1, total)))}%"


def parse_millicores(cpu: str) -> int:
    return math.ceil(_amount(cpu) * 1000)


def format_cpu(cpu: int | str) -> str:
    """Spells a CPU share as the API server does: 0.5 is 500m, and 2000m is 2."""
    millicores = parse_millicores(str(cpu))
    return f"{millicores}m" if millicores % 1000 else str(millicores // 1000)
