"""For each type of the codec's tree: its Python value, and the way to and from its plain form.

`unwrap` passes on whatever it does not know. The native side then says what is wrong, and where.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._ids import OWNER, ForeignId
from ._record import Dangling, Marker, Record, Unresolved

ODD_REFERENCES: dict[str, Any] = {
    "dangling": Dangling,
    "marker": Marker,
    "unresolved": Unresolved,
}


class Form:
    """A number or a string, which is its own plain form."""

    def __init__(self, annotation: str, zero: Any = None, dtype: Any = None) -> None:
        self.annotation, self.zero, self.dtype = annotation, zero, dtype

    @property
    def argument(self) -> str:
        """The annotation for what a constructor takes."""
        return self.annotation

    def default(self) -> Any:
        return self.zero

    def adopt(self, value: Any) -> Any:
        """What a constructor stores of a value."""
        return value

    def wrap(self, plain: Any) -> Any:
        return plain

    def unwrap(self, value: Any) -> Any:
        return value


class Whole(Form):
    """Arithmetic on arrays soon gives floats, and those that are whole will do."""

    def unwrap(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value


class Optional(Form):
    def __init__(self, present: Form) -> None:
        super().__init__(f"{present.annotation.removesuffix(' | None')} | None")
        self.present = present

    @property
    def argument(self) -> str:
        return f"{self.present.argument.removesuffix(' | None')} | None"

    def adopt(self, value: Any) -> Any:
        return None if value is None else self.present.adopt(value)

    def wrap(self, plain: Any) -> Any:
        return None if plain is None else self.present.wrap(plain)

    def unwrap(self, value: Any) -> Any:
        return None if value is None else self.present.unwrap(value)


class Enumerated(Form):
    """A member of the enumeration, or a number that has no name."""

    def __init__(self, cls: type[IntEnum], dtype: str) -> None:
        self.members = {member.value: member for member in cls}
        super().__init__(f"{cls.__name__} | int", self.members.get(0, 0), dtype)

    def wrap(self, plain: Any) -> Any:
        return self.members.get(plain, plain)


class Reference(Form):
    def __init__(self, base: type[Record]) -> None:
        super().__init__("Reference")
        self.base = base

    def wrap(self, plain: Any) -> Any:
        if isinstance(plain, tuple):
            return ODD_REFERENCES[plain[0]](plain[1])
        owner = OWNER.get()
        # An optional reference that leads nowhere is 0 in any file.
        return owner.id(plain) if owner and plain and isinstance(plain, int) else plain

    def unwrap(self, value: Any) -> Any:
        owner = OWNER.get()
        if isinstance(value, self.base):
            id = dict(value._fields())["id"]
            # In another file, the same id is another fragment's.
            is_foreign = owner and owner.held.get(id) is not value
            return value if id is None or is_foreign else id
        if owner and owner.is_foreign(value):
            return ForeignId()
        for word, cls in ODD_REFERENCES.items():
            if isinstance(value, cls):
                return word, *vars(value).values()
        return value


class Items(Form):
    def __init__(self, item: Form, length: int | None) -> None:
        super().__init__(f"list[{item.annotation}]")
        self.item, self.length = item, length
        # A large scene has points by the million, and each copy gives the collector work.
        self.is_plain = type(item) is Form
        if item.dtype is not None and length is not None:
            self.dtype = (item.dtype, (length,))

    def default(self) -> Any:
        return [self.item.default() for _ in range(self.length or 0)]

    def wrap(self, plain: Any) -> Any:
        return plain if self.is_plain else list(map(self.item.wrap, plain))

    def unwrap(self, value: Any) -> Any:
        if self.is_plain and type(value) is list:
            return value
        if isinstance(value, np.ndarray):
            value = list(value.flat) if value.dtype.names else value.tolist()
        return (
            list(map(self.item.unwrap, value))
            if isinstance(value, (list, tuple, range))
            else value
        )


def holds(array: NDArray[Any], rows: list[Any]) -> bool:
    """Whether numpy took the rows as they are. Floats may be rounded."""
    if names := array.dtype.names:
        columns = ([row[at] for row in rows] for at in range(len(names)))
        return all(map(holds, (array[name] for name in names), columns))
    return not rows or array.dtype.kind == "f" or np.array_equal(array, rows)


class Array(Items):
    def __init__(self, item: Form, length: int | None) -> None:
        super().__init__(item, length)
        empty = np.zeros(0, item.dtype)
        self.element, self.row = empty.dtype, empty.shape[1:]
        self.annotation = f"NDArray[np.{self.element.type.__name__}]"

    @property
    def argument(self) -> str:
        return f"{self.annotation} | Sequence[Any]"

    def default(self) -> Any:
        return np.zeros((self.length or 0, *self.row), self.element)

    def adopt(self, value: Any) -> Any:
        """A list becomes an array, unless numpy would have to change it. Writing then says why."""
        if not isinstance(value, (list, tuple)):
            return value
        try:
            rows = [
                tuple(it for _, it in row._fields()) if isinstance(row, Record) else row
                for row in value
            ]
            if any(isinstance(it, np.void) and it.dtype != self.element for it in rows):
                return value
            array = np.array(rows, self.element).reshape(-1, *self.row)
            return array if len(array) == len(rows) and holds(array, rows) else value
        except (TypeError, ValueError, OverflowError):
            return value

    def wrap(self, plain: Any) -> Any:
        return np.frombuffer(plain, self.element).reshape(-1, *self.row)

    def unwrap(self, value: Any) -> Any:
        # Not a subclass: the bytes of a masked array have numbers where it has none.
        is_array = type(value) is np.ndarray and value.ndim > 0
        if is_array and (value.dtype, value.shape[1:]) == (self.element, self.row):
            return value.tobytes()
        # Item by item, so that a number which does not fit is refused and not wrapped.
        return super().unwrap(list(value) if isinstance(value, bytes) else value)


@dataclass
class Layout:
    """How one class of records is made of its plain form."""

    schemas: _native.Schemas
    position: int
    cls: type[Record]
    forms: dict[str, Form]
    """Those of the fields that the class has."""
    order: list[str]
    """The names of all the fields of the plain form."""
    docs: dict[str, str]
    defaults: dict[str, Any] = field(default_factory=dict)
    """Those that are not zero, from `_defaults`."""

    @cached_property
    def steps(self) -> list[tuple[str, Form | None]]:
        return [(name, self.forms.get(name)) for name in self.order]

    def wrap(self, plain: Any) -> Any:
        record = self.cls.__new__(self.cls)
        record._spelling = plain[1]
        for (name, form), part in zip(self.steps, plain[2:]):
            if form:
                setattr(record, name, form.wrap(part))
        return record

    def unwrap(self, record: Record) -> tuple[Any, ...]:
        parts = [
            form.unwrap(getattr(record, name)) if form else getattr(record, name, None)
            for name, form in self.steps
        ]
        return self.position, record._spelling, *parts


class AnyRecord(Form):
    """A record of any of a format's classes."""

    def __init__(self, annotation: str, layouts: dict[int, Layout]) -> None:
        super().__init__(annotation)
        self.layouts = layouts

    def wrap(self, plain: Any) -> Any:
        return self.layouts[plain[0]].wrap(plain)

    def unwrap(self, value: Any) -> Any:
        if isinstance(value, Record) and hasattr(value, "_layout"):
            # Positions mean nothing in another format.
            own = self.layouts.get(value._layout.position)
            if own and own.schemas is value._layout.schemas:
                return value._layout.unwrap(value)
        return list(value) if isinstance(value, tuple) else value


class OneRecord(AnyRecord):
    def __init__(self, layout: Layout, layouts: dict[int, Layout]) -> None:
        super().__init__(layout.cls.__name__, layouts)
        self.layout = layout
        dtypes = [(name, form.dtype) for name, form in layout.forms.items()]
        if all(dtype is not None for _, dtype in dtypes):
            self.dtype = dtypes

    def default(self) -> Any:
        return self.layout.cls()

    def unwrap(self, value: Any) -> Any:
        if type(value) is self.layout.cls:
            return self.layout.unwrap(value)
        forms = self.layout.forms
        # A row of a structured array, whose columns may be in any order.
        if isinstance(value, np.void) and set(value.dtype.names or ()) == forms.keys():
            value = tuple(value[name].tolist() for name in forms)
        if isinstance(value, tuple) and len(value) == len(forms):
            value = self.layout.cls(**dict(zip(forms, value)))
        return super().unwrap(value)
