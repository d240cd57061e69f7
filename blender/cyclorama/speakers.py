"""Speakers, which become sound sources, and the scene's audio settings."""

from __future__ import annotations

import math
from pathlib import Path
from typing import cast

import bpy
from bpy.types import Object, Scene, Sound, Speaker

from .output import Output
from .parts import Part
from .problems import Problems
from .space import Json, number

_FORMATS = {".wav", ".ogg", ".oga", ".opus", ".mp3", ".flac"}
# A speaker sounds along its own -Z, which the change of axes has made -Y.
_AIM = [-math.sqrt(0.5), 0, 0, math.sqrt(0.5)]
_FALLOFFS = {"LINEAR": "linear", "EXPONENT": "exponential"}
# Blender's default is the largest float. Past this many metres, the engine's own default stands.
_FARTHEST = 1e6


def _copy(sound: Sound, index: int, output: Output, problems: Problems) -> str | None:
    source = Path(bpy.path.abspath(sound.filepath, library=sound.library))
    if source.suffix.lower() not in _FORMATS:
        problems.warn(sound, "this kind of sound file is left out. Save it as WAV, Ogg Vorbis or MP3")
        return None
    try:
        content = cast(bytes, sound.packed_file.data) if sound.packed_file else source.read_bytes()
    except OSError as error:
        problems.warn(sound, f"its file cannot be read ({error.strerror}), so it is left out")
        return None
    path, url = output.side_file(f".{index}.{source.name}")
    path.write_bytes(content)
    return url


def _voicing(speaker: Speaker, scene: Scene, metres: float) -> Json:
    model = scene.audio_distance_model.removesuffix("_CLAMPED")
    fields: Json = {
        "volume": number(speaker.volume),
        "pitch": number(speaker.pitch),
        "minDistance": number(max(speaker.distance_reference * metres, 0.001)),
        "falloff": _FALLOFFS.get(model, "inverse"),
        "rolloff": 0 if model == "NONE" else number(speaker.attenuation),
        "coneInner": math.radians(speaker.cone_angle_inner),
        "coneOuter": math.radians(speaker.cone_angle_outer),
        "coneVolume": number(speaker.cone_volume_outer),
    }
    if speaker.distance_max * metres < _FARTHEST:
        fields["maxDistance"] = number(speaker.distance_max * metres)
    return fields


def _starts(obj: Object, scene: Scene) -> list[float]:
    """In seconds, of each sound strip that is not muted."""
    tracks = obj.animation_data.nla_tracks if obj.animation_data else []
    strips = [strip for track in tracks if not track.mute for strip in track.strips]
    rate = scene.render.fps / scene.render.fps_base
    return [number(strip.frame_start / rate) for strip in strips if strip.type == "SOUND" and not strip.mute]


def add_speakers(parts: list[Part], scene: Scene, metres: float, output: Output, problems: Problems) -> Json:
    """Returns the components for the scene's settings, which are none if nothing sounds."""
    urls: dict[Sound, str | None] = {}
    for part in parts:
        obj = part.obj
        if not (obj and obj.type == "SPEAKER" and part.is_drawn and obj.data.sound):
            continue
        speaker: Speaker = obj.data
        if speaker.sound not in urls:
            urls[speaker.sound] = _copy(speaker.sound, len(urls) + 1, output, problems)
        if not urls[speaker.sound]:
            continue
        if speaker.animation_data and speaker.animation_data.action:
            problems.warn(obj, "the keyframes of its volume and pitch are not exported")
        fields = {"sound": {"url": urls[speaker.sound]}, **_voicing(speaker, scene, metres)}
        if str(obj.get("loop")).lower() in ("1", "1.0", "true"):
            fields["loop"] = True
        starts = [] if speaker.muted else _starts(obj, scene)
        # One that Blender would not play is there for a script to start.
        for timing in [{"start": start} for start in starts] or [{"playing": False}]:
            part.add_child({"name": "sound", "rotation": _AIM, "components": {"SoundSource": {**fields, **timing}}})
    if not any(urls.values()):
        return {}
    speed, doppler = max(scene.audio_doppler_speed, 1), min(scene.audio_doppler_factor, 10)
    return {
        "SoundSettings": {"speedOfSound": number(speed), "doppler": number(doppler)},
        "SoundBus": {"volume": number(scene.audio_volume)},
    }
