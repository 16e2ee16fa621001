"""Meshes as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks
from ._errors import ArgumentError, Error


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """An object's shape at one moment.

    Its arrays are read-only, and share the engine's memory. They keep their values whatever later
    happens to the scene.

    Attributes:
        positions: (n, 3), in file order.
        triangles: (m, 3). Polygons are cut into these.
        corners: The vertex at each corner, face after face.
        face_starts: Each face's first corner, then the end. None if all are triangles.
        face_materials: Each face's material slot. None if all are 0.
        mask: Each vertex's protection from sculpting, from 0 to 1. None if all are 0.
        attributes: Those with a row for each vertex, by glTF's names, such as "COLOR_0".
        corner_attributes: Those with a row for each corner.
    """

    positions: NDArray[np.float64]
    triangles: NDArray[np.uint32]
    corners: NDArray[np.uint32]
    face_starts: NDArray[np.uint32] | None
    face_materials: NDArray[np.uint32] | None
    mask: NDArray[np.float64] | None
    attributes: dict[str, NDArray[np.float32]]
    corner_attributes: dict[str, NDArray[np.float32]]

    @property
    def normals(self) -> NDArray[np.float32]:
        """(n, 3). A mesh that was asked for with split=True always has them."""
        return self._on_vertices("NORMAL", "normals", "")

    @property
    def uvs(self) -> NDArray[np.float32]:
        """(n, 2), with (0, 0) at the top left."""
        return self._on_vertices("TEXCOORD_0", "UVs", "the mesh has no UVs; unwrap it first")

    @property
    def colors(self) -> NDArray[np.float32]:
        """(n, 3) or (n, 4), and linear."""
        return self._on_vertices("COLOR_0", "colours", "the mesh has no vertex colours")

    def _on_vertices(self, name: str, noun: str, if_absent: str) -> NDArray[np.float32]:
        if name in self.attributes:
            return self.attributes[name]
        if if_absent and name not in self.corner_attributes:
            raise Error(if_absent)
        raise Error(f"for {noun} on this mesh's vertices, ask for scene.mesh(name, split=True)")

    def __repr__(self) -> str:
        return f"<moulage.Mesh of {len(self.positions)} vertices, {len(self.triangles)} triangles>"


def flat_faces(faces: ArrayLike) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Corners and face starts, from an array or from lists of any lengths."""
    if isinstance(faces, Sequence) and all(np.ndim(face) == 1 for face in faces[:1]):
        polygons: Sequence[Any] = faces
        corners = _checks.indices("faces", [vertex for face in polygons for vertex in face])
        sizes = np.array([len(face) for face in polygons], np.int64)
    else:
        corners = _checks.indices("faces", faces)
        if corners.ndim != 2:
            raise ArgumentError(f"faces must have a row for each face, not shape {corners.shape}")
        sizes = np.broadcast_to(corners.shape[1], len(corners))
    starts = np.empty(0) if (sizes == 3).all() else np.append(0, np.cumsum(sizes))
    return corners.reshape(-1), starts.astype(np.uint32)


def attribute(
    name: str, given: ArrayLike, widths: tuple[int, ...], vertices: int, corners: int
) -> tuple[bool, NDArray[np.float32]]:
    """Whether it is on corners, and its rows."""
    array = np.ascontiguousarray(_checks.rows(name, given, np.float32, *widths))
    if len(array) not in (vertices, corners):
        raise ArgumentError(
            f"{name} has {len(array)} rows, and the mesh {vertices} vertices and {corners} corners"
        )
    if not np.isfinite(array).all():
        raise ArgumentError(f"{name} holds NaN or infinity")
    return len(array) != vertices, array
