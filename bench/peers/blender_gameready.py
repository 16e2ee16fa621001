"""Times a sculpt's way to a GLB in Blender 4.3:
blender -b -P blender_gameready.py -- HIGH.ply OUT.glb

It keeps 10,000 triangles, and bakes normals at 2048 and occlusion at 1024 with 16 samples. Smooth
shading, the island margin and the ray distance are set as an artist would, since the defaults fail.
"""

import json
import math
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

TRIANGLES = 10000
RAY_DISTANCE = 0.005  # As a share of the diagonal
seconds: dict[str, float] = {}


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[name] = time.perf_counter() - start


def select(*objects: Any) -> None:
    for each in bpy.data.objects:
        each.select_set(each in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def load(path: str) -> Any:
    bpy.ops.wm.ply_import(filepath=path)
    high = bpy.context.selected_objects[0]
    high.rotation_euler.x = math.pi / 2
    high.data.shade_smooth()
    bpy.context.view_layer.update()
    return high


def decimate(high: Any) -> Any:
    low = high.copy()
    bpy.context.collection.objects.link(low)
    low.modifiers.new("decimate", "DECIMATE").ratio = TRIANGLES / len(high.data.polygons)
    result = low.evaluated_get(bpy.context.evaluated_depsgraph_get())
    low.data = bpy.data.meshes.new_from_object(result)
    low.modifiers.clear()
    return low


def unwrap(low: Any) -> None:
    select(low)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.smart_project(margin_method="FRACTION", island_margin=2 / 1024)
    bpy.ops.object.mode_set(mode="OBJECT")


def bake(tree: Any, kind: str, size: int, samples: int, distance: float) -> Any:
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.new(kind.lower(), size, size, is_data=True)
    tree.nodes.active = node
    bpy.context.scene.cycles.samples = samples
    bpy.ops.object.bake(
        type=kind, use_selected_to_active=True, cage_extrusion=distance, margin_type="EXTEND"
    )
    return node.outputs["Color"]


def connect(tree: Any, normals: Any, occlusion: Any) -> None:
    decode = tree.nodes.new("ShaderNodeNormalMap")
    tree.links.new(normals, decode.inputs["Color"])
    tree.links.new(decode.outputs["Normal"], tree.nodes["Principled BSDF"].inputs["Normal"])
    # The exporter finds occlusion only through a node group with this name and socket.
    sink = tree.nodes.new("ShaderNodeGroup")
    group = bpy.data.node_groups.new("glTF Material Output", "ShaderNodeTree")
    group.interface.new_socket("Occlusion", socket_type="NodeSocketFloat")
    sink.node_tree = group
    tree.links.new(occlusion, sink.inputs["Occlusion"])


def main(source: str, output: str) -> None:
    with stage("import"):
        high = load(source)
    with stage("decimate"):
        low = decimate(high)
    with stage("unwrap"):
        unwrap(low)
    scene = bpy.context.scene
    scene.render.engine, scene.world = "CYCLES", bpy.data.worlds.new("world")
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    low.visible_diffuse = low.visible_glossy = low.visible_shadow = False
    material = bpy.data.materials.new("baked")
    material.use_nodes = True
    low.data.materials.clear()
    low.data.materials.append(material)
    select(high, low)
    distance = RAY_DISTANCE * high.dimensions.length
    with stage("normal"):
        normals = bake(material.node_tree, "NORMAL", 2048, 1, distance)
    with stage("ao"):
        occlusion = bake(material.node_tree, "AO", 1024, 16, distance)
    with stage("export"):
        connect(material.node_tree, normals, occlusion)
        select(low)
        bpy.ops.export_scene.gltf(filepath=output, use_selection=True, export_tangents=True)


bpy.ops.wm.read_factory_settings(use_empty=True)
with stage("total"):
    main(*sys.argv[sys.argv.index("--") + 1 :])
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(json.dumps({"seconds": seconds, "peak_mb": peak}))
