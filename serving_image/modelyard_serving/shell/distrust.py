"""The checks of a model's files, which may be damaged or hostile."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.launch import ServingSpec
from modelyard.resources.reasons import Reason
from modelyard_serving.importer.confinement import check_confined
from modelyard_serving.importer.record import damaged_files, read_record

# A model's config can pass any argument to its loader, and can name other repos. These win over that.
LOCKED_DOWN = {"TORCH_FORCE_WEIGHTS_ONLY_LOAD": "1", "HF_HUB_OFFLINE": "1"}


def _check_whole(folders: list[Path]) -> None:
    for folder in folders:
        if (record := read_record(folder)) and (names := damaged_files(folder, record)):
            cause = f"{names[0]} of {record.repo} is not as it was downloaded."
            raise ModelError(Reason.FILES_DAMAGED, f"{cause} {Reason.FILES_DAMAGED.meaning}")


@contextmanager
def distrusting_files(spec: ServingSpec) -> Iterator[None]:
    """Around the load. The files are summed meanwhile, and damage is the cause of any other failure."""
    folders = [] if spec.hosted else [Path(spec.folder), *(Path(one.folder) for one in spec.adapters)]
    if not (spec.app or spec.config.trust_remote_code):
        os.environ.update(LOCKED_DOWN)
    for folder in folders:
        check_confined(folder)
    with ThreadPoolExecutor(1, "sums") as pool:
        summing = pool.submit(_check_whole, folders)
        try:
            yield
        finally:
            summing.result()
