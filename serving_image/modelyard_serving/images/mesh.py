"""A coloured mesh: its checks, its wire forms, and the relief of an image."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from modelyard.glb import Arrays
from modelyard.resources.schema import Json
from modelyard_serving.errors import RequestError


@dataclass(frozen=True)
class Mesh:
    """A mesh with x right in the image, y up and z toward the viewer. Faces wind counter-clockwise."""

    vertices: ArrayLike
    faces: ArrayLike
    # Each vertex's RGB colour, as whole numbers from 0 to 255.
    colours: ArrayLike
    # Extra entries for the response's `params`, beside the options.
    params: Json = field(default_factory=dict)


def _invalid_mesh(flaw: str) -> RequestError:
    return RequestError(f"The app made a mesh that is not valid: {flaw}.", code="invalid_mesh")


def checked(mesh: Mesh) -> Arrays:
    """Validates the mesh, and returns its arrays in the little-endian types in which they are sent."""
    arrays = {name: np.asarray(getattr(mesh, name)) for name in ("vertices", "faces", "colours")}
    for name, array in arrays.items():
        if array.ndim != 2 or array.shape[1] != 3 or not len(array):
            raise _invalid_mesh(f"{name} has the shape {array.shape}, and needs rows of 3")
        if array.dtype.kind not in ("iuf" if name == "vertices" else "iu"):
            raise _invalid_mesh(f"{name} has the type {array.dtype}")
    vertices, faces, colours = arrays.values()
    if not (np.abs(vertices) <= np.finfo(np.float32).max).all():
        raise _invalid_mesh("a vertex is not finite")
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise _invalid_mesh(f"a face names a vertex outside 0 to {len(vertices) - 1}")
    if len(colours) != len(vertices) or colours.min() < 0 or colours.max() > 255:
        raise _invalid_mesh("colours needs a row from 0 to 255 for each vertex")
    return vertices.astype("<f4", "C"), faces.astype("<i4", "C"), colours.astype("u1", "C")


def relief(picture: Image.Image, heights: NDArray[np.float32]) -> Mesh:
    """A grid with a vertex for each height. It is centred on the origin, and its longer side is 1."""
    rows, columns = heights.shape
    width, height = (side / max(picture.size) for side in picture.size)
    x, y = np.meshgrid(
        np.linspace(-width / 2, width / 2, columns), np.linspace(height / 2, -height / 2, rows)
    )
    at = np.arange(rows * columns).reshape(rows, columns)
    top_left, top_right, bottom_left, bottom_right = at[:-1, :-1], at[:-1, 1:], at[1:, :-1], at[1:, 1:]
    faces = np.stack([top_left, bottom_left, top_right, top_right, bottom_left, bottom_right], -1)
    colours = np.asarray(picture.resize((columns, rows), Image.Resampling.BOX))
    return Mesh(np.stack([x, y, heights], -1).reshape(-1, 3), faces.reshape(-1, 3), colours.reshape(-1, 3))
