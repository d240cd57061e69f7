"""Bakes the irradiance of some quads with Cycles: blender -b -P cycles.py -- JOB.json

Each run's image goes beside the job, as RGBA floats from the bottom row up, and its times to times.json.
"""

import json
import math
import sys
import time
from pathlib import Path

import bpy
import numpy


def material_of(quad: dict, image: bpy.types.Image) -> bpy.types.Material:
    material = bpy.data.materials.new(quad["name"])
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    if any(quad["emission"]):
        # Cycles emits from both sides, and the engine from the front.
        shader = nodes.new("ShaderNodeEmission")
        shader.inputs["Color"].default_value = (*quad["emission"], 1)
        front = nodes.new("ShaderNodeMath")
        front.operation = "SUBTRACT"
        front.inputs[0].default_value = 1
        links.new(nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], front.inputs[1])
        links.new(front.outputs[0], shader.inputs["Strength"])
    else:
        shader = nodes.new("ShaderNodeBsdfDiffuse")
        shader.inputs["Color"].default_value = (*quad["color"], 1)
    links.new(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image = image
    return material


def build(quads: list[dict], image: bpy.types.Image) -> None:
    mesh = bpy.data.meshes.new("box")
    faces = [[4 * index + i for i in face] for index in range(len(quads)) for face in ((0, 1, 2), (0, 2, 3))]
    mesh.from_pydata([corner for quad in quads for corner in quad["corners"]], [], faces)
    uvs = mesh.uv_layers.new()
    for loop in mesh.loops:
        uvs.data[loop.index].uv = quads[loop.vertex_index // 4]["uvs"][loop.vertex_index % 4]
    for quad in quads:
        mesh.materials.append(material_of(quad, image))
    for polygon in mesh.polygons:
        polygon.material_index = polygon.index // 2
    box = bpy.data.objects.new("box", mesh)
    bpy.context.collection.objects.link(box)
    bpy.context.view_layer.objects.active = box
    box.select_set(True)


def main() -> None:
    path = Path(sys.argv[-1])
    job = json.loads(path.read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    image = bpy.data.images.new("light", *job["size"], float_buffer=True, is_data=True)
    build(job["quads"], image)
    bpy.context.scene.render.engine = "CYCLES"
    cycles = bpy.context.scene.cycles
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.max_bounces = cycles.diffuse_bounces = 256
    cycles.sample_clamp_indirect = 0
    times = []
    for index, samples in enumerate(job["runs"]):
        cycles.samples, cycles.seed = samples, index
        wall, cpu = time.perf_counter(), time.process_time()
        bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0)
        times.append({"seconds": time.perf_counter() - wall, "cpu": time.process_time() - cpu})
        # The pass is what matt white would send back.
        (numpy.array(image.pixels[:]) * math.pi).astype("<f4").tofile(path.with_name(f"{index}.bin"))
    path.with_name("times.json").write_text(json.dumps(times))


main()
