"""Exports a scene with no window, whether or not the add-on is installed:

blender --background level.blend --python export.py -- level.world.json
"""

import argparse
import sys
from pathlib import Path

import addon_utils
import bpy


def main() -> None:
    parser = argparse.ArgumentParser(prog="blender --background FILE.blend --python export.py --")
    parser.add_argument("output", help="the .world.json file to write")
    parser.add_argument("--selection", action="store_true", help="export only the selected objects")
    parser.add_argument("--no-physics", action="store_true", help="leave out bodies, joints, gravity and the player")
    parser.add_argument("--animation", choices=("timeline", "actions", "none"), default="timeline")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])
    if not hasattr(bpy.types.Scene, "cyclorama"):
        sys.path.insert(0, str(Path(__file__).parent))
        addon_utils.enable("cyclorama", default_set=True)
    try:
        bpy.ops.export_scene.cyclorama(
            filepath=arguments.output,
            use_selection=arguments.selection,
            use_physics=not arguments.no_physics,
            animation=arguments.animation.upper(),
        )
    except RuntimeError as error:
        sys.exit(str(error).strip())


main()
