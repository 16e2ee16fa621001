"""Pictures and textures as arrays."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import ArgumentError, Error

Fields = Mapping[str, object]


class Image(np.ndarray[tuple[int, ...], np.dtype[np.uint8]]):
    """A NumPy array of shape (height, width, 4), which Jupyter shows as a picture.

    It is 8-bit RGBA, not premultiplied, with row 0 at the top, where v = 0.
    """

    def png(self) -> bytes:
        """The contents of a PNG file."""
        return png_of(self)

    def __repr__(self) -> str:
        return (
            f"<moulage.Image of shape {self.shape}>" if self.ndim == 3 else repr(np.asarray(self))
        )

    def _repr_png_(self) -> bytes | None:
        try:
            return self.png()
        except (Error, TypeError):  # Such as a row of it, which is then shown as numbers
            return None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """The results of arithmetic are plain arrays and numbers."""
        plain = array.view(np.ndarray)
        return plain[()] if plain.ndim == 0 else plain


def png_of(image: NDArray[Any]) -> bytes:
    """Of grey, RGB or RGBA, as bytes or as floats from 0 to 1."""
    pixels = np.asarray(image)
    if pixels.ndim < 2 or pixels.shape[2:] not in ((), (1,), (3,), (4,)):
        raise ArgumentError(f"an image must be (h, w), (h, w, 3) or (h, w, 4), not {pixels.shape}")
    if pixels.dtype.kind in "fb":
        if not np.isfinite(pixels).all():
            raise ArgumentError("an image cannot hold NaN or infinity")
        pixels = np.rint(np.clip(pixels, 0.0, 1.0) * 255).astype(np.uint8)
    elif pixels.dtype != np.uint8:
        raise TypeError(f"an image must be of uint8, or of floats from 0 to 1, not {pixels.dtype}")
    if pixels.shape[2:] != (4,):
        colors, pixels = np.atleast_3d(pixels), np.full((*pixels.shape[:2], 4), 255, np.uint8)
        pixels[..., :3] = colors
    return _core.png_of(np.ascontiguousarray(pixels))


@contextmanager
def as_files(fields: Fields, names: Sequence[str]) -> Iterator[Fields]:
    """The fields, with a short-lived file in place of each array among those named."""
    arrays = {name: each for name in names if isinstance(each := fields[name], np.ndarray)}
    if not arrays:
        yield fields
        return
    import tempfile

    with tempfile.TemporaryDirectory(prefix="moulage-") as folder:
        paths = {name: os.path.join(folder, f"{name}.png") for name in arrays}
        for name, array in arrays.items():
            with open(paths[name], "wb") as file:
                file.write(png_of(array))
        yield {**fields, **paths}
