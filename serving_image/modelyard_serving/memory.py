"""Limits the process's memory, and returns what it has freed to the system."""

import ctypes
import mmap
import re
import resource
import time
from contextlib import suppress
from pathlib import Path

from modelyard.quantities import MIB
from modelyard_common.heap import trim_heap

CGROUP = Path("/sys/fs/cgroup")
# Kept free for the Linux kernel's own memory, and for the threads that answer probes.
SPARE_BYTES = 128 * MIB
TRIM_SECONDS = 20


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


def _own_bytes(name: str, process: str = "self") -> int:
    return 1024 * int(re.findall(rf"{name}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0])


def held_bytes(process: str = "self") -> int:
    """The memory of a process and its descendants that the kernel cannot drop."""
    with suppress(OSError, IndexError):
        lists = Path(f"/proc/{process}/task").glob("*/children")
        children = [child for one in lists for child in one.read_text().split()]
        own = sum(_own_bytes(name, process) for name in ("RssAnon", "RssShmem", "VmPTE"))
        return own + sum(map(held_bytes, children))
    return 0


def mapped_files() -> list[tuple[range, str]]:
    """The addresses at which this process has mapped a file, each with the file's path."""
    if not (maps := Path("/proc/self/maps")).exists():
        return []
    lines = (line.split(maxsplit=5) for line in maps.read_text(errors="replace").splitlines())
    return [
        (range(*(int(end, 16) for end in line[0].split("-"))), line[-1])
        for line in lines
        if line[-1].startswith("/")
    ]


def whole_pages(address: int, size: int) -> range:
    """The addresses of the pages that lie wholly within these bytes."""
    return range(address + -address % mmap.PAGESIZE, (address + size) // mmap.PAGESIZE * mmap.PAGESIZE)


def advise(pages: range, advice: int) -> None:
    if pages:
        ctypes.CDLL(None).madvise(ctypes.c_void_p(pages.start), ctypes.c_size_t(len(pages)), advice)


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
