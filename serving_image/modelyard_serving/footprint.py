"""Keeps the process small."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def trim_heap() -> None:
    """Loading leaves many freed copies, which glibc would keep."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@contextmanager
def as_if_absent(package: str) -> Iterator[None]:
    """For a package that a library imports whenever it is installed."""
    sys.modules.setdefault(package, None)  # type: ignore[arg-type]
    try:
        yield
    finally:
        if sys.modules[package] is None:
            del sys.modules[package]
