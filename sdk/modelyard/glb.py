"""A coloured mesh as a GLB file."""

import numpy as np
from numpy.typing import NDArray

from modelyard.resources.schema import Json

# Positions, indices and colours, each with three values per row.
Arrays = tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.uint8]]


def _linear(colours: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Converts sRGB to glTF's linear colours, as floats, since linear bytes have too few dark shades."""
    levels = np.arange(256) / 255
    table = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return table.astype(np.float32)[colours]


def _name_colours(tree: Json) -> None:
    """Renames _COLOR_0 to COLOR_0. trimesh writes colours as bytes, unless they are a custom attribute."""
    for mesh in tree.get("meshes", ()):
        attributes = mesh["primitives"][0]["attributes"]
        attributes["COLOR_0"] = attributes.pop("_COLOR_0")


def as_glb(arrays: Arrays) -> bytes:
    # Imported here, since it takes a second and most callers want the arrays.
    from trimesh import Trimesh
    from trimesh.exchange.gltf import export_glb

    vertices, faces, colours = arrays
    mesh = Trimesh(vertices, faces, vertex_attributes={"_COLOR_0": _linear(colours)}, process=False)
    return bytes(export_glb(mesh.scene(), tree_postprocessor=_name_colours))
