"""Brings the objects that a caller holds up to date, after the codec has changed their file."""

from typing import Any

import numpy as np

from ._record import Record


def renewed(old: Any, new: Any) -> Any:
    """`old` with the content of `new` where it can hold that, and otherwise `new`."""
    if type(old) is not type(new):
        return new
    if isinstance(old, Record):
        old._spelling = new._spelling
        for name, value in new._fields():
            setattr(old, name, renewed(getattr(old, name), value))
    elif isinstance(old, list):
        old[:] = map(renewed, predecessors(old, new), new)
    elif isinstance(old, np.ndarray) and (old.shape, old.dtype) == (
        new.shape,
        new.dtype,
    ):
        if old.tobytes() != new.tobytes():
            if not old.flags.writeable:
                return new
            old[...] = new
    else:
        return new
    return old


def predecessors(old: list[Any], new: list[Any]) -> list[Any]:
    """For each new item, the old one that it continues, or None."""
    if any(hasattr(type(item), "type") for item in new):
        # Sections may move, but keep their order among those of one type.
        by_type: dict[type, list[Any]] = {}
        for item in reversed(old):
            by_type.setdefault(type(item), []).append(item)
        return [(by_type.get(type(item)) or [None]).pop() for item in new]
    if len(old) <= len(new):
        return old + [None] * (len(new) - len(old))
    # Some were taken out, and the others are as they were.
    rest = iter(old)
    return [
        next((it for it in rest if isinstance(it, Record) and it == item), None)
        for item in new
    ]
