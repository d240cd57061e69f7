"""Turns a player start into a character that the user walks, and its cameras."""

from __future__ import annotations

import math

from mathutils import Matrix, Vector

from .parts import Part
from .problems import Problems
from .space import Json, columns, number, numbers

PLAYER_ID = "player"
# The id of the camera that the world starts from.
EYES_ID = "eyes"


def player_nodes(parts: list[Part], metres: float, problems: Problems) -> list[Json]:
    """The character is upright and of life size, however its marker is turned or scaled. The marker rides on it."""
    starts = [(part, part.obj) for part in parts if part.obj and part.physics.kind == "PLAYER"]
    if not starts:
        return []
    start, obj = starts[0]
    for _, spare in starts[1:]:
        problems.warn(spare, f'there is one player, who starts at "{obj.name}"')
    marker = Matrix.Scale(metres, 4) @ start.world
    ahead = marker.to_3x3() @ Vector((0, 0, -1))
    yaw = math.atan2(-ahead.x, -ahead.z)
    feet = Matrix.Translation(marker.translation) @ Matrix.Rotation(yaw, 4, "Y")
    start.overrides["matrix"] = columns(feet.inverted() @ marker)
    has_avatar = any(part.has_mesh for part in (start, *start.descendants()))
    player = {
        "id": PLAYER_ID,
        "name": obj.name,
        "position": numbers(marker.translation),
        "rotation": [0, number(math.sin(yaw / 2)), 0, number(math.cos(yaw / 2))],
        "components": {"Character": {"turnSpeed": 10} if has_avatar else {}, "Player": {}, "Rig": {}},
        "children": [start.id],
    }
    views = {EYES_ID: "FirstPersonCamera", **({"chase": "ChaseCamera"} if has_avatar else {})}
    cameras = [
        {"id": key, "name": f"{obj.name} {key}", "components": {"Camera": {}, controller: {"target": PLAYER_ID}}}
        for key, controller in views.items()
    ]
    return [player, *cameras]
