"""The shape of each collider, in the terms of the engine's `Collider`."""

from __future__ import annotations

import base64
import hashlib
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from .meshes import Triangles, triangles_of
from .output import Output
from .parts import Part
from .problems import Problems
from .space import Json, Points, number, numbers, transformed, y_up

# What a flat box or hull is given, as a share of its length.
_THICKNESS = 1e-4
_ROUND = ("SPHERE", "CAPSULE", "CYLINDER", "CONE")
_CUBE = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], np.float32)


def _base64(array: np.ndarray, kind: str) -> str:
    return base64.b64encode(array.astype(kind).tobytes()).decode()


def _round_shape(shape: str, size: Points) -> Json:
    """Sized as Blender sizes them."""
    if shape == "SPHERE":
        return {"shape": "sphere", "radius": number(size.max() / 2)}
    radius = max(size[0], size[2]) / 2
    if shape == "CAPSULE":
        return {"shape": "capsule", "radius": number(radius), "height": number(max(size[1], 2 * radius))}
    cylinder = {"shape": "cylinder", "radius": number(radius), "height": number(size[1])}
    return {**cylinder, "topRadius": 0} if shape == "CONE" else cylinder


class Shapes:
    def __init__(self, parts: list[Part], output: Output, problems: Problems) -> None:
        # Collision meshes by name. Equal ones are written once.
        self.geometries: dict[str, Json] = {}
        self._output = output
        self._problems = problems
        self._stand_ins: dict[Object, Triangles | None] = {}
        self._users: dict[Object, list[Object]] = defaultdict(list)
        for part in parts:
            if part.obj and isinstance(part.physics.collision_mesh, Object):
                self._users[part.physics.collision_mesh].append(part.obj)

    def add_collider(self, part: Part, obj: Object, shape: str, fields: Json) -> Points | None:
        """Returns the points that the shape was fitted to, or None if the part gets no collider."""
        scale = np.abs(np.array(part.world.to_scale(), np.float32))
        if not part.world.determinant():
            self._problems.warn(obj, "it has no collider, since its scale is zero")
            return None
        if isinstance(part.physics.collision_mesh, str):
            self._add_file(part, Path(part.physics.collision_mesh), shape, fields)
            return np.zeros((1, 3), np.float32)
        triangles = self._triangles(part, obj)
        if triangles is None:
            self._problems.warn(obj, "it has no collider, since it has no mesh. Give it a collision mesh")
            return None
        if obj.type == "EMPTY" and len(triangles.corners) == 0 and shape in ("MESH", "CONVEX_HULL"):
            shape = "SPHERE" if obj.empty_display_type == "SPHERE" else "BOX"
        points = triangles.points
        low, high = points.min(axis=0), points.max(axis=0)
        size, middle = high - low, (low + high) / 2
        least = (size * scale).max() * _THICKNESS / scale
        flat = size <= least
        if flat.sum() > (2 if shape == "SPHERE" else 1) or (shape == "MESH" and len(triangles.corners) == 0):
            self._problems.warn(obj, "it has no collider, since its shape has zero size")
            return None
        if flat.any() and part.physics.motion == "DYNAMIC" and shape not in ("SPHERE", "CAPSULE"):
            self._problems.warn(obj, "its shape has zero thickness, so it is given a little")
            least *= 100
        size = np.where(flat, least, size)
        if shape == "BOX":
            part.set("Collider", {"shape": "box", "size": numbers(size), "offset": numbers(middle), **fields})
        elif shape in _ROUND and np.allclose(scale, scale[0], rtol=1e-4, atol=0):
            part.set("Collider", {**_round_shape(shape, size), "offset": numbers(middle), **fields})
        elif shape in _ROUND:
            # A stretched object's sphere stays round, so it goes on a child that undoes the stretch.
            collider = {**_round_shape(shape, np.multiply(size, scale)), **fields}
            placing = {"position": numbers(middle), "scale": numbers(1 / scale)}
            part.add_child({"name": f"{obj.name} shape", **placing, "components": {"Collider": collider}})
        else:
            slab = np.where(flat, least / 2, 0) if shape == "CONVEX_HULL" and flat.any() else None
            part.set("Collider", {**self._mesh_shape(part, obj, shape, triangles, slab), **fields})
        return points

    def _mesh_shape(self, part: Part, obj: Object, shape: str, triangles: Triangles, slab: Points | None) -> Json:
        name = "mesh" if shape == "MESH" else "convex"
        # With no geometry the engine takes every mesh on and below the node, where Blender takes the object's own.
        is_alone = part.has_mesh and not part.is_skinned and not any(each.has_mesh for each in part.descendants())
        if is_alone and slab is None and not part.physics.collision_mesh and _is_modified(obj) and not _morphs(obj):
            return {"shape": name}
        points, corners = triangles.points, triangles.corners
        if slab is not None:
            points, corners = np.concatenate((points - slab, points + slab)), np.empty((0, 3), np.int32)
        geometry: Json = {"positions": {"float32": _base64(points, "<f4")}}
        if shape == "MESH":
            geometry["indices"] = {"uint32": _base64(corners, "<u4")}
        else:
            geometry["topology"] = "points"
        key = f"collision {hashlib.sha256(repr(geometry).encode()).hexdigest()[:12]}"
        self.geometries[key] = geometry
        return {"shape": name, "geometry": key}

    def _triangles(self, part: Part, obj: Object) -> Triangles | None:
        stand_in = part.physics.collision_mesh
        if isinstance(stand_in, Object):
            if stand_in not in self._stand_ins:
                self._stand_ins[stand_in] = self._placed(stand_in)
            return self._stand_ins[stand_in]
        if obj.type == "EMPTY" and obj.instance_type != "COLLECTION" and obj.empty_display_type in ("CUBE", "SPHERE"):
            return Triangles(_CUBE * obj.empty_display_size, np.empty((0, 3), np.int32))
        return triangles_of(obj, _is_modified(obj)) or _gathered(part)

    def _placed(self, stand_in: Object) -> Triangles | None:
        """As it stands to the nearest object that uses it. If it is kept apart from that, their origins are joined."""
        triangles = triangles_of(stand_in)
        if triangles is None:
            return None
        if not np.isfinite(triangles.points).all():
            self._problems.refuse(
                stand_in, "a vertex of its mesh is not a number (NaN). Delete that vertex, or move it"
            )
        place = stand_in.matrix_world
        user = min(self._users[stand_in], key=lambda each: (each.matrix_world.translation - place.translation).length)
        relative = y_up(user.matrix_world.inverted_safe() @ place)
        moved = _moved(triangles, relative)
        own = triangles_of(user)
        if own and ((moved.points.min(0) > own.points.max(0)) | (moved.points.max(0) < own.points.min(0))).any():
            relative.translation = Vector()
            return _moved(triangles, relative)
        return moved

    def _add_file(self, part: Part, file: Path, shape: str, fields: Json) -> None:
        ending = file.suffix.lower()
        copy, url = self._output.side_file(f".{hashlib.sha256(bytes(file)).hexdigest()[:8]}{ending}")
        shutil.copyfile(file, copy)
        name = {"CONVEX_HULL": "convex", "CONE": "convex"}.get(shape, shape.lower())
        up = "z" if ending in (".stl", ".ply") else "y"
        part.add_child(
            {"model": url, "up": up, "visible": False, "components": {"Collider": {"shape": name, **fields}}}
        )


