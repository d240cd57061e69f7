"""What the panels keep in the .blend file: `object.cyclorama` and `scene.cyclorama`."""

# Blender reads properties from the annotations, which are therefore calls.
# pyright: reportInvalidTypeForm=false

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty
from bpy.types import Object, PropertyGroup, Scene

MESH_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}

# A .blend file holds a choice by its place in the list, so add only at the end.
KINDS = (
    ("SCENERY", "Scenery", "Drawn, and solid as it is drawn"),
    ("NONE", "None", "Drawn, with no physics: everything passes through it"),
    ("BODY", "Body", "Drawn, with a shape of its own"),
    ("ACTOR", "Invisible Actor", "A shape that is not drawn"),
    ("PLAYER", "Player Start", "Where the player's feet start, facing this object's +Y"),
)
MOTIONS = (
    ("STATIC", "Static", "It stays in place, or is a part of the moving body that it is parented to"),
    ("DYNAMIC", "Dynamic", "It falls, and can be pushed"),
    ("KINEMATIC", "Animated", "It follows its animation or a script, and pushes what is in its way"),
)
SHAPES = (
    ("AUTO", "Automatic", "A convex hull if it is dynamic or a trigger, and otherwise its triangles"),
    ("BOX", "Box", "A box around its mesh"),
    ("SPHERE", "Sphere", "A sphere as wide as its mesh"),
    ("CAPSULE", "Capsule", "A capsule along Z"),
    ("CYLINDER", "Cylinder", "A cylinder along Z"),
    ("CONE", "Cone", "A cone that points along Z"),
    ("CONVEX_HULL", "Convex Hull", "The tightest shape with no hollows"),
    ("MESH", "Mesh", "Its triangles. Not for dynamic bodies"),
    ("COMPOUND", "Compound Parent", "The shapes of its children, and none of its own"),
)
ROLES = (
    ("SOLID", "Solid", "It stops everything"),
    ("TRIGGER", "Trigger", "It stops nothing, and reports what enters it"),
    ("BARRIER", "Barrier", "It stops only characters"),
)
ANIMATIONS = (
    ("TIMELINE", "Timeline", "The active actions make one clip, which plays in a loop"),
    ("ACTIONS", "Actions", "Each action and NLA track is a clip, for a script or the viewer to play"),
    ("NONE", "None", "No animation"),
)


def _can_be_collision_mesh(settings: PropertyGroup, candidate: Object) -> bool:
    return candidate.type in MESH_TYPES and candidate != settings.id_data


class CycloramaObjectSettings(PropertyGroup):
    """A setting counts only once it has been set. Until then it gives way: see `physics.resolve`."""

    kind: EnumProperty(name="Physics", items=KINDS, options=set())
    motion: EnumProperty(name="Motion", items=MOTIONS, options=set())
    shape: EnumProperty(name="Shape", items=SHAPES, options=set())
    collision_mesh: PointerProperty(
        name="Collision Mesh",
        description="An object whose mesh gives the shape, and which is not drawn",
        type=Object,
        poll=_can_be_collision_mesh,
    )
    mass: FloatProperty(name="Mass", description="Its mass", default=1, min=0.001, unit="MASS", options=set())
    skin: FloatProperty(
        name="Skin Width",
        description="The depth of the rounded layer inside the shape. 0 suits it to the size",
        min=0,
        soft_max=0.2,
        precision=3,
        unit="LENGTH",
        options=set(),
    )
    friction: FloatProperty(
        name="Friction", description="Its resistance to sliding", default=0.5, min=0, soft_max=2, options=set()
    )
    restitution: FloatProperty(
        name="Restitution", description="How much it bounces", min=0, max=1, subtype="FACTOR", options=set()
    )
    role: EnumProperty(name="Role", items=ROLES, options=set())
    groups: StringProperty(name="Groups", description="The collision groups that it is in, with commas between")
    collides_with: StringProperty(name="Collides With", description="If any are given, it meets only these groups")
    ignores: StringProperty(name="Ignores", description="It passes through these groups")


class CycloramaChosenObject(PropertyGroup):
    object: PointerProperty(type=Object)


class ExportOptions:
    """Those of one export. The scene keeps the last ones."""

    use_selection: BoolProperty(name="Selection Only", description="Export only the selected objects", options=set())
    use_physics: BoolProperty(
        name="Physics", description="Export bodies, joints, gravity and the player", default=True, options=set()
    )
    animation: EnumProperty(name="Animation", items=ANIMATIONS, options=set())


class CycloramaSceneSettings(PropertyGroup, ExportOptions):
    filepath: StringProperty(name="File", description="The world file that was last exported")
    on_save: BoolProperty(name="Export on Save", description="Export again whenever the file is saved", options=set())
    selection: CollectionProperty(type=CycloramaChosenObject)


_register, _unregister = bpy.utils.register_classes_factory(
    (CycloramaObjectSettings, CycloramaChosenObject, CycloramaSceneSettings)
)


def register() -> None:
    _register()
    Object.cyclorama = PointerProperty(type=CycloramaObjectSettings)
    Scene.cyclorama = PointerProperty(type=CycloramaSceneSettings)


def unregister() -> None:
    del Scene.cyclorama
    del Object.cyclorama
    _unregister()
