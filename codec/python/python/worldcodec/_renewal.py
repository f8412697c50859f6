"""Brings the objects that a caller holds up to date, after the codec has changed their file."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._record import Record


class Renewal:
    """One pass over a file's objects. It changes none that counts somewhere else as well.

    `elsewhere` is what other files hold. It is looked through only once something has to change.
    """

    def __init__(self, elsewhere: Iterable[Any]) -> None:
        self._unseen = [elsewhere]
        # What another file holds, and what has been renewed for another place in this one.
        self._taken: dict[int, Any] = {}
        self._arrays: dict[int, list[NDArray[Any]]] = {}

    def renewed(self, old: Any, new: Any) -> Any:
        """`old` with the content of `new` where it can hold that, and otherwise `new`."""
        if is_same(old, new):
            self._unseen.append([old])
            return old
        if isinstance(old, np.ndarray) and isinstance(new, (np.ndarray, list)):
            return old if self._claim(old) and refill(old, np.asarray(new)) else new
        if isinstance(old, list) and isinstance(new, np.ndarray):
            new = new if new.dtype.names else new.tolist()
        if type(old) is not type(new):
            return new
        if isinstance(old, Record) and (old._is_referred_to or self._claim(old)):
            old._spelling = new._spelling
            for name, value in new._fields():
                setattr(old, name, self.renewed(getattr(old, name), value))
        elif isinstance(old, list) and self._claim(old):
            old[:] = map(self.renewed, predecessors(old, new), new)
        else:
            return new
        return old

    def _claim(self, value: Any) -> bool:
        """Whether it may be changed. It may only once."""
        while self._unseen:
            for it in self._unseen.pop():
                if isinstance(it, CONTAINERS) and self._take(it):
                    self._unseen.append(parts_of(it))
        if isinstance(value, np.ndarray):
            views = self._arrays.get(id(memory_of(value)), [])
            if any(np.shares_memory(value, it) for it in views):
                return False
        return self._take(value)

    def _take(self, value: Any) -> bool:
        if id(value) in self._taken:
            return False
        self._taken[id(value)] = value
        if isinstance(value, np.ndarray):
            self._arrays.setdefault(id(memory_of(value)), []).append(value)
        return True


CONTAINERS = Record, list, tuple, np.ndarray


def parts_of(value: Any) -> Iterable[Any]:
    if isinstance(value, Record):
        return [it for _, it in value._fields()]
    return () if isinstance(value, np.ndarray) else value


def memory_of(value: Any) -> Any:
    """What all the views of an array have in common."""
    while (base := getattr(value, "base", getattr(value, "obj", None))) is not None:
        value = base
    return value


def is_same(old: Any, new: Any) -> bool:
    """Whether renewing would change nothing, not even a type."""
    if type(old) is not type(new):
        return False
    if isinstance(old, np.ndarray):
        is_alike = (old.dtype, old.shape) == (new.dtype, new.shape)
        return is_alike and old.tobytes() == new.tobytes()
    if isinstance(old, Record):
        is_alike = old._spelling == new._spelling
        return is_alike and all(map(is_same, parts_of(old), parts_of(new)))
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_same, old, new))
    return bool(old == new)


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
