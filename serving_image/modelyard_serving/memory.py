"""Limits the process's memory, and returns what it has freed to the system."""

import ctypes
import re
import resource
import time
from contextlib import suppress
from pathlib import Path

from modelyard.quantities import MIB

CGROUP = Path("/sys/fs/cgroup")
# Kept free for the Linux kernel's own memory, and for the threads that answer probes.
SPARE_BYTES = 128 * MIB
TRIM_SECONDS = 20


def trim_heap() -> None:
    """Returns freed memory to the system. After loads and large requests, glibc keeps much per thread."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def trim_heap_forever() -> None:
    while True:
        time.sleep(TRIM_SECONDS)
        trim_heap()


def keep_freed_memory() -> None:
    """Makes glibc keep each batch's freed tensors, since faulting that memory in again is slow."""
    if tune := getattr(ctypes.CDLL(None), "mallopt", None):
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for option, size in [(trim_threshold, 256 * MIB), (top_pad, 64 * MIB), (mmap_threshold, 32 * MIB)]:
            tune(option, size)


def _own_bytes(name: str) -> int:
    return 1024 * int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def limit_allocations(cgroup: Path = CGROUP) -> None:
    """Makes an allocation beyond the pod's memory limit fail, instead of getting the pod OOM-killed."""
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        # With no limit, the file says "max" or has a huge number.
        with suppress(OSError, ValueError, OverflowError):
            free_bytes = int((cgroup / name).read_text()) - _own_bytes("RssAnon") - SPARE_BYTES
            hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
            resource.setrlimit(
                resource.RLIMIT_DATA, (_own_bytes("VmData") + max(free_bytes, SPARE_BYTES), hard)
            )
