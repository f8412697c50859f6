"""Where each field of the JSON form is in wowlib's records."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntFlag
from operator import attrgetter
from typing import Any, NamedTuple

from form import Form, Misfit, describe_float, follow, integer, listed, parse_float
from wowlib.formats import common
from wowlib.formats.wdl import chunks

# A record's JSON form, with the dotted name of an attribute in the place of each number.
type Shape = str | list[Shape] | dict[str, Shape]


class Listing(NamedTuple):
    """A vector of a WDL. One of plain numbers has no shape."""

    attribute: str
    new: Callable[[], Any] = int
    shape: Shape | None = None


def same(*names: str) -> dict[str, Shape]:
    return {name: name for name in names}


def numbered(stem: str, *numbers: int) -> list[Shape]:
    return [f"{stem}{number}" for number in numbers]


def vector(name: str) -> list[Shape]:
    return [f"{name}.{axis}" for axis in "xyz"]


def box(name: str) -> dict[str, Shape]:
    return {corner: vector(f"{name}.{corner}") for corner in ("min", "max")}


PLACED: dict[str, Shape] = {
    **same("name_id", "unique_id", "flags", "scale"),
    "position": vector("position"),
    "rotation": vector("rotation"),
}
BUILDING = PLACED | same("doodad_set", "name_set")
EXTENT: Shape = {"bounds": box("bounds"), "radius": "radius"}
SCENE: dict[str, Shape] = same(
    "sky_scene_id", "condition_index", "condition_count", "object_index", "object_count"
) | {
    "unknown1": "unk1",
    "unknown2": numbered("unk", 4, 5, 6, 7),
}
CONDITION: dict[str, Shape] = same("condition_type", "condition_value") | {
    "unknown1": numbered("unk", 0, 1),
    "unknown2": numbered("unk", 3, 4, 5),
}
SKY_OBJECT: dict[str, Shape] = same("flags", "scale", "params_index") | {
    "unknown1": "unk0",
    "file_id": "fdid",
    "translation": vector("translation"),
    "rotation": vector("rotation"),
    "unknown2": "unk11",
}
PARAMETERS: Shape = {"unknown1": "unk0", "unknown2": "unk1"}
SCHEDULE: Shape = {
    "unknown": numbered("unk", 0, 1, 2, 3),
    "time_start": numbered("time_start", 0, 1),
    "time_end": numbered("time_end", 0, 1),
}
CONDITION_TYPES = {
    "area_table": 1,
    "light_params": 2,
    "light_skybox": 3,
    "zone_light": 5,
}

LISTINGS = {
    "wmo_placements": Listing(
        "wmo_placements", common.SMMapObjDef, {**BUILDING, "extents": box("extents")}
    ),
    "doodads": Listing("lod_doodads", common.SMDoodadDef, PLACED),
    "doodad_extents": Listing("lod_doodad_extents", chunks.LodExtent, EXTENT),
    "doodad_fades": Listing(
        "lod_doodad_fades", chunks.LodDoodadFade, same("fade_start", "fade_end")
    ),
    "mldl": Listing("mldl"),
    "lod_wmos": Listing("lod_map_objects", chunks.LodMapObjDef, BUILDING),
    "lod_wmo_extents": Listing("lod_map_object_extents", chunks.LodExtent, EXTENT),
    "mlmb": Listing("mlmb"),
    "sky_scenes": Listing("sky_scenes", chunks.SkyScene, SCENE),
    "sky_conditions": Listing(
        "sky_scene_conditions", chunks.SkySceneCondition, CONDITION
    ),
    "sky_objects": Listing("sky_scene_objects", chunks.SkySceneObject, SKY_OBJECT),
    "sky_parameters": Listing(
        "sky_scene_object_params", chunks.SkySceneObjectParams, PARAMETERS
    ),
    "sky_schedules": Listing("scene_living_defs", chunks.SceneLivingDef, SCHEDULE),
    "sky_schedule_indices": Listing("scene_living_indices"),
}


@contextmanager
def fitting() -> Iterator[None]:
    """For a call that takes a number, which the bindings refuse if it is out of range."""
    try:
        yield
    except TypeError:
        raise Misfit("a number is out of range") from None


def describe(record: Any, shape: Shape) -> Form:
    if isinstance(shape, dict):
        return {key: describe(record, part) for key, part in shape.items()}
    if isinstance(shape, list):
        return [describe(record, part) for part in shape]
    value = attrgetter(shape)(record)
    return describe_float(value) if isinstance(value, float) else int(value)


def assign(record: Any, shape: Shape, value: Form) -> None:
    if isinstance(shape, dict):
        for key, part in shape.items():
            assign(record, part, follow(value, [key]))
    elif isinstance(shape, list):
        for part, item in zip(shape, listed(value, len(shape)), strict=True):
            assign(record, part, item)
    else:
        owner, _, name = shape.rpartition(".")
        holder = attrgetter(owner)(record) if owner else record
        with fitting():
            setattr(holder, name, converted(value, name, type(getattr(holder, name))))


def converted(value: Form, name: str, kind: type) -> float:
    if kind is float:
        return parse_float(value)
    if name == "condition_type" and isinstance(value, str):
        value = follow(CONDITION_TYPES, [value])
    if not issubclass(kind, IntFlag):
        return integer(value)
    # A set of flags takes any number, and the bindings would cut it short.
    if not 0 <= integer(value) <= 0xFFFF:
        raise Misfit("flags are out of range")
    return kind(value)
