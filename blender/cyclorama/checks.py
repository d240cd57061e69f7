"""Finds numbers that no file can hold, before the exporter meets them and fails with no name or alters the mesh."""

from __future__ import annotations

import numpy as np
from bpy.types import ID, Object

from .meshes import points_of
from .problems import Problems
from .space import Json, is_finite


def check_object(obj: Object, problems: Problems) -> bool:
    """Returns whether it can be exported."""
    if not np.isfinite(np.array(obj.matrix_world)).all():
        problems.refuse(obj, "its location, rotation or scale is not a number (NaN). Type it in again")
        return False
    if obj.type == "MESH" and not np.isfinite(points_of(obj.data)).all():
        problems.refuse(obj, "a vertex of its mesh is not a number (NaN). Delete that vertex, or move it")
        return False
    return True


def sound_properties(owner: ID, extras: Json | None, consumed: set[str], problems: Problems) -> Json | None:
    """Its custom properties, less the add-on's own."""
    kept: Json = {}
    for name, value in (extras or {}).items():
        if name == "cyclorama" or name in consumed:
            continue
        if is_finite(value):
            kept[name] = value
        else:
            problems.warn(owner, f'its custom property "{name}" is not a finite number, and is left out')
    return kept or None
