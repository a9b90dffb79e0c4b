"""Reads a model's tensors by name from its safetensors files."""

from pathlib import Path

from safetensors import safe_open
from torch import Tensor

from modelyard_serving.store.folder import Folder
from modelyard_serving.store.weights import FLOATS, checkpoint_files


class Checkpoint:
    def __init__(self, folder: str) -> None:
        """Indexes the folder's safetensors files. The checkpoint is empty if the weights are pickles."""
        files, self._paths = Folder(Path(folder)), dict[str, Path]()
        # The shapes of the floating-point tensors, by name.
        self.shapes: dict[str, tuple[int, ...]] = {}
        for file in (one for one in checkpoint_files(files)[0] if one.endswith(".safetensors")):
            for name, header in files.tensors(file).items():
                if header.dtype in FLOATS:
                    self._paths[name], self.shapes[name] = Path(folder, file), tuple(header.shape)

    def read(self, name: str) -> Tensor:
        """Reads a tensor with its own mapping of the file, so that its pages are freed with it."""
        with safe_open(self._paths[name], "pt") as file:
            tensor: Tensor = file.get_tensor(name)
        return tensor
