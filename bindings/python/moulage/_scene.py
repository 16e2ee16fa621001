"""A scene and its history. The methods that are operations come from the registry."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _core, _mesh
from ._checks import Progress, StrPath
from ._cloth import Cloth
from ._errors import ArgumentError
from ._image import Image, as_files
from ._mesh import Mesh
from ._operations import SceneMethods

Map = Literal["color", "normal", "metallic_roughness", "occlusion", "emissive"]


@dataclass(frozen=True, eq=False)
class Object:
    """One object of a scene, at one moment. Where names repeat, f"#{id}" names it."""

    id: int
    name: str
    parent: int | None
    visible: bool
    has_mesh: bool
    world_matrix: NDArray[np.float64] = field(repr=False)


class Scene(SceneMethods):
    """Objects, with a method for each operation that a recipe has.

    "sculpt.stroke" is sculpt_stroke(), and "import" is import_(). Each returns what it measured,
    and is one step for undo(). One that fails or is interrupted leaves the scene as it was. Other
    threads run meanwhile, and those that use this scene take turns.

    Args:
        path: A model or a project to start from.
        threads: By default one for each core.
        progress: Called with a task and a fraction as work goes on, at most 20 times a second.
            What it raises stops the work. It can be changed later, as an attribute.
        history: The bytes that undo() may hold. With 0 it holds none.
    """

    def __init__(
        self,
        path: StrPath | None = None,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
        history: int = 2 << 30,
    ) -> None:
        self.progress = progress
        #: An entry for each step of the recipe that made it, if moulage.run() did.
        self.report: list[dict[str, Any]] = []
        self._limits = (
            _checks.count("threads", threads),
            _checks.count("history", history, 0, 2**62),
        )
        self._core = _core.Scene(*self._limits, None)
        if path is not None:
            is_project = os.fspath(path).lower().endswith(".moulage")
            self.apply("open" if is_project else "import", path=path)
            self._core = _core.Scene(*self._limits, self._core)  # So that undo() stops here

    def apply(self, op: str, **fields: object) -> dict[str, Any]:
        """Runs an operation by its name in recipes, as in scene.apply(**step)."""
        return self._core.apply(op, fields, self.progress)

    def cancel(self) -> None:
        """From another thread, stops the step in hand, which then raises Cancelled."""
        self._core.cancel()

    def copy(self) -> "Scene":
        """A scene that starts as this one is, with no history. It takes no time or memory."""
        other = Scene(progress=self.progress)
        other._limits, other._core = self._limits, _core.Scene(*self._limits, self._core)
        return other

    @property
    def objects(self) -> list[Object]:
        """In the order added."""
        return [Object(*each) for each in self._core.objects()]

    def mesh(self, object: str, *, world: bool = False, split: bool = False) -> Mesh:
        """The object's shape as arrays.

        Args:
            world: In the world's space, and not the object's own.
            split: As a GPU or generate_tangents() takes it: triangles, with normals, and with every
                attribute on vertices. Copies of the vertices on seams follow the others.
        """
        return Mesh(**self._core.mesh({"object": object}, bool(world), bool(split)))

    def add_mesh(
        self,
        name: str,
        positions: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        parent: str | None = None,
    ) -> None:
        """Adds an object from copies of arrays. It is placed as by add_sphere().

        Args:
            positions: (n, 3).
            faces: Each face's vertices, counter-clockwise: an array, or lists of any lengths.
            normals: Like uvs and colors, with a row for each vertex, or else for each corner.
            uvs: With (0, 0) at the top left.
            colors: Linear RGB or RGBA, from 0 to 1.
        """
        points = np.ascontiguousarray(_checks.rows("positions", positions, np.float64, 3))
        corners, starts = _mesh.flat_faces(faces)
        attributes = [
            (key, *_mesh.attribute(argument, given, widths, len(points), len(corners)))
            for key, argument, given, widths in (
                ("NORMAL", "normals", normals, (3,)),
                ("TEXCOORD_0", "uvs", uvs, (2,)),
                ("COLOR_0", "colors", colors, (3, 4)),
            )
            if given is not None
        ]
        fields = dict(name=name, position=position, rotation=rotation, scale=scale, parent=parent)
        self._core.add_mesh(fields, points, corners, starts, attributes)

    def set_positions(self, object: str, positions: ArrayLike, *, world: bool = False) -> None:
        """Moves every vertex. Faces, UVs and paint stay, and normals turn with the surface."""
        points = np.ascontiguousarray(_checks.rows("positions", positions, np.float64, 3))
        self._core.set_positions({"object": object}, points, bool(world))

    def set_mask(self, object: str, mask: ArrayLike) -> None:
        """Sets each vertex's protection from sculpting, from 0 to 1."""
        values = np.ascontiguousarray(mask, np.float64)
        if values.ndim != 1 or not ((values >= 0) & (values <= 1)).all():
            raise ArgumentError("a mask must have one number for each vertex, from 0 to 1")
        self._core.set_mask({"object": object}, values)

    def texture(self, object: str, map: Map = "color", *, slot: int = 0) -> Image:
        """One of a material's textures as it is exported, with its paint or its bake."""
        return self._core.texture({"object": object, "map": map, "slot": slot}).view(Image)

    def __repr__(self) -> str:
        names = [repr(each.name) for each in self.objects]
        shown = names if len(names) <= 8 else [*names[:6], f"and {len(names) - 6} more"]
        return f"<moulage.Scene of {', '.join(shown) or 'nothing'}>"

    def __copy__(self) -> "Scene":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Scene":
        return self.copy()

    def __getstate__(self) -> bytes:
        """A scene is pickled as a project file."""
        import tempfile

        with tempfile.TemporaryDirectory(prefix="moulage-") as folder:
            self._core.apply("save", {"path": f"{folder}/scene.moulage"}, None)
            with open(f"{folder}/scene.moulage", "rb") as file:
                return file.read()

    def __setstate__(self, project: bytes) -> None:
        import tempfile

        with tempfile.NamedTemporaryFile(prefix="moulage-", suffix=".moulage") as file:
            file.write(project)
            file.flush()
            Scene.__init__(self, file.name)

    def _repr_png_(self) -> bytes | None:
        """What Jupyter shows."""
        if not any(each.has_mesh for each in self.objects):
            return None
        return self._picture({"size": (800, 500)}, ()).png()

    def _apply(
        self, op: str, fields: Mapping[str, object], images: Sequence[str]
    ) -> dict[str, Any]:
        for name in images:
            if fields[name] is not None:
                with as_files(fields, images) as ready:
                    return self._core.apply(op, ready, self.progress)
        return self._core.apply(op, fields, self.progress)

    def _picture(self, fields: Mapping[str, object], images: Sequence[str]) -> Image:
        with as_files(fields, images) as ready:
            return self._core.picture(ready, self.progress).view(Image)

    def _cloth(self, fields: Mapping[str, object], images: Sequence[str]) -> Cloth:
        return Cloth(self, fields)


def run(
    recipe: StrPath,
    out_dir: StrPath = "",
    *,
    settings: Mapping[str, object] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Scene:
    """Runs a recipe as `moulage run` does, and returns the scene that it leaves.

    Args:
        out_dir: Where its outputs go; by default the current folder.
        settings: Values for its variables.
    """
    import json

    scene = Scene(threads=threads, progress=progress)
    report = scene._core.run_recipe(recipe, out_dir, settings or {}, progress)
    scene.report = json.loads(report)["steps"]
    return scene
