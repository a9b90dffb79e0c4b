"""A model that is already on a disk."""

from pathlib import Path

from safetensors import SafetensorError, safe_open

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_serving.store.files import TensorHeader, unsupported

LFS_POINTER = b"version https://git-lfs"
# The search depth is limited, since the path may be a whole volume.
DEEPEST = 4


class Folder:
    revision = None

    def __init__(self, path: Path) -> None:
        self._path, self.title = path, f"The folder {path}"
        try:
            found = [
                *path.iterdir(),
                *(one for depth in range(1, DEEPEST) for one in path.glob("[!.]*/" * depth + "*")),
            ]
            self.names = {file.relative_to(path).as_posix() for file in found if file.is_file()}
        except OSError as error:
            raise ModelError(
                Reason.FOLDER_NOT_FOUND, f"Cannot read the folder {path}: {error.strerror}."
            ) from None
        if all("/" in name for name in self.names) and (snapshot := next(path.glob("snapshots/*"), None)):
            raise unsupported(self, f"is a hub cache. Add snapshots/{snapshot.name} to the path.")

    def size(self, name: str) -> int:
        try:
            with (self._path / name).open("rb") as file:
                if file.read(len(LFS_POINTER)) == LFS_POINTER:
                    raise unsupported(self, f"has a Git LFS pointer in place of {name}. Run git lfs pull.")
        except OSError as error:
            message = f"Cannot read {self._path / name}: {error.strerror}."
            raise ModelError(Reason.FOLDER_NOT_FOUND, message) from None
        return (self._path / name).stat().st_size

    def read(self, name: str) -> bytes:
        return (self._path / name).read_bytes()

    def tensors(self, safetensors_name: str) -> dict[str, TensorHeader]:
        try:
            with safe_open(self._path / safetensors_name, framework="numpy") as tensors:
                names = tensors.keys()
                slices = {name: tensors.get_slice(name) for name in names}
                return {name: TensorHeader(one.get_dtype(), one.get_shape()) for name, one in slices.items()}
        except SafetensorError as error:
            raise unsupported(self, f"has a damaged {safetensors_name}: {error}.") from None
