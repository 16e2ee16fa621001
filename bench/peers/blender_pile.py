"""Times Blender's cloth on Fabric's pile scene: blender -b -P blender_pile.py -- SIDE

Its settings keep it within the stretch limits.
"""

import json
import math
import sys
import time

import bpy

FRAMES = 120
n = int(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.gravity = 60, (0, -9.81, 0)

bpy.ops.mesh.primitive_plane_add(size=6, rotation=(-math.pi / 2, 0, 0))
floor = bpy.context.object
floor.modifiers.new("collision", "COLLISION")
floor.collision.thickness_outer = 0.002
floor.collision.cloth_friction = 50  # percent

grid = [(i / (n - 1), j / (n - 1)) for j in range(n) for i in range(n)]
rest = [(u, 0.1 + v, 0.01 * math.sin(6 * math.pi * v + 2 * u)) for u, v in grid]
cells = [j * n + i for j in range(n - 1) for i in range(n - 1)]
mesh = bpy.data.meshes.new("sheet")
mesh.from_pydata(rest, [], [(k + n, k + n + 1, k + 1, k) for k in cells])
sheet = bpy.data.objects.new("sheet", mesh)
bpy.context.collection.objects.link(sheet)

cloth = sheet.modifiers.new("cloth", "CLOTH")
cloth.point_cache.frame_end = FRAMES + 1
settings, collisions = cloth.settings, cloth.collision_settings
settings.quality = 12
settings.time_scale = (1 / 60) / 0.001**0.5  # A cloth frame lasts √0.001 s at any frame rate.
settings.air_damping = 0.95  # 1/s at the default mass of a vertex
settings.tension_stiffness = settings.compression_stiffness = 120
settings.bending_stiffness = 0.5
collisions.use_collision = collisions.use_self_collision = True
collisions.distance_min = collisions.self_distance_min = 0.003
collisions.collision_quality = 3

scene.frame_set(1)
start = time.perf_counter()
for frame in range(2, FRAMES + 2):
    scene.frame_set(frame)
ms = 1000 * (time.perf_counter() - start) / FRAMES
last = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
print(json.dumps({"ms": ms, "top": max(vertex.co.y for vertex in last)}))
