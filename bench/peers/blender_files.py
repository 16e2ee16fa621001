"""Times Blender 4.3 reading and writing STEM.obj, .ply, .stl and .glb, and a compressed .blend.

blender -b -P blender_files.py -- STEM
"""

import json
import sys
import time
from collections.abc import Callable

import bpy

stem = sys.argv[sys.argv.index("--") + 1]
wm = bpy.ops.wm


def seconds(operator: Callable[..., object], path: str, **options: bool) -> float:
    start = time.perf_counter()
    operator(filepath=path, **options)
    return time.perf_counter() - start


def read(operator: Callable[..., object], kind: str) -> float:
    wm.read_homefile(use_empty=True)
    return seconds(operator, f"{stem}.{kind}")


copy = f"{stem}.copy"
times = {
    # As in our files, there are only positions and faces to write.
    "obj": {
        "read": read(wm.obj_import, "obj"),
        "write": seconds(
            wm.obj_export, f"{copy}.obj", export_normals=False, export_materials=False
        ),
    },
    "stl": {"read": read(wm.stl_import, "stl"), "write": seconds(wm.stl_export, f"{copy}.stl")},
    "ply": {"read": read(wm.ply_import, "ply"), "write": seconds(wm.ply_export, f"{copy}.ply")},
}
bpy.context.object.data.shade_smooth()
written = seconds(bpy.ops.export_scene.gltf, f"{copy}.glb")
times["project"] = {
    "write": seconds(wm.save_as_mainfile, f"{copy}.blend", compress=True),
    "read": seconds(wm.open_mainfile, f"{copy}.blend"),
}
times["glb"] = {"read": read(bpy.ops.import_scene.gltf, "glb"), "write": written}
print(json.dumps(times))
