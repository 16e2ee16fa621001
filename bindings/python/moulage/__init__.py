"""Sculpt, paint and drape surfaces, and ship them as game-ready glTF.

>>> scene = moulage.Scene()
>>> scene.add_sphere("rock")
>>> scene.sculpt_stroke("rock", brush="crease", radius=0.2, path=[[0, 1, 0], [0, 0, 1]])
>>> scene.export("rock.glb")
"""

from ._batch import BatchResult, Outcome, batch
from ._cloth import Cloth
from ._core import version
from ._errors import ArgumentError, Cancelled, Error, FileError, MissingFileError, MoulageWarning
from ._image import Image
from ._mesh import Mesh
from ._scene import Object, Scene, run
from ._tangents import generate_tangents

__version__: str = version
__all__ = [
    "ArgumentError",
    "BatchResult",
    "Cancelled",
    "Cloth",
    "Error",
    "FileError",
    "Image",
    "Mesh",
    "MissingFileError",
    "MoulageWarning",
    "Object",
    "Outcome",
    "Scene",
    "batch",
    "generate_tangents",
    "run",
]

# Tracebacks, help() and pickles then give the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
del version, _name
