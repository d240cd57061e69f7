"""Works out an object's physics. For each setting the panel wins, then a custom property, then Blender's rigid body."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.types import Object

from .settings import MESH_TYPES

PANEL, CUSTOM, RIGID_BODY = "panel", "custom property", "Rigid Body"
COLLISION_FILES = (".obj", ".stl", ".ply", ".glb")

_SHAPE_NAMES = {
    "BOX": ("box", "cube"),
    "SPHERE": ("sphere",),
    "CAPSULE": ("capsule",),
    "CYLINDER": ("cylinder",),
    "CONE": ("cone",),
    "CONVEX_HULL": ("convex", "convexmesh", "convexhull"),
    "MESH": ("mesh", "triangle", "trianglemesh", "triangular", "triangularmesh", "trimesh"),
    "COMPOUND": ("compound",),
}


@dataclass
class Physics:
    """The fields from `kind` to `ignores` are those of the panel."""

    kind: str = "SCENERY"
    motion: str = "STATIC"
    shape: str = "AUTO"
    collision_mesh: Object | str | None = None
    mass: float = 1
    skin: float = 0
    friction: float = 0.5
    restitution: float = 0
    role: str = "SOLID"
    groups: str = ""
    collides_with: str = ""
    ignores: str = ""
    # Where each setting that is not a default came from.
    sources: dict[str, str] = field(default_factory=dict)
    # The custom properties that were read, and why others could not be.
    consumed: set[str] = field(default_factory=set)
    complaints: list[str] = field(default_factory=list)

    @property
    def collides(self) -> bool:
        return self.kind in ("BODY", "ACTOR")

    def take(self, source: str, **values: object) -> None:
        for name, value in values.items():
            setattr(self, name, value)
            self.sources[name] = source


def _truth(value: object) -> bool:
    """Blender 3.4 has no boolean custom properties."""
    text = str(value).strip().lower()
    if text not in ("true", "yes", "1", "1.0", "false", "no", "0", "0.0"):
        raise ValueError("true or false")
    return text in ("true", "yes", "1", "1.0")


def _amount(value: object, least: float) -> float:
    try:
        amount = float(str(value))
    except ValueError:
        amount = math.nan
    if not least <= amount < 1e30:
        raise ValueError("a number above 0" if least > 0 else "a number from 0 up")
    return amount


def _shape(value: object) -> str:
    word = "".join(filter(str.isalpha, str(value).lower()))
    for shape, names in _SHAPE_NAMES.items():
        if word in names:
            return shape
    raise ValueError(f"one of {', '.join(names[0] for names in _SHAPE_NAMES.values())}")


def _collision_mesh(value: object) -> Object | str:
    if isinstance(value, str) and value.lower().endswith(COLLISION_FILES):
        path = bpy.path.abspath(value if value.startswith("//") or os.path.isabs(value) else f"//{value}")
        if os.path.isfile(path):
            return path
    if isinstance(value, str):
        # PhysX's cooked meshes cannot be read, but the object that one was made from may still be here.
        value = bpy.data.objects.get(value) or bpy.data.objects.get(value.removesuffix(".nxs"))
    if isinstance(value, Object) and value.type in MESH_TYPES:
        return value
    raise ValueError(f"the name of a mesh object, or the path of a {', '.join(COLLISION_FILES)} file that exists")


_CUSTOM: dict[str, tuple[str, Callable[[object], Any]]] = {
    "body": ("kind", lambda value: "BODY" if _truth(value) else "ACTOR"),
    "shape": ("shape", _shape),
    "static": ("motion", lambda value: "STATIC" if _truth(value) else "DYNAMIC"),
    "mass": ("mass", lambda value: _amount(value, 1e-30)),
    "skin": ("skin", lambda value: _amount(value, 0)),
    "file": ("collision_mesh", _collision_mesh),
}
# The others are common words, and alone they may mean anything.
_CUSTOM_SWITCHES = {"body", "shape", "static"}


def _read_rigid_body(obj: Object, physics: Physics) -> None:
    body = obj.rigid_body
    is_dynamic = body.type == "ACTIVE" and body.enabled
    is_part = obj.parent and obj.parent.rigid_body and obj.parent.rigid_body.collision_shape == "COMPOUND"
    physics.take(
        RIGID_BODY,
        kind="BODY",
        motion="STATIC" if is_part else "KINEMATIC" if body.kinematic else "DYNAMIC" if is_dynamic else "STATIC",
        shape=body.collision_shape,
        mass=body.mass,
    )
    surface = obj.parent.rigid_body if is_part else body
    physics.take(RIGID_BODY, friction=surface.friction, restitution=surface.restitution)
    if body.use_margin:
        physics.take(RIGID_BODY, skin=body.collision_margin)


def _read_custom(obj: Object, physics: Physics, has_physics: bool) -> None:
    values: dict[str, Any] = {}
    spellings = {typed.lower(): typed for typed in sorted(obj.keys())}
    for name, (_, read) in _CUSTOM.items():
        typed = spellings.get(name)
        if typed is None or not (has_physics or name in _CUSTOM_SWITCHES or values):
            continue
        try:
            values[name] = read(obj[typed])
        except ValueError as wanted:
            physics.complaints.append(f'its custom property "{typed}" is not used for physics: it must be {wanted}')
    if values and physics.kind == "SCENERY":
        physics.take(CUSTOM, kind="BODY", motion="DYNAMIC" if "mass" in values else "STATIC")
    physics.take(CUSTOM, **{_CUSTOM[name][0]: value for name, value in values.items()})
    physics.consumed.update(spellings[name] for name in values)


def _panel_settings(obj: Object) -> dict[str, object]:
    # Merely reading `obj.cyclorama` would add it to the user's file.
    if not obj.is_property_set("cyclorama"):
        return {}
    panel = obj.cyclorama
    chosen = {name: getattr(panel, name) for name in type(panel).__annotations__ if panel.is_property_set(name)}
    return {name: value for name, value in chosen.items() if value is not None}


def resolve(obj: Object) -> Physics:
    physics = Physics()
    if obj.type in ("LIGHT", "CAMERA"):
        return physics
    panel = _panel_settings(obj)
    if obj.rigid_body:
        _read_rigid_body(obj, physics)
    _read_custom(obj, physics, physics.collides or panel.get("kind") in ("BODY", "ACTOR"))
    physics.take(PANEL, **panel)
    return physics
