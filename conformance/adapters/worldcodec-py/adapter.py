"""Our own Python package behind the adapter protocol, on its public calls alone.

pip install ./codec/python
worldcodec conform -- python conformance/adapters/worldcodec-py/adapter.py

Wherever there is a choice, it goes by way of the Python objects, since those are what is on trial.
"""

import base64
import json
import sys
from dataclasses import asdict
from typing import Any

import worldcodec
from by_objects import describe, fill
from edits import apply
from worldcodec import AnyFile
from worldcodec.scn import SCN
from worldcodec.wdl import WDL
from worldcodec.wld import WLD

OPS = ["roundtrip", "decode", "encode", "validate", "edit", "convert"]


def empty(request: dict[str, Any]) -> AnyFile:
    if request["format"] == "wdl":
        return WDL.for_version(str(request["expansion"]))
    return WLD() if request["format"] == "wld" else SCN()


def written(file: AnyFile) -> dict[str, Any]:
    return {"data": base64.b64encode(file.write()).decode()}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    if request["op"] == "hello":
        formats = ["wdl", "wld", "scn"]
        return {
            "name": "worldcodec for Python",
            "formats": formats,
            "ops": OPS,
            "echoes_id": True,
        }
    file = empty(request)
    if request["op"] == "encode":
        fill(file, request["json"])
        return written(file)
    file.read(base64.b64decode(request["data"]))
    # From here on, every part has been to Python and has to come back.
    form = describe(file)
    match request["op"]:
        case "decode":
            return {"json": form}
        case "validate":
            return {"findings": [asdict(finding) for finding in file.validate()]}
        case "edit":
            for edit in request["edits"]:
                apply(file, edit)
            if isinstance(file, WDL):
                file.accept_losses()
        case "convert" if isinstance(file, WDL):
            listfile = worldcodec.Listfile(request["listfile"].encode())
            file = file.convert(str(request["to"]), listfile=listfile, force=True)
    return written(file)


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        request = json.loads(line)
        # Any other exception ends the process, which counts as a crash.
        try:
            reply = answer(request)
        except worldcodec.Error as error:
            reply = {"rejected": str(error)}
        print(json.dumps(reply | {"id": request.get("id")}), flush=True)
