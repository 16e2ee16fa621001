"""Times Blender 4.3's brushes on a unit sphere, along the spiral of bench/sculpt.cpp.

    xvfb-run blender -P blender_sculpt.py -- SPHERE.ply BRUSH[,…] RADIUS[,…] [LONGEST_EDGE]

Nothing is drawn, so the times leave out vertex normals, which Blender updates as it draws, and the
ray cast. They are a lower bound for Blender.
"""

import json
import math
import os
import re
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d

DABS = 200
# Debian's build has no brush assets, so these settings make new brushes act like the stock ones.
# Below a strength of 0.25, smooth makes one pass a dab, as ours does.
BRUSHES: dict[str, dict[str, object]] = {
    "draw": {"strength": 0.1},
    "clay": {
        "strength": 0.1,
        "spacing": 3,
        "hardness": 0.65,
        "normal_radius_factor": 0.75,
        "auto_smooth_factor": 0.25,
    },
    "smooth": {"strength": 0.24, "spacing": 5, "use_space_attenuation": False},
    "grab": {
        "strength": 1,
        "use_space_attenuation": False,
        "use_pressure_strength": False,
        "stroke_method": "DOTS",
    },
}


def status_bytes(key: str) -> int:
    return int(re.findall(key + r":\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1e3


def stroke_points(brush: str, radius: float) -> list[dict[str, object]]:
    step = radius / 4
    climb, longitude = min(1.2 / DABS, step / 2), 0.0
    path = []
    for i in range(DABS):
        latitude = (i - DABS / 2) * climb
        ring = math.cos(latitude)
        path.append((ring * math.cos(longitude), ring * math.sin(longitude), math.sin(latitude)))
        longitude += math.sqrt(step * step - climb * climb) / ring
    if brush == "grab":
        x, y, z = path[0]
        path = [(x, y + radius / 2 * i / DABS, z) for i in range(DABS)]

    points: list[dict[str, object]] = []
    for i, place in enumerate(path):
        pixel = tuple(location_3d_to_region_2d(bpy.context.region, bpy.context.region_data, place))
        pen = {"pressure": 1, "size": 50, "pen_flip": False, "x_tilt": 0, "y_tilt": 0}
        where = {"location": place, "mouse": pixel, "mouse_event": pixel}
        points.append({"name": "", "time": i, "is_start": i == 0, **where, **pen})
    return points


def stroke(brush: str, radius: float, dabs: int = DABS) -> float:
    # Undo forgets a brush that is not an asset, so it is chosen again each time.
    bpy.context.scene.tool_settings.sculpt.brush = bpy.data.brushes[brush]
    bpy.data.brushes[brush].unprojected_radius = radius
    points = stroke_points(brush, radius)[:dabs]
    return milliseconds(lambda: bpy.ops.sculpt.brush_stroke("EXEC_DEFAULT", True, stroke=points))


def set_up() -> None:
    for each in list(bpy.data.objects):
        bpy.data.objects.remove(each)
    view = bpy.context.region_data
    view.view_perspective, view.view_location, view.view_distance = "ORTHO", (0, 0, 0), 4
    view.view_rotation = (0.5, 0.5, 0.5, 0.5)
    view.update()
    unified = bpy.context.scene.tool_settings.unified_paint_settings
    unified.use_unified_size = unified.use_unified_strength = False
    for name, settings in BRUSHES.items():
        brush = bpy.data.brushes.new(name, mode="SCULPT")
        brush.sculpt_tool, brush.curve_preset = name.upper(), "SMOOTH"
        brush.use_locked_size, brush.use_pressure_size = "SCENE", False
        for key, value in settings.items():
            setattr(brush, key, value)


def measure(mesh: str, brushes: str, radii: str, edge: str = "") -> dict[str, Any]:
    set_up()
    base = status_bytes("VmRSS")
    bpy.ops.wm.ply_import(filepath=mesh)
    vertices = len(bpy.context.object.data.vertices)
    bpy.ops.ed.undo_push()
    enter = milliseconds(lambda: bpy.ops.object.mode_set(mode="SCULPT"))
    bpy.ops.ed.undo_push()
    if edge:
        sculpt = bpy.context.scene.tool_settings.sculpt
        sculpt.detail_type_method, sculpt.detail_refine_method = "CONSTANT", "SUBDIVIDE_COLLAPSE"
        sculpt.constant_detail_resolution = 1 / float(edge)
        bpy.ops.sculpt.dynamic_topology_toggle("EXEC_DEFAULT", True)
    for _ in range(2):  # Undoing the very first stroke is a special case.
        stroke("draw", 0.05, dabs=2)

    runs = []
    for brush in brushes.split(","):
        for radius in map(float, radii.split(",")):
            repeats = range(1 if edge else 3)
            times = [(stroke(brush, radius), milliseconds(bpy.ops.ed.undo)) for _ in repeats]
            best, undo = map(min, zip(*times, strict=True))
            runs.append({"ms_per_dab": best / DABS, "undo_ms": undo})
    peak = (status_bytes("VmHWM") - base) / vertices
    return {"enter_ms": enter, "peak_bytes_per_vertex": peak, "runs": runs}


def main() -> None:
    try:
        window = bpy.context.window_manager.windows[0]
        area = next(each for each in window.screen.areas if each.type == "VIEW_3D")
        region = next(each for each in area.regions if each.type == "WINDOW")
        with bpy.context.temp_override(window=window, area=area, region=region):
            print(json.dumps(measure(*sys.argv[sys.argv.index("--") + 1 :])), flush=True)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


bpy.app.timers.register(main, first_interval=1.0)
