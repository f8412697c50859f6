"""wowlib behind worldcodec's adapter protocol. It works around none of wowlib's faults.

conformance/adapters/wowlib/install.sh DIR
worldcodec conform -- DIR/python conformance/adapters/wowlib/adapter.py
"""

import base64
import importlib.metadata
import json
import sys
from typing import Any

import wowlib
from edits import apply
from form import Form, Misfit, Unsupported
from world import World
from wowlib.formats import ValidationSeverity
from wowlib.formats.wdl import WDL, AnyWDL

OPS = ["roundtrip", "decode", "encode", "validate", "edit", "convert"]


def expansion(name: str) -> wowlib.Expansion:
    return wowlib.Expansion["TheWarWithin" if name == "tww" else name.capitalize()]


def written(wdl: AnyWDL) -> dict[str, Form]:
    return {"data": base64.b64encode(wdl.write()).decode()}


def answer(request: dict[str, Any]) -> dict[str, Form]:
    if request["op"] == "hello":
        name = f"wowlib-py {importlib.metadata.version('wowlib-py')}"
        return {"name": name, "formats": ["wdl"], "ops": OPS, "echoes_id": True}
    wdl = WDL.for_version(expansion(request["expansion"]))
    if request["op"] == "encode":
        World(wdl).fill(request["json"])
        return written(wdl)
    wdl.read(base64.b64decode(request["data"]))
    match request["op"]:
        case "roundtrip":
            return written(wdl)
        case "decode":
            return {"json": World(wdl).describe()}
        case "validate":
            errors = (
                it.severity == ValidationSeverity.Error for it in wdl.validate().issues
            )
            return {
                "findings": [
                    {"severity": "error" if it else "warning"} for it in errors
                ]
            }
        case "edit":
            world = World(wdl)
            for edit in request["edits"]:
                apply(world, edit)
            return written(wdl)
        case "convert":
            return written(wdl.convert(expansion(request["to"])))
    raise Unsupported("no such op")


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        request = json.loads(line)
        # Any other exception is one that wowlib does not document: let it end the process.
        try:
            reply = answer(request)
        except (Unsupported, wowlib.NotImplemented) as error:
            reply = {"unsupported": str(error)}
        except (Misfit, wowlib.Error) as error:
            reply = {"rejected": str(error)}
        print(json.dumps({"id": request.get("id"), **reply}), flush=True)