def _is_modified(obj: Object) -> bool:
    return not obj.rigid_body or obj.rigid_body.mesh_source != "BASE"


def _morphs(obj: Object) -> bool:
    return obj.type == "MESH" and obj.data.shape_keys is not None


def _moved(triangles: Triangles, matrix: Matrix) -> Triangles:
    corners = triangles.corners[:, ::-1] if matrix.is_negative else triangles.corners
    return Triangles(transformed(triangles.points, matrix), corners)


def _gathered(part: Part) -> Triangles | None:
    """An object with no mesh, such as an instance of a collection, takes those below it that are not bodies."""
    pieces: list[Triangles] = []

    def gather(holder: Part, matrix: Matrix) -> None:
        for child in holder.children:
            if child.physics.kind == "SCENERY":
                own = triangles_of(child.obj) if child.obj and child.has_mesh else None
                pieces.extend([_moved(own, matrix @ child.local)] if own else [])
                gather(child, matrix @ child.local)

    gather(part, Matrix.Identity(4))
    if not pieces:
        return None
    starts = np.cumsum([0] + [len(piece.points) for piece in pieces[:-1]])
    corners = [piece.corners + start for piece, start in zip(pieces, starts, strict=True)]
    return Triangles(np.concatenate([piece.points for piece in pieces]), np.concatenate(corners))
