"""Puts right the two placements that Blender's glTF exporter loses."""

from __future__ import annotations

import numpy as np
from mathutils import Matrix

from .contents import instanced_by
from .parts import Part
from .space import columns, y_up

# Lights and cameras keep their -Z, where other objects turn with the axes.
_AIM = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))


def _frame(part: Part, matrix: Matrix) -> Matrix:
    return y_up(matrix) @ _AIM if part.obj and part.obj.type in ("LIGHT", "CAMERA") else y_up(matrix)


def _true_local(part: Part) -> Matrix | None:
    obj, parent = part.obj, part.parent
    if not obj or part.is_skinned or (parent and (not parent.obj or parent.is_skinned)):
        return None
    if not parent or not parent.obj:
        return _frame(part, obj.matrix_world)
    collection = instanced_by(parent.obj)
    if collection and obj.parent != parent.obj:
        return _frame(part, Matrix.Translation(-collection.instance_offset) @ obj.matrix_world)
    if parent.obj.is_instancer and not collection:
        return None
    return _frame(parent, parent.obj.matrix_world).inverted_safe() @ _frame(part, obj.matrix_world)


def correct_placing(parts: list[Part]) -> None:
    """Those are the shear of a turned child under a stretched parent, and a collection's instance offset."""
    for part in parts:
        local = _true_local(part)
        if local is None or part.is_animated or np.allclose(np.array(local), np.array(part.local), 1e-4, 1e-4):
            continue
        part.local = local
        part.overrides["matrix"] = columns(local)
