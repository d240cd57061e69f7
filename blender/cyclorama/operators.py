"""File > Export, Export Again, and the buttons of the panels."""

# pyright: reportInvalidTypeForm=false

import os
from typing import cast

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event, Menu, Object, Operator

from .export import export_world
from .output import EXTENSION, with_extension
from .physics import resolve
from .problems import ExportError
from .settings import ExportOptions

# What the last export of each scene had to say, as (icon, text), for the scene's panel.
last_reports: dict[str, list[tuple[str, str]]] = {}


def _export(operator: Operator, path: str, options: ExportOptions, selection: list[Object]) -> bool:
    """Returns whether it was written."""
    reports = last_reports[bpy.context.scene.name_full] = []
    try:
        warnings = export_world(
            path,
            selection=selection if options.use_selection else None,
            physics=options.use_physics,
            animation=options.animation,
        )
    except ExportError as error:
        reports.extend(("CANCEL", line) for line in ["Nothing was exported.", *str(error).splitlines()])
        operator.report({"ERROR"}, f"Nothing was exported.\n{error}")
        return False
    reports.extend(("ERROR", warning) for warning in warnings)
    for warning in warnings:
        operator.report({"WARNING"}, warning)
    done = f"Exported {bpy.path.basename(path)}"
    if warnings:
        operator.report({"WARNING"}, f"{done}. Properties > Scene > Cyclorama lists its warnings: {len(warnings)}")
    else:
        operator.report({"INFO"}, done)
    return True


def _portable(path: str) -> str:
    """From the .blend file's folder, where it has one on that drive."""
    try:
        return bpy.path.relpath(path) if bpy.data.filepath else path
    except ValueError:
        return path


class ExportWorld(Operator, ExportOptions):
    """Export the scene and its physics as a Cyclorama world"""

    bl_idname = "export_scene.cyclorama"
    bl_label = "Export World"

    filepath: StringProperty(name="File Path", subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Context, _event: Event) -> set[str]:
        last = context.scene.cyclorama
        self.filepath = bpy.path.abspath(last.filepath) or with_extension(bpy.data.filepath or "untitled")
        for name in ExportOptions.__annotations__:
            setattr(self, name, getattr(last, name))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: Context) -> bool:
        """Blender calls it as the name is typed, and then asks before overwriting the file that will be written."""
        typed = self.filepath
        if os.path.basename(typed):
            self.filepath = with_extension(typed)
        return self.filepath != typed

    def execute(self, context: Context) -> set[str]:
        if not bpy.path.basename(self.filepath):
            self.report({"ERROR"}, f"Give a file name, such as level{EXTENSION}")
            return {"CANCELLED"}
        path = os.path.abspath(with_extension(bpy.path.abspath(self.filepath)))
        selection = list(context.view_layer.objects.selected)
        if not _export(self, path, self, selection):
            return {"CANCELLED"}
        last = context.scene.cyclorama
        last.filepath = _portable(path)
        for name in ExportOptions.__annotations__:
            setattr(last, name, getattr(self, name))
        last.selection.clear()
        for obj in selection if self.use_selection else ():
            last.selection.add().object = obj
        return {"FINISHED"}


class ExportAgain(Operator):
    """Repeat the last export: the same file, options and objects"""

    bl_idname = "cyclorama.export_again"
    bl_label = "Export Again"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.scene.cyclorama.filepath)

    def execute(self, context: Context) -> set[str]:
        last = context.scene.cyclorama
        selection = [chosen.object for chosen in last.selection if chosen.object]
        options = cast(ExportOptions, last)
        return {"FINISHED"} if _export(self, last.filepath, options, selection) else {"CANCELLED"}


class OverrideSetting(Operator):
    """Set this here, in place of the value that it has from elsewhere"""

    bl_idname = "cyclorama.override_setting"
    bl_label = "Override"
    bl_options = {"UNDO", "INTERNAL"}

    setting: StringProperty()

    def execute(self, context: Context) -> set[str]:
        obj = context.object
        value = getattr(resolve(obj), self.setting)
        setattr(obj.cyclorama, self.setting, value)
        return {"FINISHED"}


class ClearSetting(Operator):
    """Go back to the custom property, the rigid body or the default"""

    bl_idname = "cyclorama.clear_setting"
    bl_label = "Clear"
    bl_options = {"UNDO", "INTERNAL"}

    setting: StringProperty()

    def execute(self, context: Context) -> set[str]:
        context.object.cyclorama.property_unset(self.setting)
        return {"FINISHED"}


class CopySettings(Operator):
    """Give the other selected objects the settings of this panel"""

    bl_idname = "cyclorama.copy_settings"
    bl_label = "Copy to Selected"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None and len(context.view_layer.objects.selected) > 1

    def execute(self, context: Context) -> set[str]:
        source = context.object.cyclorama
        for obj in context.view_layer.objects.selected:
            for name in type(source).__annotations__:
                if source.is_property_set(name):
                    setattr(obj.cyclorama, name, getattr(source, name))
                else:
                    obj.cyclorama.property_unset(name)
        return {"FINISHED"}


class AddPlayerStart(Operator):
    """Mark where the player starts, at the 3D cursor"""

    bl_idname = "cyclorama.add_player_start"
    bl_label = "Player Start"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.mode == "OBJECT"

    def execute(self, context: Context) -> set[str]:
        # Blender draws this kind of empty as a cone that points along +Y.
        bpy.ops.object.empty_add(type="CONE", radius=0.3 / context.scene.unit_settings.scale_length, align="WORLD")
        context.object.name = "Player"
        context.object.show_name = True
        context.object.cyclorama.kind = "PLAYER"
        return {"FINISHED"}


@persistent
def _export_on_save(*_: object) -> None:
    last = bpy.context.scene.cyclorama
    if not (last.on_save and last.filepath):
        return
    try:
        bpy.ops.cyclorama.export_again()
    except RuntimeError as error:
        # An operator that a script calls raises its errors, and shows none.
        print(error)
    reports = last_reports.get(bpy.context.scene.name_full, [])
    if not bpy.app.background and any(icon == "CANCEL" for icon, _ in reports):

        def draw(menu: Menu, _context: Context) -> None:
            for _, text in reports:
                menu.layout.label(text=text, translate=False)

        bpy.context.window_manager.popup_menu(draw, title="Cyclorama", icon="ERROR")


@persistent
def _forget_reports(*_: object) -> None:
    last_reports.clear()


def _export_menu(menu: Menu, _context: Context) -> None:
    menu.layout.operator(ExportWorld.bl_idname, text=f"Cyclorama World ({EXTENSION})")


def _add_menu(menu: Menu, _context: Context) -> None:
    menu.layout.operator(AddPlayerStart.bl_idname, text="Cyclorama Player Start", icon="ARMATURE_DATA")


_register, _unregister = bpy.utils.register_classes_factory(
    (ExportWorld, ExportAgain, OverrideSetting, ClearSetting, CopySettings, AddPlayerStart)
)


def register() -> None:
    _register()
    bpy.types.TOPBAR_MT_file_export.append(_export_menu)
    bpy.types.VIEW3D_MT_add.append(_add_menu)
    bpy.app.handlers.save_post.append(_export_on_save)
    bpy.app.handlers.load_post.append(_forget_reports)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_forget_reports)
    bpy.app.handlers.save_post.remove(_export_on_save)
    bpy.types.VIEW3D_MT_add.remove(_add_menu)
    bpy.types.TOPBAR_MT_file_export.remove(_export_menu)
    _unregister()
