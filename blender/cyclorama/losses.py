"""Warns of what Blender shows or simulates, and the world will not."""

from __future__ import annotations

import bpy

from .contents import Contents
from .parts import Part
from .problems import Problems

# Of these kinds of object, one that gives no mesh had none to show.
_NEVER_LOST = ("EMPTY", "LIGHT", "CAMERA", "ARMATURE", "MESH", "CURVE", "LATTICE", "SPEAKER", "LIGHT_PROBE")


def warn_of_lost_meshes(parts: list[Part], problems: Problems) -> None:
    drawn = {part.obj: part for part in parts if part.obj and part.is_drawn}
    for obj, part in drawn.items():
        if obj.type not in _NEVER_LOST and not part.has_mesh:
            problems.warn(obj, "glTF cannot hold this kind of object. If it should be seen, convert it to a mesh")
        if obj.type == "MESH" and obj.data.shape_keys and any(each.type != "ARMATURE" for each in obj.modifiers):
            problems.warn(obj, "it has modifiers, so its shape keys are fixed as they stand")
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        maker = instance.parent.original if instance.is_instance else None
        if maker in drawn and maker.type == "MESH" and not drawn[maker].children:
            problems.warn(maker, "the instances that it makes are left out. End its nodes with Realize Instances")


def warn_of_lost_physics(parts: list[Part], contents: Contents, problems: Problems) -> None:
    for obj in sorted(contents.collision_meshes, key=lambda each: each.name):
        own = contents.physics.get(obj)
        if own and own.collides and own.motion == "DYNAMIC":
            problems.warn(obj, "it is another object's collision mesh, so it is not exported as a body itself")
    for part in parts:
        obj = part.obj
        if not obj or not part.is_exported:
            continue
        if any(each.type in ("CLOTH", "SOFT_BODY") for each in obj.modifiers):
            problems.warn(obj, "its cloth or soft body is not exported. Give it a SoftBody from a script")
        if obj.field and obj.field.type != "NONE":
            problems.warn(obj, "its force field is not exported. Give it a ForceField from a script")
        body = obj.rigid_body
        if body and part.physics.motion == "DYNAMIC" and body.use_deactivation and body.use_start_deactivated:
            problems.warn(obj, "Start Deactivated is not exported, so it falls unless it rests on something")
