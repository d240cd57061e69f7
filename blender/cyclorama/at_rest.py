"""Puts the scene in the state that is exported, and afterwards back as the user had it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
from bpy.types import Context, Object, bpy_struct

from .contents import Contents


def _put_back_pose(obj: Object, undo: ExitStack) -> None:
    """A change of frame discards a pose that has not been keyed yet."""
    for owner in (obj, *(obj.pose.bones if obj.pose else ())):
        for name in ("location", "rotation_euler", "rotation_quaternion", "scale"):
            undo.callback(setattr, owner, name, getattr(owner, name).copy())


@contextmanager
def at_rest(context: Context, contents: Contents) -> Iterator[None]:
    """In object mode at frame 0, with nothing simulated, and with all that is disabled in viewports evaluated."""
    scene, active = context.scene, context.view_layer.objects.active
    with ExitStack() as undo:

        def change(owner: bpy_struct, name: str, value: object) -> None:
            if getattr(owner, name) != value:
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)

        if active and active.mode != "OBJECT":
            undo.callback(bpy.ops.object.mode_set, mode=active.mode)
            bpy.ops.object.mode_set(mode="OBJECT")
        for obj in contents.physics:
            if obj.animation_data and not obj.library:
                _put_back_pose(obj, undo)
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        if scene.rigidbody_world:
            change(scene.rigidbody_world, "enabled", False)
        for top in (scene.collection, *contents.collections):
            for collection in (top, *top.children_recursive):
                change(collection, "hide_viewport", False)
        for obj in (*contents.physics, *contents.collision_meshes):
            change(obj, "hide_viewport", False)
        scene.frame_set(0)
        yield
