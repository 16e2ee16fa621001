"""Times Blender 4.3 reading and writing meshes: blender -b -P blender_files.py -- FILE..."""

import json
import sys
import time
from pathlib import Path

import bpy

# As in our files, there are only positions and faces to write.
EXPORT_OPTIONS: dict[str, dict[str, bool]] = {
    "obj": {"export_normals": False, "export_materials": False},
    "ply": {},
    "stl": {},
}

seconds: dict[str, dict[str, float]] = {}
for name in sys.argv[sys.argv.index("--") + 1 :]:
    kind = Path(name).suffix[1:]
    bpy.ops.wm.read_homefile(use_empty=True)
    start = time.perf_counter()
    getattr(bpy.ops.wm, f"{kind}_import")(filepath=name)
    read = time.perf_counter()
    getattr(bpy.ops.wm, f"{kind}_export")(filepath=f"{name}.copy.{kind}", **EXPORT_OPTIONS[kind])
    seconds[kind] = {"read": read - start, "write": time.perf_counter() - read}
print(json.dumps(seconds))
