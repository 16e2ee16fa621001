"""Arrays and counts, brought to the forms that the compiled module takes."""

import operator
from collections.abc import Callable
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ArgumentError

StrPath = str | PathLike[str]
Progress = Callable[[str, float], object]


def count(name: str, value: int | None, least: int = 1, most: int = 1024) -> int:
    """The value, or 0 for None."""
    if value is None:
        return 0
    if not least <= operator.index(value) <= most:
        raise ArgumentError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)


def rows(name: str, given: ArrayLike, dtype: type, *widths: int) -> NDArray[Any]:
    """An array of rows of one of those widths, which is `given` itself if that will do."""
    array = np.asarray(given)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be an array of numbers, not of {array.dtype}")
    if array.ndim != 2 or array.shape[1] not in widths:
        shapes = " or ".join(f"(n, {width})" for width in widths)
        raise ArgumentError(f"{name} must have the shape {shapes}, not {array.shape}")
    return array.astype(dtype, copy=False)


def indices(name: str, given: ArrayLike) -> NDArray[np.uint32]:
    """The same shape in uint32, with no value changed on the way."""
    array = np.asarray(given)
    if array.dtype != np.uint32 and array.size > 0:
        if array.dtype.kind not in "iu":
            raise TypeError(f"{name} must be an array of integers, not of {array.dtype}")
        for extreme in (int(array.min()), int(array.max())):
            if not 0 <= extreme < 2**32:
                raise ArgumentError(f"{name} holds {extreme}, which is no vertex's number")
    array = np.ascontiguousarray(array, np.uint32)
    return array if array.flags.aligned else array.copy()
