"""Exports a Blender scene, with its physics, as a Cyclorama world."""

from . import operators, panels, settings
from .gltf import glTF2ExportUserExtension

__all__ = ["glTF2ExportUserExtension"]

# Blender 4.2 and newer read blender_manifest.toml in its place.
bl_info = {
    "name": "Cyclorama",
    "description": "Export a scene and its physics as a Cyclorama world",
    "author": "The Cyclorama project",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "File > Export; Properties > Physics; Properties > Scene",
    "category": "Import-Export",
}


def register() -> None:
    settings.register()
    operators.register()
    panels.register()


def unregister() -> None:
    panels.unregister()
    operators.unregister()
    settings.unregister()
