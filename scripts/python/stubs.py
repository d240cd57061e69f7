"""Run by Blender. Writes type stubs of its own API, the add-on's properties included, to the folder given last."""

import inspect
import keyword
import sys
from pathlib import Path

import bpy
import mathutils

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[2] / "blender"))
__import__("cyclorama").register()

HEADER = "from typing import Any\n"
ANYTHING = "def __getattr__(name: str) -> Any: ...\n"
SCALARS = {"BOOLEAN": "bool", "INT": "int", "FLOAT": "float", "STRING": "str", "ENUM": "str"}


def members(cls: type, indent: str = "    ") -> dict[str, str]:
    """Those that Python sees, whose types are unknown."""
    names = [name for name in vars(cls) if not name.startswith("__") or callable(getattr(cls, name))]
    skipped = ("__getattribute__", "__setattr__", "__new__", "__hash__", "__eq__", "__ne__")
    return {name: f"{indent}{name}: Any" for name in names if name not in skipped and name != "__init__"}


def type_of(prop: bpy.types.Property, concrete: set[str]) -> str:
    if prop.type == "POINTER":
        # What a base type such as ID points to depends on a field beside it.
        return prop.fixed_type.identifier if prop.fixed_type.identifier in concrete else "Any"
    is_plain = not getattr(prop, "array_length", 0) and not prop.is_enum_flag
    return SCALARS.get(prop.type, "Any") if is_plain else "Any"


def types_stub() -> str:
    classes = [getattr(bpy.types, name) for name in dir(bpy.types)] + bpy.types.PropertyGroup.__subclasses__()
    described = {cls.bl_rna.identifier: cls for cls in classes if hasattr(cls, "bl_rna")}
    bases = {cls.bl_rna.base.identifier for cls in described.values() if cls.bl_rna.base}
    concrete = set(described) - bases
    lines = [HEADER, "class bpy_struct:", *members(bpy.types.bpy_struct).values(), "    bl_rna: Any"]
    for name, cls in described.items():
        rna = cls.bl_rna
        body = members(cls)
        for base in cls.__mro__[1:]:
            body = body if hasattr(base, "bl_rna") or base.__module__ == "builtins" else {**members(base), **body}
        body |= {each.identifier: f"    {each.identifier}: Any" for each in rna.functions}
        body |= {each.identifier: f"    {each.identifier}: {type_of(each, concrete)}" for each in rna.properties}
        if name == "Context":
            body["__getattr__"] = "    def __getattr__(self, name: str) -> Any: ..."
        base = rna.base.identifier if rna.base and rna.base.identifier in described else "bpy_struct"
        usable = [line for key, line in body.items() if key.isidentifier() and not keyword.iskeyword(key)]
        lines += [f"class {name}({base}):", *usable, "    pass"]
    return "\n".join(lines)


def mathutils_stub() -> str:
    lines = [HEADER]
    for name, cls in inspect.getmembers(mathutils, inspect.isclass):
        lines += [f"class {name}:", "    def __init__(self, *values: Any) -> None: ...", *members(cls).values()]
    return "\n".join(lines)


folder = Path(sys.argv[-1])
stubs = {
    "bpy/__init__.pyi": f"{HEADER}from . import types as types\ncontext: types.Context\n{ANYTHING}",
    "bpy/types.pyi": types_stub(),
    "mathutils.pyi": mathutils_stub(),
    **dict.fromkeys(("bpy/props.pyi", "bpy/app/handlers.pyi", "addon_utils.pyi"), HEADER + ANYTHING),
    "bpy/app/__init__.pyi": HEADER + ANYTHING,
}
for name, text in stubs.items():
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
