"""The protocol's edits, made through wowlib's members."""

from typing import Any

import records
from form import Form, Misfit, Path, Unsupported, follow, listed, parse_path
from records import LISTINGS
from tiles import Tiles, slot_at
from world import LISTS, OPAQUE, World


def apply(world: World, edit: dict[str, Any]) -> None:
    match edit["edit"]:
        case "insert_tile":
            world.tiles.put(edit["tile"])
        case "remove_tile":
            world.tiles.remove(slot_at(edit["x"], edit["y"]))
        case "move_tile":
            world.tiles.move(
                slot_at(edit["x"], edit["y"]), slot_at(edit["to_x"], edit["to_y"])
            )
        case "set" | "insert" | "remove" as kind:
            at_path(world, kind, parse_path(edit["path"]), edit.get("value"))
        case kind:
            raise Unsupported(f"no edit {kind}")


def at_path(world: World, kind: str, path: Path, value: Form) -> None:
    match path:
        case ["version"] if kind == "set":
            world.set_version(value)
        case ["tiles", *rest]:
            in_tiles(world.tiles, kind, rest, value)
        case [str(key), *rest] if key in LISTS:
            in_list(world, key, kind, rest, value)
        case [key, *_] if key in [*OPAQUE, "format", "schema", "expansion", "layout"]:
            raise Unsupported(f"wowlib has no member for {key}")
        case _:
            raise Misfit("there is no such value")


def in_list(world: World, key: str, kind: str, path: Path, value: Form) -> None:
    vector = world.vector(key) or []
    match kind, path:
        case "insert", [int(index)]:
            world.insert(key, index, value)
        case "remove", [int(index)] if index < len(vector):
            del vector[index]
        # An empty list is not in the form.
        case "set", [] if vector:
            vector.clear()
            for index, item in enumerate(listed(value)):
                world.insert(key, index, item)
        case "set", [int(index)] if index < len(vector):
            del vector[index]
            world.insert(key, index, value)
        case "set", [int(index), *rest] if index < len(vector) and key in LISTINGS:
            record = vector[index]
            records.assign(record, follow(LISTINGS[key].shape, rest), value)
            vector[index] = record
        case _:
            raise Misfit("there is no such value, or its list has a fixed length")


def in_tiles(tiles: Tiles, kind: str, path: Path, value: Form) -> None:
    match kind, path:
        case "insert", [int(rank)] if rank <= len(tiles.slots):
            tiles.add(value)
        case "remove", [int(rank)]:
            tiles.remove(follow(tiles.slots, [rank]))
        case _, [int(), "occlusion", *_]:
            raise Unsupported("the bytes of an occlusion mesh cannot be set")
        case "set", [] | [int()]:
            if tiles.has_meshes:
                raise Unsupported(
                    "wowlib does not say which tile has an occlusion mesh"
                )
            for slot in [follow(tiles.slots, path)] if path else tiles.slots:
                tiles.remove(slot)
            for tile in [value] if path else listed(value):
                tiles.add(tile)
        case "set", [int(rank), *inner, last]:
            slot = follow(tiles.slots, [rank])
            form = tiles.describe(slot)
            follow(form, [*inner, last])
            follow(form, inner)[last] = value
            tiles.update(slot, form)
            if (target := slot_at(form["x"], form["y"])) != slot:
                tiles.move(slot, target)
        case _:
            raise Misfit("there is no such value, or its list has a fixed length")
