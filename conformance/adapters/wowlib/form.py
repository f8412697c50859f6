"""Values of the JSON form, and paths into it."""

import math
import re
import struct
from typing import Any

type Form = Any
type Path = list[str | int]

QUIET_BIT = 1 << 22


class Misfit(Exception):
    """A path leads nowhere, or a value does not fit."""


class Unsupported(Exception):
    """wowlib has no call for this."""


def parse_path(text: str) -> Path:
    """`tiles[0].outer` as `["tiles", 0, "outer"]`."""
    steps = re.findall(r"[^.\[\]]+", text)
    return [int(step) if step.isdecimal() else step for step in steps]


def follow(form: Form, path: Path) -> Form:
    for step in path:
        steps = range(len(form)) if isinstance(form, list) else form
        if not isinstance(steps, range | dict) or step not in steps:
            raise Misfit(f"there is no {step!r}")
        form = form[step]
    return form


def listed(value: Form, length: int | None = None) -> list[Form]:
    if not isinstance(value, list) or length not in (None, len(value)):
        raise Misfit("a list is missing, or has the wrong length")
    return value


def integer(value: Form) -> int:
    if type(value) is not int:
        raise Misfit(f"{value!r} is not a whole number")
    return value


def describe_float(value: float) -> Form:
    if math.isnan(value):
        return "NaN"
    return {math.inf: "Infinity", -math.inf: "-Infinity"}.get(value, value)


def parse_float(value: Form) -> float:
    if isinstance(value, str) and value.startswith("NaN:"):
        bits = int(value.removeprefix("NaN:"), 16)
        if not bits & QUIET_BIT:
            raise Unsupported("a Python float cannot carry a signalling NaN")
        return float(struct.unpack("<f", struct.pack("<I", bits))[0])
    if type(value) not in (int, float) and value not in (
        "NaN",
        "Infinity",
        "-Infinity",
    ):
        raise Misfit(f"{value!r} is not a float")
    return float(value)
