"""Brings the objects that a caller holds up to date, after the codec has changed their file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._record import Record


def renewed(old: Any, new: Any) -> Any:
    """`old` with the content of `new` where it can hold that, and otherwise `new`."""
    if isinstance(old, np.ndarray) and isinstance(new, (np.ndarray, list)):
        return old if refill(old, np.asarray(new)) else new
    if isinstance(old, list) and isinstance(new, np.ndarray) and not new.dtype.names:
        new = new.tolist()
    if type(old) is not type(new):
        return new
    if isinstance(old, Record):
        old._spelling = new._spelling
        for name, value in new._fields():
            setattr(old, name, renewed(getattr(old, name), value))
    elif isinstance(old, list):
        old[:] = map(renewed, predecessors(old, new), new)
    else:
        return new
    return old


def refill(old: NDArray[Any], new: NDArray[Any]) -> bool:
    """Whether `old`, which may be of a type of the caller's choice, now has the numbers of `new`."""
    are_numbers = {old.dtype.kind, new.dtype.kind} <= set("iuf")
    if old.shape != new.shape or not (are_numbers or old.dtype == new.dtype):
        return False
    with np.errstate(all="ignore"):
        wanted = new.astype(old.dtype)
        if wanted.astype(new.dtype).tobytes() != new.tobytes():
            return False
    if old.dtype.kind == "u" and (new < 0).any():
        return False
    if old.flags.writeable:
        old[...] = wanted
    return old.tobytes() == wanted.tobytes()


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
