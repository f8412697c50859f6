"""A WLD's ids, which know their file. In another, the same number is another fragment's."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any


class Id(int):
    origin: bytes
    """Stands for the reading, or for the file that gave it out since."""


class ForeignId:
    """The native side refuses it with its path, and shows this."""

    def __repr__(self) -> str:
        return "an id of another file; use copy_from"


class Owner:
    """The ids of one file. A copy of the file has those that were given out before it was made."""

    def __init__(self) -> None:
        self.held: dict[int, Any] = {}
        """The fragments that have become objects."""
        self._reading, self._own = os.urandom(16), os.urandom(16)
        self._added: dict[int, bytes] = {}

    def id(self, number: int) -> Id:
        id = Id(number)
        id.origin = self._origin(number)
        return id

    def is_foreign(self, value: object) -> bool:
        return isinstance(value, Id) and value.origin != self._origin(value)

    def note_added(self, numbers: list[int]) -> None:
        self._added.update(dict.fromkeys(numbers, self._own))

    def origins(self) -> tuple[bytes, dict[int, bytes]]:
        return self._reading, dict(self._added)

    def inherit(self, origins: tuple[bytes, dict[int, bytes]]) -> None:
        self._reading, self._added = origins

    def run(self, convert: Callable[[Any], Any], value: Any) -> Any:
        """Wraps or unwraps a value for this file."""
        before = OWNER.set(self)
        try:
            return convert(value)
        finally:
            OWNER.reset(before)

    def _origin(self, number: int) -> bytes:
        return self._added.get(number, self._reading)


OWNER: ContextVar[Owner | None] = ContextVar("owner", default=None)
