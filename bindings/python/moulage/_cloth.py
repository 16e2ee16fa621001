"""A cloth that is stepped frame by frame."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from . import _checks, _core
from ._operations import ClothMethods

if TYPE_CHECKING:
    from ._scene import Scene


class Cloth(ClothMethods):
    """A running simulation, from Scene.cloth().

    It works on a copy of the scene as that was at the start. apply(), or the end of a `with` block,
    gives the scene's objects the shapes that they have reached.
    """

    def __init__(self, scene: "Scene", fields: Mapping[str, object]) -> None:
        self._scene = scene
        self._core = _core.Cloth(scene._core, fields, scene.progress)

    def step(self, frames: int = 1) -> None:
        """Advances by that many frames. After Ctrl-C, it can go on from the last whole frame."""
        self._core.step(_checks.count("frames", frames, 0, 2**31 - 1), self._scene.progress)

    @property
    def positions(self) -> NDArray[np.float64]:
        """A new (n, 3) array of where each vertex is in the world: the first cloth's, then more."""
        return self._core.positions()

    @property
    def frame(self) -> int:
        """How many frames have passed."""
        return int(self._core.figures()["frame"])

    @property
    def seconds(self) -> float:
        """How much time has passed."""
        return float(self._core.figures()["seconds"])

    @property
    def at_rest(self) -> bool:
        """Whether, for half a second, no vertex has moved by a thousandth of the cloth's size."""
        return bool(self._core.figures()["at_rest"])

    def apply(self) -> None:
        """Puts the present shape in the scene, as one step of its history. The cloth can go on."""
        self._core.apply_to(self._scene._core)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.apply()

    def __repr__(self) -> str:
        return f"<moulage.Cloth at frame {self.frame}>"

    def _repr_png_(self) -> bytes | None:
        shown = self._scene.copy()
        self._core.apply_to(shown._core)
        return shown._repr_png_()

    def _change(self, fields: Mapping[str, object], images: tuple[str, ...]) -> None:
        self._core.change(fields)
