"""The export: a model from Blender's glTF exporter, and a world file that places it and says the rest."""

from __future__ import annotations

from collections.abc import Iterable

import bpy
from bpy.types import Object

from .at_rest import at_rest
from .bodies import add_bodies, gravity_of
from .contents import Contents
from .gltf import Model
from .joints import add_joints
from .lighting import add_cameras, add_lights, environment_of
from .losses import warn_of_lost_meshes, warn_of_lost_physics
from .output import output_to, with_extension
from .parts import MODEL_ID
from .placing import correct_placing
from .player import EYES_ID, player_nodes
from .problems import ExportError, Problems
from .shapes import Shapes
from .space import Json, is_finite, number
from .speakers import add_speakers


def export_world(
    filepath: str,
    *,
    selection: Iterable[Object] | None = None,
    physics: bool = True,
    animation: str = "TIMELINE",
) -> list[str]:
    """Writes the current scene as `NAME.world.json`, and returns the warnings. Raises `ExportError`."""
    scene, problems = bpy.context.scene, Problems()
    metres = number(scene.unit_settings.scale_length) if scene.unit_settings.system != "NONE" else 1
    contents = Contents(bpy.context, selection, physics)
    with output_to(with_extension(bpy.path.abspath(filepath))) as output:
        model_path, model_url = output.side_file(".glb")
        with at_rest(bpy.context, contents):
            model = Model(contents, problems)
            model.write(str(model_path), animation)
            parts = model.parts
            if not parts:
                raise ExportError(f"Nothing is {'in the scene' if selection is None else 'selected'} to export.")
            warn_of_lost_meshes(parts, problems)
            correct_placing(parts)
            root: Json = {"id": MODEL_ID, "name": output.stem, "model": model_url, "scale": metres}
            world: Json = {"format": "cyclorama-world", "version": 1, "nodes": [root]}
            settings = {"Environment": environment_of(scene, add_lights(parts, metres, problems), output, problems)}
            camera = add_cameras(parts, scene, metres)
            settings |= add_speakers(parts, scene, metres, output, problems)
            if physics:
                warn_of_lost_physics(parts, contents, problems)
                shapes = Shapes(parts, output, problems)
                add_bodies(parts, shapes, metres, problems)
                add_joints(parts, scene, metres, problems)
                settings["PhysicsSettings"] = {"gravity": gravity_of(scene, metres)}
                players = player_nodes(parts, metres, problems)
                root["components"] = {"Walkable": {}}
                world["nodes"] += players
                camera = EYES_ID if players else camera
                if shapes.geometries:
                    world["assets"] = {"geometry": shapes.geometries}
        if animation == "TIMELINE" and model.clips:
            root["play"] = model.clips[0]
        if camera:
            world["camera"] = camera
        root["parts"] = {part.path: part.overrides for part in parts if part.overrides}
        world["nodes"].append({"id": "settings", "name": "world settings", "components": settings})
        for owner, written in [(scene, settings), *((part.obj, part.overrides) for part in parts if part.obj)]:
            if not is_finite(written):
                problems.refuse(owner, "one of its settings is not a number (NaN). Type it in again")
        problems.raise_refusals()
        output.finish(world)
    return problems.warnings
