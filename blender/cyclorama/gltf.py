"""Runs Blender's own glTF exporter, and learns through its hooks which node each object became."""

from __future__ import annotations

import functools
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import addon_utils
import bpy
from bpy.types import Collection, Object
from mathutils import Matrix, Quaternion

from .checks import check_object, sound_properties
from .contents import Contents, instanced_by
from .parts import Part, path_step
from .physics import Physics
from .problems import ExportError, Problems

_OPTIONS = {
    "export_format": "GLB",
    "use_active_scene": True,
    "export_apply": True,
    "export_extras": True,
    "export_cameras": True,
    "export_lights": True,
    "export_gn_mesh": True,
    "convert_lighting_mode": "COMPAT",
    "export_import_convert_lighting_mode": "COMPAT",
}


@dataclass
class _Choice:
    obj: Object
    is_exported: bool
    is_drawn: bool


def _hook(method: Callable[..., None]) -> Callable[..., None]:
    """The exporter only prints what a hook raises, and goes on."""

    @functools.wraps(method)
    def guarded(model: Model, *arguments: Any) -> None:
        try:
            method(model, *arguments)
        except Exception as error:
            model.failure = model.failure or error

    return guarded


class Model:
    """One run of the exporter. Its methods that end in `_hook` are called by that."""

    running: ClassVar[Model | None] = None

    def __init__(self, contents: Contents, problems: Problems) -> None:
        self.parts: list[Part] = []
        self.clips: list[str] = []
        self.failure: Exception | None = None
        self._contents = contents
        self._problems = problems
        self._tree: Any = None
        self._choices: dict[str, _Choice] = {}

    def write(self, path: str, animation: str) -> None:
        if not addon_utils.check("io_scene_gltf2")[1]:
            addon_utils.enable("io_scene_gltf2", default_set=True)
        # The options go by other names from one Blender to the next.
        known = bpy.ops.export_scene.gltf.get_rna_type().properties.keys()
        options = {
            **_OPTIONS,
            "export_animations": animation != "NONE",
            "export_nla_strips": animation == "ACTIONS",
            "export_animation_mode": "ACTIONS" if animation == "ACTIONS" else "ACTIVE_ACTIONS",
        }
        Model.running = self
        try:
            bpy.ops.export_scene.gltf(filepath=path, **{name: options[name] for name in options if name in known})
        except RuntimeError as error:
            self._problems.raise_refusals()
            lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
            raise ExportError(f"Blender's glTF exporter failed: {lines[-1]}") from error
        finally:
            Model.running = None
        if self.failure:
            raise self.failure
        if self._tree is None:
            raise ExportError("The Cyclorama add-on is not enabled. Enable it in the preferences.")
        self._problems.raise_refusals()

    @_hook
    def vtree_before_filter_hook(self, tree: Any, _settings: Any) -> None:
        """Before 4.2, the exporter forgets the children of an object that instances a collection."""
        instancers = [node for node in tree.nodes.values() if instanced_by(node.blender_object)]
        if bpy.app.version >= (4, 2) or not instancers:
            return
        children: dict[Object, list[Object]] = defaultdict(list)
        for obj in bpy.data.objects:
            children[obj.parent].append(obj)
        more = {"delta": False} if bpy.app.version >= (3, 5) else {}
        for node in instancers:
            present = {tree.nodes[key].blender_object for key in node.children}
            space = node.matrix_world @ node.blender_object.matrix_world.inverted_safe()
            for child in children[node.blender_object]:
                if child not in present:
                    tree.recursive_node_traverse(child, None, node.uuid, space, blender_children=children, **more)

    @_hook
    def gather_tree_filter_tag_hook(self, tree: Any, _settings: Any) -> None:
        self._tree = tree
        for root in tree.roots:
            self._choose(tree.nodes[root], None, None, True)

    def _choose(self, node: Any, above: _Choice | None, collection: Collection | None, may_draw: bool) -> bool:
        """Drops a node of the exporter's tree, or some of those below it. Returns whether it is kept."""
        obj, contents = node.blender_object, self._contents
        if node.blender_bone:
            below = [self._choose(self._tree.nodes[key], above, collection, may_draw) for key in node.children]
            return any(below)
        if not isinstance(obj, Object):
            # With no object, it is an instance that geometry nodes made.
            return True if obj is None and above and above.is_drawn else self._drop(node)
        if above and instanced_by(above.obj) and obj.parent != above.obj:
            if not above.is_exported:
                return self._drop(node)
            collection, may_draw = instanced_by(above.obj), above.is_drawn
        is_exported = contents.is_exported(obj, collection)
        is_drawn = may_draw and contents.is_drawn(obj, collection)
        if above and above.obj.is_instancer and not instanced_by(above.obj):
            # A particle, or an instance on a vertex or a face.
            is_exported = is_drawn = above.is_drawn
        if is_exported and not check_object(obj, self._problems):
            return self._drop(node)
        choice = self._choices[node.uuid] = _Choice(obj, is_exported, is_exported and is_drawn)
        below = [self._choose(self._tree.nodes[key], choice, collection, may_draw) for key in node.children]
        node.force_as_empty |= not choice.is_drawn
        # A skinned mesh needs its armature, wherever that is.
        return is_exported or any(below) or self._deforms_something(obj) or self._drop(node)

    def _deforms_something(self, obj: Object) -> bool:
        return obj.type == "ARMATURE" and any(
            self._contents.is_exported(user, None) and user.find_armature() == obj for user in self._contents.physics
        )

    def _drop(self, node: Any) -> bool:
        node.keep_tag = False
        for key in node.children:
            self._drop(self._tree.nodes[key])
        return False

    @_hook
    def gather_gltf_hook(self, _active: int, scenes: list[Any], animations: list[Any], _settings: Any) -> None:
        """Edits the nodes before their data is gathered, so that what is taken away takes no room."""
        choices = {
            id(self._tree.nodes[key].node): each for key, each in self._choices.items() if key in self._tree.nodes
        }
        scene = scenes[0]
        scene.extras = sound_properties(bpy.context.scene, scene.extras, set(), self._problems)
        self._settle_clips(animations, choices)
        animated = {id(channel.target.node) for clip in animations for channel in clip.channels if _moves(channel)}
        self._add_parts(scene.nodes, None, Counter(), choices, animated)

    def _settle_clips(self, animations: list[Any], choices: dict[int, _Choice]) -> None:
        """As in Blender, a dynamic body is moved by physics alone."""

        def is_overruled(channel: Any) -> bool:
            choice = choices.get(id(channel.target.node))
            physics = self._physics_of(choice)
            if not (choice and _moves(channel) and physics.collides and physics.motion == "DYNAMIC"):
                return False
            self._problems.warn(
                choice.obj, "it is dynamic, so its keyframes are left out. Make it Animated to use them"
            )
            return True

        for clip in animations:
            clip.channels = [channel for channel in clip.channels if not is_overruled(channel)]
        animations[:] = [clip for clip in animations if clip.channels]
        self.clips = [clip.name for clip in animations]

    def _physics_of(self, choice: _Choice | None) -> Physics:
        if not (choice and choice.is_exported and self._contents.use_physics):
            return Physics()
        return self._contents.physics.get(choice.obj, Physics())

    def _add_parts(
        self,
        nodes: list[Any],
        parent: Part | None,
        twins: Counter[str],
        choices: dict[int, _Choice],
        animated: set[int],
    ) -> None:
        for node in nodes:
            choice = choices.get(id(node))
            if choice:
                self._edit(node, choice)
            step = path_step(node.name or "", twins[node.name])
            twins[node.name] += 1
            x, y, z, w = node.rotation or (0, 0, 0, 1)
            part = Part(
                path=f"{parent.path}/{step}" if parent else step,
                parent=parent,
                obj=choice.obj if choice else None,
                is_exported=bool(choice and choice.is_exported),
                is_drawn=bool(choice and choice.is_drawn),
                physics=self._physics_of(choice),
                local=Matrix.LocRotScale(node.translation, Quaternion((w, x, y, z)), node.scale),
                has_mesh=node.mesh is not None,
                is_animated=id(node) in animated,
                is_skinned=node.skin is not None,
            )
            self.parts.append(part)
            if parent:
                parent.children.append(part)
            self._add_parts(node.children or [], part, _piece_names(node), choices, animated)

    def _edit(self, node: Any, choice: _Choice) -> None:
        physics = self._contents.physics.get(choice.obj, Physics())
        node.extras = sound_properties(choice.obj, node.extras, physics.consumed, self._problems)
        if not choice.is_drawn:
            node.mesh = node.skin = node.weights = node.camera = None
            (node.extensions or {}).pop("KHR_lights_punctual", None)


def _moves(channel: Any) -> bool:
    return channel.target.path in ("translation", "rotation", "scale")


def _piece_names(node: Any) -> Counter[str]:
    """The engine gives a mesh of several materials a child for each, named after it."""
    pieces = node.mesh.primitives if node.mesh else []
    return Counter(piece.material.name if piece.material else "primitive" for piece in pieces if len(pieces) > 1)


def glTF2ExportUserExtension() -> object:  # noqa: N802 (the exporter looks for this name in each add-on)
    """Other exports get an object with no hooks."""
    return Model.running or object()
