"""Times the voxel remesh of Blender 3.4: blender -b -P blender_remesh.py -- MESH.stl VOXEL_SIZE"""

import json
import sys
import time

import bpy

path, voxel_size = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.stl_import(filepath=path)
mesh = bpy.context.object.data
mesh.remesh_voxel_size = float(voxel_size)
start = time.perf_counter()
bpy.ops.object.voxel_remesh()
seconds = time.perf_counter() - start
print(json.dumps({"seconds": seconds, "vertices": len(bpy.context.object.data.vertices)}))
