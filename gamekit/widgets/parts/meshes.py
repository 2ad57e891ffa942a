"""From carved solids to what three.js draws."""

import numpy as np
import pythreejs as three
from manifold3d import Manifold
from numpy.typing import NDArray


def triangles(solid: Manifold, sharp: float = 35) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The corners of a solid's triangles, and their normals. Edges of less than `sharp` degrees are shaded smooth."""
    mesh = solid.calculate_normals(min_sharp_angle=sharp).to_mesh()
    corners = np.asarray(mesh.vert_properties, dtype=np.float32)[np.asarray(mesh.tri_verts).ravel()]
    return corners[:, :3].copy(), corners[:, 3:6].copy()


def geometry(**arrays: NDArray[np.float32]) -> three.BufferGeometry:
    attributes = {name: three.BufferAttribute(array, normalized=False) for name, array in arrays.items()}
    return three.BufferGeometry(attributes=attributes)
