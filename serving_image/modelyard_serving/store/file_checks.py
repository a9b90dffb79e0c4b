"""Checks a model's files as it loads, since they may be damaged or hostile."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.launch import ServingSpec
from modelyard_serving.store.confinement import check_confined
from modelyard_serving.store.damage import check_for_damage
from modelyard_serving.store.record import damaged_files, read_record

# A config can pass any argument to its loader. These variables still forbid pickled code and downloads.
SAFE_LOADING_ENV = {"TORCH_FORCE_WEIGHTS_ONLY_LOAD": "1", "HF_HUB_OFFLINE": "1", "USE_HUB_KERNELS": "0"}


def _verify_checksums(folders: list[Path]) -> None:
    for folder in folders:
        if (record := read_record(folder)) and (names := damaged_files(folder, record)):
            cause = f"{names[0]} of {record.repo} is not as it was downloaded."
            raise ModelError(Reason.FILES_DAMAGED, f"{cause} {Reason.FILES_DAMAGED.meaning}")


def _explain(error: Exception, folders: list[Path]) -> None:
    """Raises if a file is damaged. The message includes the load's error, which may have another cause."""
    try:
        for folder in folders:
            check_for_damage(folder)
    except ModelError as damage:
        message = f"{damage} The load failed with {type(error).__name__}: {error}"
        raise ModelError(Reason.LOAD_FAILED, message) from None


@contextmanager
def checking_files(spec: ServingSpec) -> Iterator[None]:
    """Wraps the load. Checksums are verified meanwhile, and damage is reported over any other error."""
    named = (spec.folder, spec.draft_folder, *(one.folder for one in spec.adapters))
    folders = [] if spec.hosted else [Path(one) for one in named if one is not None]
    if not (spec.app or spec.config.trust_remote_code):
        os.environ.update(SAFE_LOADING_ENV)
    for folder in folders:
        check_confined(folder)
    with _checking(folders):
        yield


@contextmanager
def checking_copy(folder: Path) -> Iterator[None]:
    """The same for files that were copied into the pod."""
    check_confined(folder, folder)
    with _checking([folder]):
        yield


@contextmanager
def _checking(folders: list[Path]) -> Iterator[None]:
    with ThreadPoolExecutor(1, "sums") as pool:
        summing = pool.submit(_verify_checksums, folders)
        try:
            yield
        except ModelError:
            raise
        except Exception as error:
            _explain(error, folders)
            raise
        finally:
            summing.result()
