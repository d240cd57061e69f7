"""Builds a small level: stairs up to a terrace, crates, a see-saw, a door and a lift.

blender --background --python example_level.py -- level.world.json

It saves level.blend too. With the add-on installed, it also runs from Blender's text editor.
"""

import math
import sys
from pathlib import Path

import addon_utils
import bpy
from bpy.types import Material, Object

Triple = tuple[float, float, float]

STEPS, RISE, RUN = 10, 0.18, 0.3


def paint(name: str, color: Triple, roughness: float = 0.8) -> Material:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    material.diffuse_color = (*color, 1)
    surface = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    surface.inputs["Base Color"].default_value = (*color, 1)
    surface.inputs["Roughness"].default_value = roughness
    return material


def named(name: str, material: Material | None = None) -> Object:
    """The object that was just added."""
    obj = bpy.context.object
    obj.name = name
    if material:
        obj.data.materials.append(material)
    return obj


def box(name: str, size: Triple, middle: Triple, material: Material | None = None) -> Object:
    bpy.ops.mesh.primitive_cube_add(size=1, location=middle)
    bpy.context.object.scale = size
    bpy.ops.object.transform_apply(location=False, rotation=False)
    return named(name, material)


def rigid_body(obj: Object, mass: float | None = None) -> Object:
    """Blender's own settings, on the object that was just added. With no mass it is passive."""
    bpy.ops.rigidbody.object_add(type="ACTIVE" if mass else "PASSIVE")
    obj.rigid_body.collision_shape = "BOX"
    obj.rigid_body.mass = mass or 1
    obj.rigid_body.friction = 0.8
    return obj


def hinge(name: str, place: Triple, turn: Triple, ends: tuple[Object, Object], most: float) -> None:
    """It turns about its own Z."""
    bpy.ops.object.empty_add(type="ARROWS", radius=0.3, location=place, rotation=turn)
    bpy.ops.rigidbody.constraint_add(type="HINGE")
    joint = named(name).rigid_body_constraint
    joint.object1, joint.object2 = ends
    joint.use_limit_ang_z, joint.limit_ang_z_lower, joint.limit_ang_z_upper = True, -most, most


def build_terrace(stone: Material, wood: Material) -> None:
    height = STEPS * RISE
    # One step and a modifier. Meshes with no settings are solid as they are drawn.
    stairs = box("Stairs", (2, 2 * RUN, RISE), (0, 2 + RUN, RISE / 2), paint("Brick", (0.5, 0.2, 0.12)))
    array = stairs.modifiers.new("Steps", "ARRAY")
    array.count, array.relative_offset_displace = STEPS, (0, 0.5, 1)
    box("Terrace", (6, 4, height - 0.01), (0, 4 + STEPS * RUN, height / 2), stone)

    rail = box("Rail", (6, 0.1, 2), (0, 6 + STEPS * RUN, height + 1))
    rail.display_type = "WIRE"
    rail.cyclorama.kind, rail.cyclorama.shape, rail.cyclorama.role = "ACTOR", "BOX", "BARRIER"

    bpy.ops.object.empty_add(type="CUBE", location=(0, 4 + STEPS * RUN, height + 1))
    goal = named("Goal")
    goal.cyclorama.kind, goal.cyclorama.role = "ACTOR", "TRIGGER"
    goal["message"] = "You made it"

    lift = box("Lift", (1.6, 1.6, 0.1), (3.85, 4 + STEPS * RUN, 0.05), wood)
    lift.cyclorama.kind, lift.cyclorama.shape, lift.cyclorama.motion = "BODY", "BOX", "KINEMATIC"
    for frame, level in ((1, 0.05), (40, 0.05), (110, height - 0.05), (150, height - 0.05), (220, 0.05)):
        lift.location.z = level
        lift.keyframe_insert("location", frame=frame)


def build_toys(stone: Material, wood: Material, red: Material) -> None:
    for index, place in enumerate(((-2.9, 2.4, 0.3), (-2.2, 2.5, 0.3), (-2.55, 2.45, 0.9))):
        rigid_body(box(f"Crate {index + 1}", (0.6, 0.6, 0.6), place, wood), 12)

    pivot = rigid_body(box("Pivot", (0.15, 0.6, 0.4), (3.6, 2, 0.2), stone))
    plank = rigid_body(box("See-saw", (3, 0.5, 0.06), (3.6, 2, 0.45), wood), 15)
    hinge("See-saw hinge", (3.6, 2, 0.45), (math.pi / 2, 0, 0), (pivot, plank), 0.25)

    post = rigid_body(box("Post", (0.15, 0.15, 2.1), (-4.6, 0, 1.05), stone))
    door = rigid_body(box("Door", (1, 0.05, 2), (-4, 0, 1.05), red), 15)
    hinge("Door hinge", (-4.5, 0, 1.05), (0, 0, 0), (post, door), 1.8)

    # Custom properties do as well as the panel.
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.25, location=(1.8, 0.5, 1.5))
    bpy.ops.object.shade_smooth()
    ball = named("Ball", red)
    ball["shape"], ball["static"], ball["mass"] = "sphere", False, 0.6


def build_surroundings() -> None:
    bpy.ops.mesh.primitive_plane_add(size=30, location=(0, 3, 0))
    rigid_body(named("Ground", paint("Grass", (0.16, 0.27, 0.1))))
    bpy.ops.object.light_add(type="SUN", location=(0, 0, 8), rotation=(0.7, 0, 1.15))
    named("Sun").data.energy = 3.5
    bpy.ops.object.camera_add(location=(6.5, -9, 5), rotation=(1.25, 0, 0.5))
    bpy.context.scene.camera = named("Overview")
    bpy.context.object.data.lens = 38
    sky = bpy.context.scene.world = bpy.data.worlds.new("Sky")
    sky.use_nodes = True
    background = next(node for node in sky.node_tree.nodes if node.type == "BACKGROUND")
    background.inputs["Color"].default_value = (0.25, 0.36, 0.55, 1)
    bpy.context.scene.view_settings.view_transform = "Standard"


def main() -> None:
    if not hasattr(bpy.types.Scene, "cyclorama"):
        sys.path.insert(0, str(Path(__file__).parent))
        addon_utils.enable("cyclorama", default_set=True)
    if bpy.app.background:
        bpy.data.batch_remove(list(bpy.data.objects))
    stone, wood = paint("Stone", (0.5, 0.47, 0.42)), paint("Wood", (0.45, 0.25, 0.1))
    build_surroundings()
    build_terrace(stone, wood)
    build_toys(stone, wood, paint("Red", (0.6, 0.06, 0.04), 0.4))
    bpy.ops.cyclorama.add_player_start()
    bpy.context.object.location = (0, -3, 0)
    bpy.context.scene.frame_set(1)
    if "--" in sys.argv:
        world = Path(sys.argv[-1]).absolute()
        world.parent.mkdir(parents=True, exist_ok=True)
        # Saved first, the file remembers its export by a relative path.
        bpy.ops.wm.save_as_mainfile(filepath=str(world.with_name(f"{world.name.removesuffix('.world.json')}.blend")))
        bpy.ops.export_scene.cyclorama(filepath=str(world))
        bpy.context.preferences.filepaths.save_version = 0
        bpy.ops.wm.save_mainfile()


main()
