"""Between the JSON form and the Python objects of a file, one field at a time."""

import json
from typing import Any

import numpy as np
from worldcodec import AnyFile, Record
from worldcodec.wdl import WDL, AnyWDL, Tile
from worldcodec.wld import WLD, Fragment

ENVELOPE = {"format", "schema", "expansion", "layout"}


def form_of(value: Any) -> Any:
    if isinstance(value, Record):
        return json.loads(value.to_json())
    if isinstance(value, list):
        return list(map(form_of, value))
    return value.tolist() if isinstance(value, np.ndarray) else value


def describe(file: AnyFile) -> dict[str, Any]:
    form = {}
    for name in json.loads(file.to_json()).keys() - ENVELOPE:
        if isinstance(file, WDL) and name == "tiles":
            form[name] = [
                {"x": x, "y": y} | form_of(it) for (x, y), it in file.tiles.items()
            ]
        elif isinstance(file, WLD) and name == "fragments":
            form[name] = form_of(list(file.fragments))
        else:
            form[name] = form_of(getattr(file, name))
    return form


def value_at(file: AnyFile, path: str, form: Any) -> Any:
    return file.value_from_json(path, json.dumps(form))


def put_tile(file: AnyWDL, form: dict[str, Any]) -> None:
    tiles: Any = file.tiles
    cls: type[Tile] = type(WDL.for_version(file.expansion).tiles.add(0, 0))
    tiles[form["x"], form["y"]] = cls(
        **{name: it for name, it in form.items() if name not in ("x", "y")}
    )


def new_fragment(file: WLD, form: dict[str, Any]) -> Fragment:
    fragment: Fragment = value_at(file, "fragments[0]", form)
    fragment.id = None
    return fragment


def fill(file: AnyFile, form: dict[str, Any]) -> None:
    for name in form.keys() - ENVELOPE:
        if isinstance(file, WDL) and name == "tiles":
            for tile in form[name]:
                put_tile(file, tile)
        elif isinstance(file, WLD) and name == "fragments":
            for fragment in [new_fragment(file, it) for it in form[name]]:
                file.append(fragment)
        else:
            setattr(file, name, value_at(file, name, form[name]))
