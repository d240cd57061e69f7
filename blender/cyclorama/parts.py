"""The nodes of the exported model, as a world file names and overrides them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bpy.types import Object
from mathutils import Matrix

from .physics import Physics
from .space import Json

# The id of the model's root in the world file.
MODEL_ID = "scene"


def path_step(name: str, twin: int) -> str:
    escaped = re.sub("[%/#]", lambda match: f"%{ord(match[0]):02X}", name)
    return f"{escaped}#{twin}" if twin else escaped


@dataclass(eq=False)
class Part:
    """An object makes one part for each instance of it. A bone makes one with no object."""

    path: str
    parent: Part | None
    obj: Object | None
    # False for a parent that is there only to carry its children.
    is_exported: bool
    is_drawn: bool
    physics: Physics
    # Y up, in Blender's units.
    local: Matrix
    has_mesh: bool
    is_animated: bool
    is_skinned: bool
    children: list[Part] = field(default_factory=list)
    overrides: Json = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"{MODEL_ID}/{self.path}"

    @property
    def world(self) -> Matrix:
        return self.parent.world @ self.local if self.parent else self.local

    def ancestors(self) -> Iterator[Part]:
        part = self.parent
        while part:
            yield part
            part = part.parent

    def descendants(self) -> Iterator[Part]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def set(self, component: str, fields: Json) -> None:
        self.overrides.setdefault("components", {}).setdefault(component, {}).update(fields)

    def add_child(self, node: Json) -> None:
        self.overrides.setdefault("children", []).append(node)
