"""Lights, cameras and the world's background, so that the picture is as bright as Blender's own."""

from __future__ import annotations

import base64
import math
import os
import struct
from pathlib import Path
from typing import Any, cast

import bpy
from bpy.types import AreaLight, Image, NodeSocket, PointLight, Scene, SpotLight, SunLight, World

from .output import Output
from .parts import Part
from .problems import Problems
from .space import Json, number, numbers

# The engine shows white under π lux as 1, as Blender does under a sun of strength π. These follow from that.
_POINT_CANDELA_PER_WATT = 1 / (4 * math.pi)
_AREA_CANDELA_PER_WATT = 1 / 4 if bpy.app.version < (4, 0) else 1 / math.pi
# Each lamp's shadow takes passes of its own.
_MOST_SHADOWS = 4
_TONE_MAPPINGS = {"Standard": "none", "Raw": "none", "Khronos PBR Neutral": "neutral"}
_PANORAMAS = {"HDR": ".hdr", "OPEN_EXR": ".exr", "PNG": ".png", "JPEG": ".jpg", "WEBP": ".webp"}


def _light(light: AreaLight | PointLight | SpotLight | SunLight, metres: float) -> Json:
    power = max(light.energy, 0) * 2 ** getattr(light, "exposure", 0)
    fields: Json = {"color": numbers(light.color)}
    if light.type == "SUN":
        return {**fields, "type": "directional", "intensity": number(power)}
    per_watt = _AREA_CANDELA_PER_WATT if light.type == "AREA" else _POINT_CANDELA_PER_WATT
    fields["intensity"] = number(power * per_watt * metres**2)
    if light.use_custom_distance:
        fields["range"] = number(light.cutoff_distance * metres)
    if light.type == "AREA":
        # This cone fades nearly as the cosine does.
        return {**fields, "type": "spot", "innerAngle": 0.6, "outerAngle": 1.55}
    return fields


def add_lights(parts: list[Part], metres: float, problems: Problems) -> bool:
    """Returns whether there are any. Suns cast shadows, and so do the brightest lamps."""
    lamps = [(part, part.obj) for part in parts if part.obj and part.obj.type == "LIGHT" and part.is_drawn]
    lamps.sort(key=lambda lamp: (lamp[1].data.type != "SUN", -lamp[1].data.energy))
    shadows = 0
    for part, obj in lamps:
        if obj.data.energy < 0:
            problems.warn(obj, "a light cannot have negative power, so it is off")
        casts = obj.data.use_shadow and shadows < _MOST_SHADOWS
        shadows += casts
        part.set("Light", {**_light(obj.data, metres), "shadows": casts})
    return bool(lamps)


def add_cameras(parts: list[Part], scene: Scene, metres: float) -> str | None:
    """Returns the id of the scene's own. The height of each view is that of a render."""
    render = scene.render
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    cameras = [(part, part.obj) for part in parts if part.obj and part.obj.type == "CAMERA" and part.is_drawn]
    for part, obj in cameras:
        lens = obj.data
        is_upright = lens.sensor_fit == "VERTICAL" or (lens.sensor_fit == "AUTO" and aspect < 1)
        share = 1 if is_upright else 1 / aspect
        fields: Json = {"near": number(lens.clip_start * metres), "far": number(lens.clip_end * metres)}
        if lens.type == "ORTHO":
            fields["height"] = number(max(lens.ortho_scale * share * metres, 1e-6))
        else:
            sensor = lens.sensor_height if lens.sensor_fit == "VERTICAL" else lens.sensor_width
            fields["fov"] = number(min(math.degrees(2 * math.atan(sensor * share / 2 / lens.lens)), 179))
        part.set("Camera", fields)
    return next((part.id for part, obj in cameras if obj == scene.camera), None)


def _feeding(socket: NodeSocket) -> Any:
    """The node, of whatever type, that is linked to an input."""
    node = socket.links[0].from_node if socket.is_linked else None
    return _feeding(node.inputs[0]) if node and node.type == "REROUTE" else node


def _panorama(image: Image, output: Output) -> str | None:
    source = Path(bpy.path.abspath(image.filepath, library=image.library))
    if not (image.packed_file or os.path.isfile(source)) or image.size[0] == 0 or image.file_format not in _PANORAMAS:
        return None
    path, url = output.side_file(_PANORAMAS[image.file_format])
    path.write_bytes(cast(bytes, image.packed_file.data) if image.packed_file else source.read_bytes())
    return url


def _even_sky(color: list[float], has_lights: bool) -> Json:
    if not has_lights:
        # Blender's render of this would be next to black, where its viewport has a studio.
        return {"background": color}
    pixels = base64.b64encode(struct.pack("<4f", *color, 1) * 2).decode()
    return {"image": {"pixels": {"width": 2, "height": 1, "data": {"float32": pixels}}}}


def _sky(world: World, has_lights: bool, output: Output, problems: Problems) -> Json:
    end = world.node_tree.get_output_node("ALL") if world.use_nodes and world.node_tree else None
    if not end:
        return _even_sky(numbers(world.color), has_lights)
    shader = _feeding(end.inputs["Surface"])
    if shader and shader.type in ("BACKGROUND", "EMISSION"):
        color, strength = shader.inputs["Color"], max(shader.inputs["Strength"].default_value, 0)
        source = _feeding(color)
        if not source or source.type == "RGB":
            value = source.outputs[0].default_value if source else color.default_value
            return _even_sky(numbers(max(channel, 0) * strength for channel in value[:3]), has_lights)
        is_panorama = source.type == "TEX_ENVIRONMENT" and source.image and source.projection == "EQUIRECTANGULAR"
        url = _panorama(source.image, output) if is_panorama else None
        if url:
            mapping = _feeding(source.inputs["Vector"])
            turn = mapping.inputs["Rotation"].default_value.z if mapping and mapping.type == "MAPPING" else 0
            turn *= -1 if mapping and getattr(mapping, "vector_type", "") == "TEXTURE" else 1
            # The middle of Blender's panorama is to the east, and that of the engine's to the north.
            return {"image": {"url": url}, "intensity": number(strength), "rotation": number(-math.pi / 2 - turn)}
    problems.warn(world, "only a colour or an environment texture that can be read is exported, so a studio stands in")
    return {"background": numbers(world.color)}


def environment_of(scene: Scene, has_lights: bool, output: Output, problems: Problems) -> Json:
    sky = _sky(scene.world, has_lights, output, problems) if scene.world else _even_sky([0, 0, 0], has_lights)
    view = scene.view_settings
    transform = view.view_transform
    tone_mapping = _TONE_MAPPINGS.get(transform, "aces" if transform.startswith("ACES") else "agx")
    return {**sky, "exposure": number(2**view.exposure), "toneMapping": tone_mapping}
