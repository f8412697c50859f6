"""What a constructor puts into a field that is not given, where zero would not do in the game.

A function gets the record, with the fields that were given and those ahead of its own here.
"""

from typing import Any

import numpy as np

from . import scn, wdl, wld
from ._errors import Error
from ._record import Record

ALONG_Z = [0.0, 0.0, 1.0]
UNIT_SCALE = 1024
SCENE_MODEL = {
    "direction": ALONG_Z,
    "factors": [1.0] * 3,
    "color": [255] * 4,
    "wiggle": -1,
}


def count(items: Any) -> int:
    """Of a list. Anything else is refused when the file is written."""
    return len(items) if isinstance(items, (list, tuple)) or np.ndim(items) else 1


def has_scale(building: wdl.WmoPlacement | wdl.LodWmo) -> int:
    return 0 if building.scale in (0, UNIT_SCALE) else 0x4


def shape(trigger: scn.Trigger) -> scn.TriggerShape:
    if trigger.box_end is not None:
        return scn.TriggerShape.BOX
    return scn.TriggerShape.POINT if trigger.radius is None else scn.TriggerShape.SPHERE


def light_kind(light: scn.Light) -> scn.LightKind:
    if light.look_at is not None:
        return scn.LightKind.SPOT
    return scn.LightKind.POINT if light.direction is None else scn.LightKind.DIRECTIONAL


def radius(mesh: wld.Mesh) -> float:
    try:
        bare = wld.Mesh(positions=mesh.positions, scale=mesh.scale, radius=0.0)
        return float(
            np.linalg.norm(wld.geometry(bare).positions, axis=1).max(initial=0)
        )
    except Error:
        # Writing says what is wrong, and where.
        return 0.0


DEFAULTS: dict[type[Record], dict[str, Any]] = {
    # From the one real scene, which has no light and no sound. Those have full strength.
    scn.Model: SCENE_MODEL,
    scn.FoModel: SCENE_MODEL | {"fade_min": 8.0, "fade_max": 12.0},
    scn.Trigger: {"direction": ALONG_Z, "shape": shape},
    scn.Light: {"kind": light_kind, "color": [1.0] * 4, "flags": 0x3},
    scn.Sample3d: {"forward": ALONG_Z, "up": [0.0, 1.0, 0.0], "volume": 100},
    scn.Sample2d: {"volume": 100},
    # As a conversion writes them.
    wdl.WmoPlacement: {"scale": UNIT_SCALE, "flags": has_scale},
    wdl.LodWmo: {"scale": UNIT_SCALE, "flags": lambda it: 0x8 | has_scale(it)},
    wdl.Extent: {"radius": 34132.0},
    # By their documented meanings.
    wdl.Doodad: {"scale": UNIT_SCALE, "flags": 0x40},
    wdl.SkyObject: {"scale": 1.0},
    # What all or most real records have.
    wld.Actor: {
        "flags": lambda it: 0x2E if it.colors is None else 0x32E,
        "location": lambda _: wld.Location(),
        "scale": 1.0,
        "radius": lambda it: it.scale,
    },
    wld.ActorDef: {"callback": "SPRITECALLBACK", "actions": lambda _: [wld.Action()]},
    wld.Action: {"levels": lambda _: [wld.LevelOfDetail()]},
    wld.LevelOfDetail: {"max_distance": 1e30},
    wld.Mesh: {"flags": 0x3, "radius": radius},
    wld.Material: {
        "flags": 0x2,
        "render_method": 0x8000_0001,
        "pen_color": 0xB2B2B2,
        "scaled_ambient": 0.75,
        "uv_shift": [0.0, 0.0],
    },
    wld.SimpleSpriteDef: {
        "flags": 0x10,
        "sleep_ms": lambda it: 100 if count(it.frames) > 1 else None,
    },
    wld.BlitSpriteDef: {"render_method": 0x8000_0017},
    wld.LightDef: {
        "flags": 0x1E,
        "sleep_ms": 200,
        "levels": lambda it: [1.0] * count(it.colors),
        "frame_count": lambda it: count(it.levels),
    },
    wld.PointLight: {"flags": 0x100},
    wld.GlobalAmbient: {"color": 0xFF00_0000},
    wld.ColorTrackDef: {"flags": 0x1, "sleep_ms": 200},
    wld.VertexAnimation: {"sleep_ms": 100},
    wld.PackedFrame: {"rotation": [16384, 0, 0, 0], "scale": 256},
    wld.FloatFrame: {"rotation": [1.0, 0.0, 0.0, 0.0], "scale": 1.0},
    wld.PolyhedronDef: {"flags": 0x1, "scale": 1.0},
}


def install() -> None:
    for cls, defaults in DEFAULTS.items():
        cls._layout.defaults = defaults
