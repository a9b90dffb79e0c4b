"""Frees a loaded model's weights for standby, and brings them back. It works on memory, so for any model.

On a CPU, each tensor's pages move into a file, at the same address. The kernel may then drop them, and reads
them again when they are used. On a GPU, the tensors move to the host's memory, as with vLLM's sleep level 1.
"""

import ctypes
import errno
import gc
import mmap
import os
from collections.abc import Collection
from tempfile import TemporaryFile

import torch
from torch import Tensor, UntypedStorage, nn

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_serving.memory import advise, mapped_files, whole_pages

# Each mapping counts toward the kernel's limit of 65,530, and smaller tensors add up to little.
LEAST_BYTES = 32 * 1024
# Linux's values, which Python's mmap lacks.
MAP_FIXED, MADV_COLD, MADV_POPULATE_READ = 0x10, 20, 22
SAMPLES = 16


def _live_tensors() -> list[Tensor]:
    gc.collect()
    found = (one for one in gc.get_objects() if type(one) in (Tensor, nn.Parameter))
    return [one for one in found if not one.is_meta and (one.is_mkldnn or one.layout == torch.strided)]


def _pages(tensor: Tensor) -> range:
    if tensor.is_mkldnn:
        return whole_pages(torch.ops.mkldnn.data_ptr(tensor), torch.ops.mkldnn._nbytes(tensor))
    return whole_pages(tensor.untyped_storage().data_ptr(), tensor.untyped_storage().nbytes())


def _move_to_file(spans: Collection[range]) -> None:
    """The mapping is shared, so that a later write is never lost when a page is dropped."""
    remap = ctypes.CDLL(None, use_errno=True).mmap
    remap.argtypes = (ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64)
    remap.restype, access = ctypes.c_void_p, mmap.PROT_READ | mmap.PROT_WRITE
    with TemporaryFile() as file:
        for pages in spans:
            offset = file.tell()
            file.write((ctypes.c_char * len(pages)).from_address(pages.start))
            file.flush()
            flags = mmap.MAP_SHARED | MAP_FIXED
            if remap(pages.start, len(pages), access, flags, file.fileno(), offset) != pages.start:
                raise OSError(ctypes.get_errno(), "The weights cannot be mapped for standby")
        # The kernel can drop a page at once only if it is on the disk.
        os.fsync(file.fileno())


class HostOffload:
    """Moves storages off their device and back. Their tensors stay valid, but get new addresses."""

    def __init__(self, storages: Collection[UntypedStorage]) -> None:
        self._storages, self._copies = list(storages), list[UntypedStorage]()

    def sleep(self) -> None:
        for storage in self._storages:
            self._copies.append(UntypedStorage(storage.nbytes()).copy_(storage))
            storage.resize_(0)

    def wake_up(self) -> None:
        for storage in reversed(self._storages):
            storage.resize_((copy := self._copies.pop()).nbytes())
            storage.copy_(copy)


class Weights:
    """All tensors that the process has now, but for those in `caches`. They are kept for good."""

    def __init__(self, caches: Collection[Tensor] = ()) -> None:
        left = set(map(_pages, caches))
        found = ((one, _pages(one)) for one in _live_tensors())
        large = [(one, pages) for one, pages in found if len(pages) >= LEAST_BYTES and pages not in left]
        self._parameters = [one for one, _ in large if type(one) is nn.Parameter and not one.is_mkldnn]
        # Holding the memory itself keeps it from being freed and used for something else.
        self._kept = [one if one.is_mkldnn else one.untyped_storage() for one, _ in large]
        on_gpu = {pages: one.untyped_storage() for one, pages in large if one.is_cuda}
        self._on_gpu = HostOffload([one for one in on_gpu.values() if one.resizable()])
        on_cpu, files = {pages for one, pages in large if one.is_cpu}, mapped_files()
        self._in_checkpoint = {pages for pages in on_cpu if any(pages.start in span for span, _ in files)}
        self._in_own_file = sorted(on_cpu - self._in_checkpoint, key=lambda pages: pages.start)
        try:
            _move_to_file(self._in_own_file)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            message = "The node's disk has no room for the copy of the weights that standby needs."
            raise ModelError(Reason.DISK_FULL, message) from None

    def sleep(self) -> None:
        # Cold pages do not count toward the working set, by which the kubelet evicts.
        for pages in (*self._in_checkpoint, *self._in_own_file):
            advise(pages, MADV_COLD)
        for pages in self._in_own_file:
            advise(pages, mmap.MADV_DONTNEED)
        self._on_gpu.sleep()
        torch.cuda.empty_cache()

    def wake_up(self) -> None:
        for pages in self._in_own_file:
            advise(pages, MADV_POPULATE_READ)
        self._on_gpu.wake_up()

    def samples(self) -> list[float]:
        """A few numbers from all over each large parameter."""
        flat = (one.detach().reshape(-1) for one in self._parameters if one.is_contiguous())
        return [value for one in flat for value in one[:: len(one) // SAMPLES].float().tolist()]
