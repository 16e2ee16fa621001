"""MikkTSpace tangents for arrays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _core
from ._errors import ArgumentError


def _attribute(name: str, given: ArrayLike, width: int) -> NDArray[np.float32]:
    """Columns of an interleaved buffer are read where they lie."""
    array = _checks.rows(name, given, np.float32, width)
    row, column = array.strides
    return array if column == 4 and row > 0 and array.flags.aligned else array.copy()


def generate_tangents(
    positions: ArrayLike,
    normals: ArrayLike,
    uvs: ArrayLike,
    indices: ArrayLike | None = None,
    *,
    threads: int | None = None,
) -> NDArray[np.float32]:
    """Returns x, y, z and w for each corner, with the very bits that MikkTSpace gives.

    The bitangent is w * cross(normal, tangent). For glTF, negate w.

    Args:
        positions: Of shape (n, 3). Arrays of float32 are not copied.
        normals: Of shape (n, 3), and of unit length.
        uvs: Of shape (n, 2).
        indices: Triangles, flat or of shape (m, 3), or quads of shape (m, 4). Without them, each
            three vertices are a triangle.
        threads: By default one for each core.
    """
    points = _attribute("positions", positions, 3)
    corners, face_size = None, 3
    if indices is not None:
        corners = _checks.indices("indices", indices)
        if corners.shape[1:] not in ((), (3,), (4,)):
            raise ArgumentError(f"indices must be flat, (m, 3) or (m, 4), not {corners.shape}")
        face_size = corners.shape[1] if corners.ndim == 2 else 3
        corners = corners.reshape(-1)
    tangents = np.empty((len(points if corners is None else corners), 4), np.float32)
    _core.tangents(
        points,
        _attribute("normals", normals, 3),
        _attribute("uvs", uvs, 2),
        corners,
        face_size,
        tangents,
        _checks.count("threads", threads),
    )
    return tangents
