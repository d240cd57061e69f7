"""Blender has Z up and a world file Y up: (x, y, z) there is (x, z, -y) here, in each object's own axes too."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

Json = dict[str, Any]
Points = NDArray[np.float32]

TO_Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))


def y_up(matrix: Matrix) -> Matrix:
    return TO_Y_UP @ matrix @ TO_Y_UP.transposed()


def y_up_points(points: Points) -> Points:
    return points[:, (0, 2, 1)] * np.array((1, 1, -1), np.float32)


def transformed(points: Points, matrix: Matrix) -> Points:
    rows = np.array(matrix, np.float32)
    return points @ rows[:3, :3].T + rows[:3, 3]


def rigid(matrix: Matrix) -> Matrix:
    """Its position and rotation alone."""
    position, rotation, _ = matrix.decompose()
    return Matrix.Translation(position) @ rotation.normalized().to_matrix().to_4x4()


def number(value: float) -> float:
    """The shortest decimal for a single-precision value, so that 0.1 is written as 0.1."""
    return float(str(np.float32(value))) + 0.0


def numbers(values: Iterable[float]) -> list[float]:
    return [number(value) for value in values]


def columns(matrix: Matrix) -> list[float]:
    """Of an affine matrix, whose last row an inversion may have left a little out."""
    return [value for index in range(4) for value in (*numbers(matrix.col[index][:3]), float(index == 3))]


def is_finite(value: object) -> bool:
    """Whether all the numbers in some plain data are."""
    if isinstance(value, dict):
        return all(is_finite(item) for item in value.values())
    if isinstance(value, (list, tuple)):
        return all(is_finite(item) for item in value)
    return not isinstance(value, float) or math.isfinite(value)
