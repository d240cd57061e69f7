"""What the scripts in the tests of the add-on can use. Blender runs this, and then the script in its last argument."""

import json
import math
import os
import sys
from pathlib import Path

import addon_utils
import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[2] / "blender"))
addon_utils.enable("cyclorama", default_set=True, handle_error=sys.exit)
bpy.data.batch_remove(list(bpy.data.objects))
scene = bpy.context.scene
result = {}


def add(kind, name, at=(0, 0, 0), scale=(1, 1, 1), turn=(0, 0, 0), parent=None, **options):
    """A mesh primitive, an empty, a light or a camera. A parent is set as Ctrl+P does it."""
    adder = f"{kind}_add" if kind in ("empty", "light", "camera") else None
    (getattr(bpy.ops.object, adder) if adder else getattr(bpy.ops.mesh, f"primitive_{kind}_add"))(**options)
    obj = bpy.context.object
    obj.name, obj.location, obj.scale, obj.rotation_euler = name, at, scale, turn
    if parent:
        bpy.context.view_layer.update()
        obj.parent, obj.matrix_parent_inverse = parent, parent.matrix_world.inverted()
    return obj


def cube(name, at=(0, 0, 0), scale=(1, 1, 1), **options):
    return add("cube", name, at, scale, size=1, **options)


def assign(target, **values):
    for name, value in values.items():
        setattr(target, name, value)
    return target


def panel(obj, **values):
    assign(obj.cyclorama, **values)
    return obj


def custom(obj, **values):
    for name, value in values.items():
        obj[name] = value
    return obj


def rigid(obj, **values):
    bpy.context.view_layer.objects.active = obj
    bpy.ops.rigidbody.object_add()
    assign(obj.rigid_body, **values)
    return obj


def constraint(kind, first, second, at=(0, 0, 0), turn=(0, 0, 0), **values):
    obj = add("empty", f"{second.name} {kind.lower()}", at, turn=turn)
    bpy.ops.rigidbody.constraint_add(type=kind)
    assign(obj.rigid_body_constraint, object1=first, object2=second, **values)
    return obj


def paint(obj, name, color):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    surface = material.node_tree.nodes["Principled BSDF"]
    surface.inputs["Base Color"].default_value = (*color, 1)
    surface.inputs["Roughness"].default_value = 1
    obj.data.materials.append(material)
    return material


def key(obj, path, values):
    for frame, value in values.items():
        setattr(obj, path, value)
        obj.keyframe_insert(path, frame=frame)
    return obj


def collect(name, *objects, linked=True):
    collection = bpy.data.collections.new(name)
    for obj in objects:
        for old in obj.users_collection:
            if not old.name.startswith("RigidBody"):
                old.objects.unlink(obj)
        collection.objects.link(obj)
    if linked:
        scene.collection.children.link(collection)
    return collection


def instance(name, collection, at=(0, 0, 0), **options):
    return assign(add("empty", name, at, **options), instance_type="COLLECTION", instance_collection=collection)


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)


def export(name="level", **options):
    """Through the operator. Returns the warnings, or the lines of the refusal."""
    try:
        bpy.ops.export_scene.cyclorama(filepath=os.path.abspath(name), **options)
    except RuntimeError as error:
        if "Nothing was exported" not in str(error):
            raise
    result["reports"] = [text for _, text in sys.modules["cyclorama"].operators.last_reports[scene.name_full]]
    return result["reports"]


def y_up(vector):
    return [vector[0], vector[2], -vector[1]]


def shown_bounds(names=None):
    """Of each mesh instance as Blender places it, by name, in the engine's axes."""
    bounds = {}
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        name = f"{each.parent.name}/{each.object.name}" if each.is_instance else each.object.name
        if each.object.type == "MESH" and (names is None or name in names):
            points = [y_up(each.matrix_world @ vertex.co) for vertex in each.object.data.vertices]
            axes = list(zip(*points, strict=True))
            bounds[name] = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
    return bounds


def simulate(seconds):
    """Where Blender's own simulation has each rigid body after that time."""
    frames = round(seconds * scene.render.fps)
    scene.frame_end = scene.rigidbody_world.point_cache.frame_end = frames + 2
    for frame in range(1, frames + 2):
        scene.frame_set(frame)
    poses = {}
    for obj in scene.objects:
        if obj.rigid_body:
            position, turn, _ = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world.decompose()
            poses[obj.name] = {"position": y_up(position), "rotation": [*y_up(turn[1:]), turn.w]}
    return poses


def render(name, width, height, samples=32):
    """With Cycles, and with no bounced light, which the engine lacks."""
    assign(scene.render, engine="CYCLES", resolution_x=width, resolution_y=height, resolution_percentage=100)
    assign(scene.render, filepath=os.path.abspath(name), dither_intensity=0)
    assign(scene.cycles, samples=samples, use_denoising=False, max_bounces=0)
    bpy.ops.render.render(write_still=True)


pi = math.pi
exec(sys.argv[-1])
Path("result.json").write_text(json.dumps(result))
