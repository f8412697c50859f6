"""Puts the library in wdl.py within reach of the suite, as docs/protocol.md describes.

worldcodec conform --format wdl -- python conformance/adapters/python/adapter.py
"""

import base64
import json
import re
import sys
from typing import Any

import wdl

OPS = ["roundtrip", "decode", "edit"]
HEIGHT = re.compile(r"tiles\[(\d+)\]\.(outer|inner)\[(\d+)\]\[(\d+)\]")
ITEM = re.compile(r"(\w+)\[(\d+)\]")


def answer(request: dict[str, Any]) -> dict[str, Any]:
    if request["op"] == "hello":
        return {"name": "wdl.py", "formats": ["wdl"], "ops": OPS, "echoes_id": True}
    world = wdl.Map(base64.b64decode(request["data"]), request["expansion"])
    if request["op"] == "decode":
        return {"json": world.to_json()}
    for edit in request.get("edits", []):
        match edit["edit"]:
            case "insert_tile":
                world.insert_tile(edit["tile"])
            case "remove_tile":
                world.remove_tile(edit["x"], edit["y"])
            case "move_tile":
                world.move_tile(edit["x"], edit["y"], edit["to_x"], edit["to_y"])
            case "set" if path := HEIGHT.fullmatch(edit["path"]):
                tile, grid, row, column = path.groups()
                world.set_height(int(tile), grid, int(row), int(column), edit["value"])
            case "insert" if path := ITEM.fullmatch(edit["path"]):
                world.insert(path[1], int(path[2]), edit["value"])
            case "remove" if path := ITEM.fullmatch(edit["path"]):
                world.remove(path[1], int(path[2]))
            case _:
                return {"unsupported": "only heights and whole items can be edited"}
    return {"data": base64.b64encode(world.to_bytes()).decode()}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            reply = answer(request)
        except wdl.WdlError as error:
            # Any other exception is a bug: let it end the process, and be reported.
            reply = {"rejected": str(error)}
        print(json.dumps({"id": request.get("id"), **reply}), flush=True)
