"""Packs the items of the JSON form's lists, after docs/formats/wdl.md."""

import struct
from typing import Any

PLACED = "name_id:I unique_id:I position:3f rotation:3f"
BUILDING = "flags:H doodad_set:H name_set:H scale:H"
EXTENT = "bounds.min:3f bounds.max:3f radius:f"
# For each list its chunk, and its fields in file order with their `struct` codes.
LISTS = {
    "wmo_placements": ("MODF", f"{PLACED} extents.min:3f extents.max:3f {BUILDING}"),
    "doodads": ("MLDD", f"{PLACED} scale:H flags:H"),
    "doodad_extents": ("MLDX", EXTENT),
    "doodad_fades": ("MLDF", "fade_start:f fade_end:f"),
    "mldl": ("MLDL", ":I"),
    "mldb": ("MLDB", ":B"),
    "lod_wmos": ("MLMD", f"{PLACED} {BUILDING}"),
    "lod_wmo_extents": ("MLMX", EXTENT),
    "mlmb": ("MLMB", ":B"),
    "sky_scenes": (
        "MSSN",
        (
            "sky_scene_id:I unknown1:I condition_index:h condition_count:h"
            " object_index:H object_count:h unknown2:4I"
        ),
    ),
    "sky_conditions": (
        "MSSC",
        "unknown1:2I condition_type:I unknown2:3I condition_value:I",
    ),
    "sky_objects": (
        "MSSO",
        (
            "unknown1:I flags:I file_id:I translation:3f rotation:3f scale:f"
            " params_index:I unknown2:I"
        ),
    ),
    "sky_parameters": ("MSSF", "unknown1:f unknown2:f"),
    "sky_schedules": ("MSLD", "unknown:4I time_start:2I time_end:2I"),
    "sky_schedule_indices": ("MSLI", ":i"),
}
CONDITION_TYPES = {
    "area_table": 1,
    "light_params": 2,
    "light_skybox": 3,
    "zone_light": 5,
}


def pack(fields: str, item: Any) -> bytes:
    """Raises ValueError if the item does not fit the fields."""
    packed = b""
    for field in fields.split():
        name, code = field.split(":")
        try:
            value = item
            for key in filter(None, name.split(".")):
                value = value[key]
            if name == "condition_type":
                value = CONDITION_TYPES.get(value, value)
            values = value if len(code) > 1 else [value]
            if code.endswith("f"):
                code, values = code.replace("f", "I"), map(float_bits, values)
            packed += struct.pack(f"<{code}", *values)
        except (KeyError, TypeError, OverflowError, struct.error) as error:
            raise ValueError(f"{name or 'the item'} does not fit: {error}") from None
    return packed


def float_bits(value: float | str) -> int:
    if isinstance(value, str) and value.startswith("NaN:"):
        return int(value.removeprefix("NaN:"), 16)
    return int.from_bytes(struct.pack("<f", float(value)), "little")
