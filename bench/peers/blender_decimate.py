"""Times Decimate in Blender 4.3: blender -b -P blender_decimate.py -- IN.ply TRIANGLES OUT.ply"""

import json
import sys
import time

import bpy

source, triangles, target = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.ply_import(filepath=source)
model = bpy.context.object
model.modifiers.new("decimate", "DECIMATE").ratio = int(triangles) / len(model.data.polygons)
start = time.perf_counter()
bpy.context.view_layer.update()
seconds = time.perf_counter() - start
bpy.ops.wm.ply_export(filepath=target, export_selected_objects=True)
print(json.dumps({"seconds": seconds}))
