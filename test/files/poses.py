"""Run by Blender. Writes, as JSON, where it puts every vertex of some models at some frames.

Its arguments are the file to write and a JSON list of { file, frames, action?, swelling? }. With `swelling`, a scene
is made here and exported to `file`; otherwise `file` is imported.
"""

import json
import sys

import bpy
import numpy

# Debian's Blender still uses this name, which Debian's NumPy has dropped.
numpy.bool = bool
output, jobs = sys.argv[-2], json.loads(sys.argv[-1])


def key(target, path, values):
    for frame, value in values.items():
        setattr(target, path, value)
        target.keyframe_insert(path, frame=frame)


def make_own(file, swelling):
    """A tube that two bones bend and a shape swells, on a rig that moves, beside a box that tumbles."""
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 24
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    upper = rig.data.edit_bones.new("upper")
    upper.head, upper.tail, upper.parent = (0, 0, 1), (0.2, 0, 2), rig.data.edit_bones["Bone"]
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.mesh.primitive_uv_sphere_add(segments=6, ring_count=6)
    tube = bpy.context.object
    groups = [tube.vertex_groups.new(name=name) for name in ("Bone", "upper")]
    for vertex in tube.data.vertices:
        share = (vertex.co.z + 1) / 2
        vertex.co = (vertex.co.x * 0.3, vertex.co.y * 0.2, share * 2)
        groups[0].add([vertex.index], 1 - share, "REPLACE")
        groups[1].add([vertex.index], share, "REPLACE")
    tube.parent = rig
    tube.modifiers.new("skin", "ARMATURE").object = rig
    tube.shape_key_add(name="Basis")
    swell = tube.shape_key_add(name="swell")
    for point in swell.data:
        point.co.x *= 3
    key(swell, "value", {0: 0, 24: swelling})
    key(rig, "location", {0: (0, 0, 0), 24: (1, 2, 0.5)})
    for bone, turn in zip(rig.pose.bones, [(0.5, 0.8, 0), (-0.4, 0, 1.2)], strict=True):
        bone.rotation_mode = "XYZ"
        key(bone, "rotation_euler", {0: (0, 0, 0), 15: turn, 24: (0, 0.3, 0)})
    bpy.ops.mesh.primitive_cube_add(size=0.5, location=(-2, 0, 1))
    key(bpy.context.object, "rotation_euler", {0: (0, 0, 0), 24: (4, 1, 2)})
    key(bpy.context.object, "scale", {0: (1, 1, 1), 24: (1, 2, 0.5)})
    bpy.context.scene.frame_set(0)
    if file.endswith(".fbx"):
        as_one_take = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False}
        bpy.ops.export_scene.fbx(filepath=file, bake_anim_simplify_factor=0, **as_one_take)
    elif file.endswith(".dae"):
        bpy.ops.wm.collada_export(filepath=file)
    else:
        bpy.ops.export_scene.gltf(filepath=file, export_nla_strips=False)


def choose(name):
    """Importers put the clip's name in that of the action, which here is always a skeleton's."""
    rig = next(each for each in bpy.data.objects if each.type == "ARMATURE")
    for track in rig.animation_data.nla_tracks:
        track.mute = True
    rig.animation_data.action = next(each for each in bpy.data.actions if name in each.name)


def keep_four_joints():
    """As the engine does."""
    for mesh in [each for each in bpy.data.objects if each.type == "MESH"]:
        for vertex in mesh.data.vertices:
            for _, group in sorted([(each.weight, each.group) for each in vertex.groups])[:-4]:
                mesh.vertex_groups[group].remove([vertex.index])


def vertices(frame):
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [each.evaluated_get(graph) for each in bpy.context.scene.objects if each.type == "MESH"]
    points = [mesh.matrix_world @ vertex.co for mesh in meshes for vertex in mesh.data.vertices]
    return [number for x, y, z in points for number in (x, z, -y)]


results = []
for job in jobs:
    bpy.ops.wm.read_homefile(use_empty=True)
    if "swelling" in job:
        make_own(job["file"], job["swelling"])
    elif job["file"].endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=job["file"], anim_offset=0)
    else:
        bpy.ops.import_scene.gltf(filepath=job["file"])
    if job.get("action"):
        choose(job["action"])
    keep_four_joints()
    scene = bpy.context.scene.render
    results.append([{"time": frame * scene.fps_base / scene.fps, "points": vertices(frame)} for frame in job["frames"]])
with open(output, "w") as out:
    json.dump(results, out)
