"""The protocol's edits, as a script would make them."""

import json
import keyword
import re
from itertools import accumulate
from typing import Any

import numpy as np
from by_objects import new_fragment, put_tile, value_at
from numpy.typing import NDArray
from worldcodec import AnyFile, Error, Record
from worldcodec.scn import SCN, Model, Trigger
from worldcodec.wdl import WDL, Tiles
from worldcodec.wld import WLD

Step = str | int


def apply(file: AnyFile, edit: dict[str, Any]) -> None:
    match file, edit:
        case _, {"edit": "set" | "insert" | "remove"}:
            by_path(file, edit)
        case WDL(), {"edit": "insert_tile", "tile": tile}:
            put_tile(file, tile)
        case WDL(), {"edit": "remove_tile", "x": x, "y": y}:
            del file.tiles[x, y]
        case WDL(), {"edit": "move_tile", "x": x, "y": y, "to_x": to_x, "to_y": to_y}:
            tiles: Tiles[Any] = file.tiles
            if (to_x, to_y) in tiles:
                raise Error("that place is taken")
            tiles[to_x, to_y] = tiles.pop((x, y))
        case WLD(), {"edit": "insert_fragment", "index": index, "fragment": fragment}:
            file.insert(index, new_fragment(file, fragment))
        case WLD(), {"edit": "remove_fragment", "id": id}:
            file.remove(id)
        case WLD(), {"edit": "rename_fragment", "id": id, "name": name}:
            file.rename(id, name)
        case SCN(), {"edit": "add_model", "model": model, "label": label}:
            file.add_model(Model.from_json(json.dumps(model)), label, edit["behaviour"])
        case SCN(), {"edit": "remove_model", "id": id}:
            file.remove_model(id)
        case SCN(), {"edit": "add_trigger", "trigger": trigger, "label": label}:
            file.add_trigger(Trigger.from_json(json.dumps(trigger)), label)
        case SCN(), {"edit": "remove_trigger", "id": id}:
            file.remove_trigger(id)
        case _:
            raise Error("this format has no such edit")


def part(owner: Any, step: Step) -> Any:
    try:
        if isinstance(owner, Tiles):
            return list(owner.values())[int(step)]
        if isinstance(step, str) and not isinstance(owner, np.void):
            return getattr(owner, step)
        return owner[step]
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise Error(f"there is no {step}") from error


def store(owner: Any, step: Step, value: Any) -> None:
    part(owner, step)
    if isinstance(step, str) and not isinstance(owner, np.void):
        setattr(owner, step, value)
    elif isinstance(value, Record) and isinstance(owner, np.ndarray):
        owner[step] = row_of(value, owner)
    else:
        owner[step] = value


def row_of(item: Any, array: NDArray[Any]) -> Any:
    names = array.dtype.names
    return tuple(getattr(item, name) for name in names) if names else item


def by_path(file: AnyFile, edit: dict[str, Any]) -> None:
    words = re.findall(r"\w+", edit["path"])
    steps = [
        int(it) if it.isdigit() else it + "_" * keyword.iskeyword(it) for it in words
    ]
    owners: list[Any] = list(accumulate(steps[:-1], part, initial=file))
    value = value_at(file, edit["path"], edit["value"]) if "value" in edit else None
    if edit["edit"] == "set":
        return store(owners[-1], steps[-1], value)

    old, index = owners[-1], steps[-1]
    if not isinstance(index, int) or index >= len(old) + (edit["edit"] == "insert"):
        raise Error("there is no such item")
    items = list(old)
    items[index : index + (edit["edit"] == "remove")] = [value] * ("value" in edit)
    store(owners[-2], steps[-2], items)
