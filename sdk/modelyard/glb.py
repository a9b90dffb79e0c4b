"""A coloured mesh as a GLB file."""

import numpy as np
from numpy.typing import NDArray

# Positions, indices and colours, three values a row.
Arrays = tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.uint8]]


def as_glb(arrays: Arrays) -> bytes:
    # Imported here, since it takes a second and most callers want the arrays.
    from trimesh import Trimesh
    from trimesh.exchange.gltf import export_glb

    vertices, faces, colours = arrays
    return bytes(export_glb(Trimesh(vertices, faces, vertex_colors=colours, process=False).scene()))
