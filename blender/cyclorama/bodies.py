"""Turns each object's physics into the engine's `Body`, `Collider` and `Walkable`."""

from __future__ import annotations

import math

from bpy.types import Object, Scene

from .parts import Part
from .physics import RIGID_BODY
from .problems import Problems
from .shapes import Shapes
from .space import Json, number, numbers

_EARTH = [0, -9.81, 0]


def gravity_of(scene: Scene, metres: float) -> list[float]:
    """Blender's default is meant as Earth's, whatever the unit scale makes of it."""
    x, y, z = scene.gravity
    gravity = numbers((x, z, -y))
    weight = scene.rigidbody_world.effector_weights if scene.rigidbody_world else None
    factor = scene.use_gravity * (weight.gravity * weight.all if weight else 1) * (1 if gravity == _EARTH else metres)
    return numbers(factor * value for value in gravity)


def moving_body_above(part: Part) -> Part | None:
    return next((each for each in part.ancestors() if each.physics.collides and each.physics.motion != "STATIC"), None)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _collections(part: Part) -> frozenset[int] | None:
    """Blender's collision collections. The parts of a compound have those of their parent."""
    whole = (part.physics.motion == "STATIC" and moving_body_above(part)) or part
    body = whole.obj.rigid_body if whole.obj and whole.physics.collides else None
    return frozenset(index + 1 for index, is_in in enumerate(body.collision_collections) if is_in) if body else None


def _group(collections: frozenset[int]) -> str:
    return f"collections {'+'.join(map(str, sorted(collections))) or 'none'}"


def _filter(part: Part, in_use: list[frozenset[int]]) -> Json:
    """Blender's bodies meet if they share a collection. Said as whom each ignores, characters still meet them all."""
    physics, own = part.physics, _collections(part)
    apart = [] if own is None else [_group(other) for other in in_use if not own & other]
    lists = {
        "groups": _names(physics.groups) + ([_group(own)] if own is not None and apart else []),
        "collidesWith": _names(physics.collides_with),
        "ignores": _names(physics.ignores) + apart,
    }
    return {name: groups for name, groups in lists.items() if groups}


def _surface(part: Part, metres: float) -> Json:
    physics = part.physics
    fields: Json = {"friction": number(physics.friction), "restitution": number(min(physics.restitution, 1))}
    for name in ("friction", "restitution"):
        if physics.sources.get(name) == RIGID_BODY:
            fields[f"{name}Combine"] = "multiply"
    if physics.skin:
        fields["skin"] = number(physics.skin * metres)
    if physics.role != "SOLID":
        fields["role"] = physics.role.lower()
    return fields


def _shape(part: Part, obj: Object, is_dynamic: bool, problems: Problems) -> str:
    physics = part.physics
    if physics.shape == "AUTO":
        return "CONVEX_HULL" if is_dynamic or physics.role == "TRIGGER" else "MESH"
    pieces = (each for each in part.descendants() if each.physics.collides and each.physics.motion == "STATIC")
    if physics.shape == "COMPOUND" and not any(pieces):
        problems.warn(obj, "it is a compound parent with no static children, so its convex hull is used")
        return "CONVEX_HULL"
    if physics.shape == "MESH" and is_dynamic:
        problems.warn(obj, "a triangle mesh cannot be dynamic, so its convex hull is used. For hollows, use a compound")
        return "CONVEX_HULL"
    return physics.shape


def _rate(damping: float) -> float:
    """Blender gives the share of the speed that is gone after a second."""
    return number(-math.log(1 - min(damping, 0.9999)))


def _dynamic_body(part: Part, obj: Object, holds_origin: bool) -> Json:
    fields: Json = {"mass": number(part.physics.mass)}
    body = obj.rigid_body
    if body:
        fields.update(damping=_rate(body.linear_damping), angularDamping=_rate(body.angular_damping))
    if body and holds_origin:
        fields["centerOfMass"] = [0, 0, 0]
    return fields


def _add_body(part: Part, obj: Object, shapes: Shapes, fields: Json, problems: Problems) -> None:
    physics = part.physics
    whole = moving_body_above(part) if physics.motion == "STATIC" else None
    shape = _shape(part, obj, (whole or part).physics.motion == "DYNAMIC", problems)
    holds_origin = True
    if shape != "COMPOUND":
        points = shapes.add_collider(part, obj, shape, fields)
        if points is None:
            physics.kind = "NONE"
            return
        holds_origin = bool(((points.min(axis=0) <= 0) & (points.max(axis=0) >= 0)).all())
    if whole:
        return
    if physics.motion == "STATIC" and any(each.is_animated for each in (part, *part.ancestors())):
        physics.motion = "KINEMATIC"
    dynamics = _dynamic_body(part, obj, holds_origin) if physics.motion == "DYNAMIC" else {}
    part.set("Body", {"type": physics.motion.lower(), **dynamics})


def _is_scenery(part: Part | None) -> bool:
    """What is parented to a moving body or the player only rides along."""
    if part is None:
        return True
    carriers = (each.physics for each in part.ancestors())
    is_carried = any(each.kind == "PLAYER" or (each.collides and each.motion == "DYNAMIC") for each in carriers)
    is_stood_in_for = any(each.physics.collides and not each.has_mesh and each.is_drawn for each in part.ancestors())
    return part.physics.kind == "SCENERY" and not is_carried and not is_stood_in_for


def add_bodies(parts: list[Part], shapes: Shapes, metres: float, problems: Problems) -> None:
    in_use = sorted({each for each in map(_collections, parts) if each is not None}, key=sorted)
    for part in parts:
        if not part.obj:
            continue
        for complaint in part.physics.complaints:
            problems.warn(part.obj, complaint)
        if part.physics.collides:
            _add_body(part, part.obj, shapes, {**_surface(part, metres), **_filter(part, in_use)}, problems)
    for part in parts:
        if _is_scenery(part) != _is_scenery(part.parent):
            part.set("Walkable", {"enabled": _is_scenery(part)})
