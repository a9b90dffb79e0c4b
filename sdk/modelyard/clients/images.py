"""The routes of text2image and image2mesh."""

import base64
from dataclasses import dataclass, field
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from modelyard.clients.calls import Call
from modelyard.errors import ModelyardError
from modelyard.glb import as_glb
from modelyard.resources.schema import Json
from modelyard.wire.images import Generated
from modelyard.wire.mesh import MeshAnswer


@dataclass(frozen=True)
class Picture:
    png: bytes = field(repr=False)
    width: int
    height: int
    steps: int | None
    guidance: float | None
    seed: int | None
    duration_s: float
    truncated_prompt_tokens: int

    def to_pil(self) -> Any:
        try:
            from PIL import Image
        except ImportError:
            raise ModelyardError("Anything but a PNG file needs Pillow: pip install pillow") from None
        return Image.open(BytesIO(self.png))

    def save(self, path: str | PathLike[str]) -> Path:
        """Saves the image in the format that the path's suffix names."""
        if (file := Path(path).expanduser()).suffix.lower() in ("", ".png"):
            file.write_bytes(self.png)
        else:
            self.to_pil().save(file)
        return file

    def _repr_png_(self) -> bytes:
        return self.png


@dataclass(frozen=True, eq=False)
class Mesh:
    """A mesh as arrays with three values per row. x points right in the image, y up, and z at the viewer."""

    vertices: NDArray[np.float32]
    faces: NDArray[np.int32]
    colours: NDArray[np.uint8]
    params: Json
    duration_s: float

    def to_glb(self) -> bytes:
        return as_glb((self.vertices, self.faces, self.colours))

    def save(self, path: str | PathLike[str]) -> Path:
        if (file := Path(path).expanduser()).suffix.lower() not in ("", ".glb"):
            raise ModelyardError(f"A mesh is saved as GLB, so {file.name} must end with .glb.")
        file.write_bytes(self.to_glb())
        return file


class PillowImage(Protocol):
    @property
    def mode(self) -> str: ...

    @property
    def info(self) -> Any: ...

    def save(self, fp: BytesIO, format: str, **params: Any) -> None: ...

    def getexif(self) -> Any: ...


# A string is a URL if it starts with data: or http(s)://, and otherwise a path.
AnyPicture = str | PathLike[str] | bytes | Picture | PillowImage


def data_url(picture: AnyPicture) -> str:
    if isinstance(picture, str) and picture.startswith(("data:", "http://", "https://")):
        return picture
    if isinstance(picture, str | PathLike):
        content = Path(picture).expanduser().read_bytes()
    elif isinstance(picture, Picture):
        content = picture.png
    elif isinstance(picture, bytes):
        content = picture
    else:
        # Keeps the EXIF and ICC tags, which the server uses to rotate the image and correct its colours.
        tags = {"exif": picture.getexif(), "icc_profile": picture.info.get("icc_profile")}
        kind = "JPEG" if picture.mode in ("CMYK", "YCbCr") else "PNG"
        picture.save(file := BytesIO(), kind, quality=100, **tags)
        content = file.getvalue()
    # The server detects the format from the content, and ignores this media type.
    return f"data:image/png;base64,{base64.b64encode(content).decode()}"


def generate(prompt: str, image: AnyPicture | None = None, **options: object) -> Call[Picture]:
    """Generates an image, from `image` if one is given. `options` include steps, size and seed."""

    def read(content: bytes) -> Picture:
        fields = dict(Generated.model_validate_json(content))
        return Picture(base64.b64decode(fields.pop("image")), **fields)

    return Call(
        "/generate", {"prompt": prompt, "image": None if image is None else data_url(image), **options}, read
    )


def _rows(coded: str, kind: str) -> NDArray[Any]:
    return np.frombuffer(bytearray(base64.b64decode(coded)), kind).reshape(-1, 3)


def mesh(image: AnyPicture, **options: object) -> Call[Mesh]:
    """Makes a coloured mesh from an image. The `options` depend on the model."""

    def read(content: bytes) -> Mesh:
        made = MeshAnswer.model_validate_json(content)
        arrays = _rows(made.vertices, "<f4"), _rows(made.faces, "<i4"), _rows(made.colours, "u1")
        return Mesh(*arrays, made.params, made.duration_s)

    return Call("/mesh", {"image": data_url(image), **options}, read)
