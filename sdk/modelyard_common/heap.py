"""Returns to the system the freed memory that glibc keeps."""

import ctypes


def trim_heap() -> None:
    """After loads, large requests and many connections, glibc keeps much per thread."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
