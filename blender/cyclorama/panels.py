"""The panels in Properties > Physics and Properties > Scene."""

from __future__ import annotations

import os
import textwrap

import bpy
from bpy.types import Context, Object, Panel, UILayout

from .operators import ClearSetting, CopySettings, ExportAgain, ExportWorld, OverrideSetting, last_reports
from .physics import PANEL, Physics, resolve

_MOST_REPORTS = 20


def _paragraph(layout: UILayout, context: Context, text: str, icon: str) -> None:
    """Blender does not wrap labels."""
    pixels = context.region.width / (context.preferences.system.ui_scale or 1) if context.region else 300
    column = layout.column(align=True)
    for index, line in enumerate(textwrap.wrap(text, max(20, int((pixels - 70) / 6)))):
        column.label(text=line, icon="BLANK1" if index else icon, translate=False)


def _shown_value(obj: Object, name: str, value: object) -> str:
    described = obj.cyclorama.bl_rna.properties[name]
    if described.type == "ENUM":
        return described.enum_items[value].name
    if isinstance(value, Object):
        return value.name
    return os.path.basename(value) if isinstance(value, str) else f"{value:.4g}"


def _setting(layout: UILayout, obj: Object, physics: Physics, name: str) -> None:
    """One that comes from elsewhere shows its value and source, until it is overridden."""
    source, value = physics.sources.get(name), getattr(physics, name)
    split = layout.split(factor=0.38, align=True)
    label, row = split.row(), split.row(align=True)
    label.alignment = "RIGHT"
    label.label(text=obj.cyclorama.bl_rna.properties[name].name)
    if source in (None, PANEL):
        row.prop(obj.cyclorama, name, text="")
        if source and name != "collision_mesh":
            row.operator(ClearSetting.bl_idname, text="", icon="LOOP_BACK").setting = name
        return
    text = f"{_shown_value(obj, name, value)} ({source})"
    if name == "collision_mesh" and isinstance(value, str):
        row.label(text=text, translate=False)
    else:
        row.operator(OverrideSetting.bl_idname, text=text, translate=False, icon="LINKED").setting = name


class ObjectPanel(Panel):
    bl_idname = "CYCLORAMA_PT_object"
    bl_label = "Cyclorama"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "physics"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None and context.object.type not in ("LIGHT", "CAMERA")

    def draw(self, context: Context) -> None:
        obj, layout = context.object, self.layout
        physics = resolve(obj)
        sections = [["kind"]]
        if physics.collides:
            sections.append(["motion", "mass"] if physics.motion == "DYNAMIC" else ["motion"])
        if physics.collides and physics.shape == "COMPOUND":
            sections.append(["shape"])
        elif physics.collides:
            sections.append(["shape", "collision_mesh", "skin"])
            sections.append(["role"] if physics.role == "TRIGGER" else ["role", "friction", "restitution"])
            sections.append(["groups", "collides_with", "ignores"])
        for names in sections:
            column = layout.column()
            for name in names:
                _setting(column, obj, physics, name)
        if physics.collides and physics.motion == "DYNAMIC" and physics.shape == "MESH":
            _paragraph(layout, context, "A triangle mesh cannot be dynamic: its convex hull will be used.", "ERROR")
        for complaint in physics.complaints:
            _paragraph(layout, context, f"{complaint[0].upper()}{complaint[1:]}.", "ERROR")
        row = layout.row()
        row.operator(CopySettings.bl_idname)
        row.operator(ExportAgain.bl_idname, icon="FILE_REFRESH")


class ScenePanel(Panel):
    bl_idname = "CYCLORAMA_PT_scene"
    bl_label = "Cyclorama"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "scene"

    def draw(self, context: Context) -> None:
        last, layout = context.scene.cyclorama, self.layout
        row = layout.row()
        row.operator(ExportWorld.bl_idname, text="Export...", icon="EXPORT")
        row.operator(ExportAgain.bl_idname, icon="FILE_REFRESH")
        if last.filepath:
            column = layout.column()
            column.use_property_split = True
            column.use_property_decorate = False
            for name in ("filepath", "animation", "use_physics", "on_save"):
                column.prop(last, name)
            if last.use_selection:
                column.prop(last, "use_selection", text=f"Only the {len(last.selection)} Selected Then")
        reports = last_reports.get(context.scene.name_full, [])
        for icon, text in reports[:_MOST_REPORTS]:
            _paragraph(layout, context, text, icon)
        if len(reports) > _MOST_REPORTS:
            layout.label(text=f"And {len(reports) - _MOST_REPORTS} more, in the Info editor")


register, unregister = bpy.utils.register_classes_factory((ObjectPanel, ScenePanel))
