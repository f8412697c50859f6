"""What every record can do."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from reprlib import recursive_repr
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import numpy as np

from ._errors import Error

if TYPE_CHECKING:
    from typing import Self

    from ._forms import Layout

MOST_SHOWN = 4

Name: TypeAlias = str | int | None
"""A name, none, or an offset that leads to none."""


@dataclass(frozen=True)
class Dangling:
    """A reference by a number that is past the file's last fragment."""

    number: int


@dataclass(frozen=True)
class Marker:
    """What some references have in place of a fragment, such as `own_mesh`."""

    name: str


@dataclass(frozen=True)
class Unresolved:
    """A reference by name, whose offset leads to no name."""

    offset: int


class Record:
    """Named fields. One that is not given is as real records have it, or else zero, empty or None.

    It is an ordinary object, which its file reads whenever that is written or checked. Two are equal
    if they mean the same: floats count as 32 bits, and a NaN equals itself. A copy, shallow or deep,
    shares only the fragments to which it refers.
    """

    __slots__ = ("_spelling",)
    _layout: ClassVar[Layout]
    _is_referred_to: ClassVar[bool] = False
    _spelling: str | None

    def __init__(self, **values: Any) -> None:
        self._spelling = None
        forms = self._layout.forms
        if unknown := [name for name in values if name not in forms]:
            raise Error(f"{type(self).__name__} has no field {', '.join(unknown)}")
        for name, form in forms.items():
            setattr(
                self,
                name,
                form.adopt(values[name]) if name in values else form.default(),
            )
        for name, default in self._layout.defaults.items():
            if name not in values:
                value = default(self) if callable(default) else copied(default)
                setattr(self, name, forms[name].adopt(value))

    @classmethod
    def from_json(cls, json: str) -> Self:
        """From its part of a file's JSON form."""
        layout = cls._layout
        plain = layout.schemas.parse(layout.position, json)
        if plain[0] != layout.position:
            raise Error(f"this is not a {cls.__name__}", "json", path="type")
        made: Self = layout.wrap(plain)
        return made

    def to_json(self) -> str:
        """Its part of a file's JSON form."""
        return self._layout.schemas.json_of(self._layout.unwrap(self))

    def _fields(self) -> Iterator[tuple[str, Any]]:
        return ((name, getattr(self, name)) for name in self._layout.forms)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record) or type(other) is not type(self):
            return NotImplemented
        try:
            plain = map(self._layout.unwrap, (self, other))
            return self._layout.schemas.are_equal(*plain)
        except Error:
            # What no file can hold means nothing.
            return self is other

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        twin._spelling = self._spelling
        for name, value in self._fields():
            setattr(twin, name, copied(value))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.__copy__()

    @recursive_repr()
    def __repr__(self) -> str:
        shown = (f"{name}={brief(it)}" for name, it in self._fields() if it is not None)
        return f"{type(self).__name__}({', '.join(shown)})"


def copied(value: Any) -> Any:
    if isinstance(value, Record) and value._is_referred_to:
        return value
    return list(map(copied, value)) if isinstance(value, list) else copy.copy(value)


def brief(value: Any) -> str:
    if isinstance(value, np.ndarray):
        items = ", ".join(value.dtype.names or [value.dtype.name])
        return f"<{' x '.join(map(str, value.shape))} of {items}>"
    if isinstance(value, list):
        if len(value) > MOST_SHOWN:
            return f"<{len(value)} items>"
        return f"[{', '.join(map(brief, value))}]"
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if type(value) is float and abs(value) <= float(np.finfo(np.float32).max):
        return str(np.float32(value))
    return repr(value)
