"""An object's triangles, as plain arrays."""

from __future__ import annotations

from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Mesh, Object
from numpy.typing import NDArray

from .settings import MESH_TYPES
from .space import Points, y_up_points


@dataclass
class Triangles:
    """In the object's own space, with Y up."""

    points: Points
    corners: NDArray[np.int32]


def points_of(mesh: Mesh) -> Points:
    points = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", points)
    return points.reshape(-1, 3)


def _read(mesh: Mesh) -> Triangles:
    mesh.calc_loop_triangles()
    corners = np.empty(3 * len(mesh.loop_triangles), np.int32)
    mesh.loop_triangles.foreach_get("vertices", corners)
    return Triangles(y_up_points(points_of(mesh)), corners.reshape(-1, 3))


def triangles_of(obj: Object, modified: bool = True) -> Triangles | None:
    if obj.type not in MESH_TYPES:
        return None
    owner = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()) if modified else obj
    try:
        mesh = owner.to_mesh()
        return _read(mesh) if mesh and len(mesh.vertices) > 0 else None
    finally:
        owner.to_mesh_clear()
