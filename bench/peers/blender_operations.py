"""Times Blender 4.3 at the work of bench/jobs/operations_blender.mjs, on the files that it wrote.

    xvfb-run blender -P blender_operations.py -- FOLDER OBJECTS

Each figure leaves out changes of mode, and uses the data API where an operator is slower.
"""

import json
import os
import sys
import time
import traceback
from collections.abc import Callable

import bpy
from mathutils import Vector

folder, count = sys.argv[sys.argv.index("--") + 1 :]
os.chdir(folder)
seconds: dict[str, float] = {}
wm, sculpt = bpy.ops.wm, bpy.ops.sculpt


def timed(label: str, work: Callable[..., object], *args: object, **options: object) -> None:
    start = time.perf_counter()
    work(*args, **options)
    bpy.context.view_layer.update()
    seconds[label] = time.perf_counter() - start


def clear() -> None:
    if bpy.context.object:
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.batch_remove([each for each in bpy.data.objects if each.type == "MESH"])
    bpy.data.batch_remove(list(bpy.data.meshes))


def load(file: str) -> None:
    clear()
    wm.ply_import(filepath=file)


def modify(label: str, kind: str, **settings: int) -> None:
    modifier = bpy.context.object.modifiers.new("", kind)
    for name, value in settings.items():
        setattr(modifier, name, value)
    timed(label, bpy.ops.object.modifier_apply, modifier=modifier.name)


def shape() -> None:
    clear()
    timed("add.sphere", bpy.ops.mesh.primitive_ico_sphere_add, subdivisions=8)
    load("cube.ply")
    modify("mesh.subdivide", "SUBSURF", levels=1)
    load("scan.ply")
    modify("mesh.smooth", "SMOOTH", iterations=10)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    timed("mesh.symmetrize", bpy.ops.mesh.symmetrize)


def mask() -> None:
    load("scan.ply")
    vertices = bpy.context.object.data.vertices
    upper = bpy.context.object.data.attributes.new(".sculpt_mask", "FLOAT", "POINT")
    upper.data.foreach_set("value", [float(each.co.y > 0) for each in vertices])
    bpy.ops.object.mode_set(mode="SCULPT")
    for label, kind in {"blur": "SMOOTH", "grow": "GROW", "shrink": "SHRINK"}.items():
        timed(f"mask.{label}", sculpt.mask_filter, filter_type=kind, auto_iteration_count=False)
    timed("mask.invert", bpy.ops.paint.mask_flood_fill, mode="INVERT")
    timed("sculpt.hide", bpy.ops.paint.hide_show_masked, action="HIDE")
    timed("sculpt.reveal", bpy.ops.paint.hide_show_all, action="SHOW")
    timed("mask.extract", bpy.ops.mesh.paint_mask_extract, apply_shrinkwrap=False)


def picture() -> None:
    image = bpy.data.images.load(os.path.abspath("canvas.png"))
    image.pixels[0] = 0.5
    timed("export.texture", image.save, filepath=os.path.abspath("canvas.copy.png"))

    load("scan.ply")
    bpy.context.object.data.shade_smooth()
    scene = bpy.context.scene
    scene.camera.location = Vector((0, 0, 4))
    scene.camera.rotation_euler = (0, 0, 0)
    scene.render.resolution_x, scene.render.resolution_y = 1280, 720
    scene.render.filepath = os.path.abspath("blender.png")
    scene.eevee.taa_render_samples = 8
    for label, engine in {"matcap": "WORKBENCH", "pbr": "EEVEE_NEXT"}.items():
        scene.render.engine = f"BLENDER_{engine}"
        timed(f"render {label}", bpy.ops.render.render, write_still=True)


def crowd() -> None:
    load("part.ply")
    first = bpy.context.object

    def add() -> None:
        for i in range(1, int(count)):
            part = bpy.data.objects.new(f"part{i}", first.data.copy())
            part.location.x = 3 * i
            bpy.context.collection.objects.link(part)

    timed("add.cube", add)
    timed("export glb", bpy.ops.export_scene.gltf, filepath="crowd.copy.glb")
    timed("export obj", wm.obj_export, filepath="crowd.copy.obj")
    timed("save", wm.save_as_mainfile, filepath=os.path.abspath("crowd.blend"), compress=True)
    clear()
    timed("import obj", wm.obj_import, filepath="crowd.obj")
    clear()
    timed("import glb", bpy.ops.import_scene.gltf, filepath="crowd.glb")


def main() -> None:
    try:
        window = bpy.context.window_manager.windows[0]
        area = next(each for each in window.screen.areas if each.type == "VIEW_3D")
        with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
            for part in (shape, mask, picture, crowd):
                part()
        timed("open", wm.open_mainfile, filepath=os.path.abspath("crowd.blend"))
        print(json.dumps(seconds), flush=True)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


bpy.app.timers.register(main, first_interval=1.0, persistent=True)
