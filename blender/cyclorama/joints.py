"""Turns Blender's rigid-body constraints into the engine's `Joint`."""

from __future__ import annotations

from collections import defaultdict

from bpy.types import Object, RigidBodyConstraint, Scene

from .bodies import moving_body_above
from .contents import instanced_by
from .parts import Part
from .problems import Problems
from .space import Json, columns, number, rigid

# Each of Blender's axes is this one of the world file's, and runs this way along it.
_AXES = {"x": (0, 1), "y": (2, -1), "z": (1, 1)}
_KINDS = {"lin": "linear", "ang": "angular"}
# A motor's force is what limits it, so it pulls as if with no give.
_MOTOR_DAMPING = 1e6


class _Constraint:
    """Reads one in metres and newtons."""

    def __init__(self, settings: RigidBodyConstraint, scene: Scene, metres: float) -> None:
        self._settings = settings
        self._metres = metres
        substeps = scene.rigidbody_world.substeps_per_frame if scene.rigidbody_world else 1
        # A joint breaks by the impulse in one of these.
        self._steps = scene.render.fps / scene.render.fps_base * substeps

    def _range(self, kind: str, axis: str) -> Json:
        settings = self._settings
        low, high = (getattr(settings, f"limit_{kind}_{axis}_{end}") for end in ("lower", "upper"))
        if not getattr(settings, f"use_limit_{kind}_{axis}") or low > high:
            return {}
        # Blender counts its limits of angle clockwise, but for a piston's.
        turn = 1 if settings.type == "PISTON" else -1
        factor = _AXES[axis][1] * (self._metres if kind == "lin" else turn)
        low, high = sorted((number(low * factor), number(high * factor)))
        return {"min": low, "max": high}

    def _limit(self, kind: str, axis: str, span: Json) -> list[Json]:
        return [{"kind": _KINDS[kind], "axes": [_AXES[axis][0]], **span}] if span else []

    def _piston(self) -> Json:
        limits = [
            limit
            for kind in _KINDS
            for axis in _AXES
            for limit in self._limit(kind, axis, self._range(kind, axis) if axis == "x" else {"min": 0, "max": 0})
        ]
        return {"limits": limits}

    def _generic(self) -> Json:
        pairs = [(kind, axis) for kind in _KINDS for axis in _AXES]
        return {"limits": [limit for kind, axis in pairs for limit in self._limit(kind, axis, self._range(kind, axis))]}

    def _springs(self) -> Json:
        drives: list[Json] = []
        for kind, infix in (("lin", ""), ("ang", "ang_")):
            factor = self._metres**2 if kind == "ang" else 1
            for axis in _AXES:
                if getattr(self._settings, f"use_spring_{infix}{axis}"):
                    spring = {
                        name: number(getattr(self._settings, f"spring_{name}_{infix}{axis}") * factor)
                        for name in ("stiffness", "damping")
                    }
                    drives.append({"kind": _KINDS[kind], "axis": _AXES[axis][0], **spring})
        return {"drives": drives}

    def _motor(self) -> Json:
        drives: list[Json] = []
        for kind, power in (("lin", 1), ("ang", 2)):
            if getattr(self._settings, f"use_motor_{kind}"):
                # It drives the first body, as seen from the second.
                speed = -getattr(self._settings, f"motor_{kind}_target_velocity")
                # Despite its name, Blender's simulation takes this as a force.
                most = getattr(self._settings, f"motor_{kind}_max_impulse") * self._metres**power
                drive = {"velocity": number(speed * (self._metres if kind == "lin" else 1)), "maxForce": number(most)}
                drives.append({"kind": _KINDS[kind], "axis": 0, "damping": _MOTOR_DAMPING, **drive})
        return {"drives": drives}

    def _of_its_type(self) -> Json:
        match self._settings.type:
            case "FIXED" | "POINT" as name:
                return {"type": name.lower()}
            case "HINGE":
                return {"type": "hinge", "axis": [0, 1, 0], **self._range("ang", "z")}
            case "SLIDER":
                return {"type": "slider", "axis": [1, 0, 0], **self._range("lin", "x")}
            case "PISTON":
                return {"type": "custom", **self._piston()}
            case "MOTOR":
                return {"type": "custom", **self._motor()}
            case "GENERIC_SPRING":
                return {"type": "custom", **self._generic(), **self._springs()}
            case _:
                return {"type": "custom", **self._generic()}

    def fields(self) -> Json:
        settings = self._settings
        fields = {**self._of_its_type(), "collide": not settings.disable_collisions, "enabled": settings.enabled}
        if settings.use_breaking and settings.type != "MOTOR":
            fields["breakForce"] = number(settings.breaking_threshold * self._steps * self._metres)
        return fields


def _instance_of(part: Part) -> Part | None:
    """The part that instances the collection which this one came from."""
    while part.parent:
        if instanced_by(part.parent.obj) and part.obj and part.obj.parent != part.parent.obj:
            return part.parent
        part = part.parent
    return None


def _frame(constraint: Part, body: Part) -> list[float]:
    """Where a constraint is in a body, with the body's stretch undone."""
    return columns(body.world.inverted_safe() @ rigid(constraint.world))


def add_joints(parts: list[Part], scene: Scene, metres: float, problems: Problems) -> None:
    bodies: dict[Part | None, dict[Object, Part]] = defaultdict(dict)
    for part in parts:
        if part.obj and part.physics.collides:
            bodies[_instance_of(part)][part.obj] = part
    for index, part in enumerate(parts):
        obj = part.obj
        if not obj or not part.is_exported or not obj.rigid_body_constraint:
            continue
        settings, near = obj.rigid_body_constraint, bodies[_instance_of(part)]
        first, second = (near.get(end) or bodies[None].get(end) for end in (settings.object1, settings.object2))
        if not first or not second or first is second:
            problems.warn(obj, "its constraint is left out, since it does not join two bodies that are exported")
            continue
        wholes = [(end.physics.motion == "STATIC" and moving_body_above(end)) or end for end in (first, second)]
        if all(whole.physics.motion != "DYNAMIC" for whole in wholes):
            continue
        fields = _Constraint(settings, scene, metres).fields()
        # Blender measures the second body from the first. A custom joint does so if it is on the first.
        own, other = (first, second) if fields["type"] == "custom" else (second, first)
        pivot = f"pivot {index}"
        joint = {"Joint": {**fields, "other": pivot}}
        own.add_child({"name": f"{obj.name} joint", "matrix": _frame(part, own), "components": joint})
        other.add_child({"id": pivot, "name": f"{obj.name} pivot", "matrix": _frame(part, other)})
