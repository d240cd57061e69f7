"""Which objects an export holds: those that a render would show, and those that physics needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from bpy.types import Collection, Context, LayerCollection, Object

from .physics import Physics, resolve


def _members(collection: Collection, layer: LayerCollection | None = None) -> Iterator[tuple[Object, bool]]:
    """Each object, and whether a render shows it. Collections that the view layer excludes are left out."""
    for obj in collection.objects:
        yield obj, not obj.hide_render
    for index, child in enumerate(collection.children):
        inner = layer.children[index] if layer else None
        if not (inner and inner.exclude):
            yield from ((obj, shown and not child.hide_render) for obj, shown in _members(child, inner))


def _merged(members: Iterable[tuple[Object, bool]]) -> dict[Object, bool]:
    merged: dict[Object, bool] = {}
    for obj, shown in members:
        merged[obj] = shown or merged.get(obj, False)
    return merged


def instanced_by(obj: Object | None) -> Collection | None:
    return obj.instance_collection if obj and obj.instance_type == "COLLECTION" else None


class Contents:
    def __init__(self, context: Context, selection: Iterable[Object] | None, use_physics: bool) -> None:
        self.use_physics = use_physics
        self._selection = None if selection is None else set(selection)
        # For the scene (None) and each collection that is instanced, its objects and whether they are shown.
        self._shown: dict[Collection | None, dict[Object, bool]] = {}
        self._shown[None] = _merged(_members(context.scene.collection, context.view_layer.layer_collection))
        self.physics: dict[Object, Physics] = {}
        waiting = list(self._shown[None])
        while waiting:
            obj = waiting.pop()
            if obj in self.physics:
                continue
            self.physics[obj] = resolve(obj)
            collection = instanced_by(obj)
            if collection and collection not in self._shown:
                self._shown[collection] = _merged(_members(collection))
                waiting.extend(self._shown[collection])
        self.collision_meshes = {
            physics.collision_mesh
            for obj, physics in self.physics.items()
            if physics.collides and isinstance(physics.collision_mesh, Object) and physics.collision_mesh != obj
        }

    @property
    def collections(self) -> list[Collection]:
        """Those that are instanced."""
        return [collection for collection in self._shown if collection]

    def holds(self, obj: Object, collection: Collection | None) -> bool:
        return obj in self._shown.get(collection, ())

    def is_drawn(self, obj: Object, collection: Collection | None) -> bool:
        is_shown = self._shown.get(collection, {}).get(obj, False)
        return is_shown and obj not in self.collision_meshes and self.physics[obj].kind != "ACTOR"

    def is_exported(self, obj: Object, collection: Collection | None) -> bool:
        if not self.holds(obj, collection) or obj in self.collision_meshes:
            return False
        physics = self.physics[obj]
        joint = obj.rigid_body_constraint
        if collection is None and self._selection is not None and obj not in self._selection:
            return bool(self.use_physics and joint and {joint.object1, joint.object2} <= self._selection)
        is_needed = self.use_physics and bool(physics.collides or physics.kind == "PLAYER" or joint)
        return is_needed or self.is_drawn(obj, collection)
