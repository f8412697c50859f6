"""A WLD's fragments, in their order."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, overload

import numpy as np

from .. import _native
from .._catalogue import Catalogue
from .._errors import Error, not_found
from .._ids import Id, Owner
from .._record import Dangling, Marker, Name, Record, Unresolved
from .._renewal import Renewal

if TYPE_CHECKING:
    from typing import Self


class Fragment(Record):
    """A part of a WLD. Each type has a class of its own."""

    __slots__ = ("_last_id", "id")
    _is_referred_to = True
    _last_id: Id
    """The one that a file last gave it, if any has, whatever `id` has been set to since."""
    type: ClassVar[str]
    """Its type in the JSON form, such as `mesh`."""
    id: int | None
    """What references know it by. It stays when others come and go. None until it is in a file."""

    @property
    def name(self) -> Name:
        """None for the two types that have no such field."""
        return None

    def __copy__(self) -> Self:
        twin = super().__copy__()
        if hasattr(self, "_last_id"):
            twin._last_id = self._last_id
        return twin


Reference: TypeAlias = int | str | Fragment | Dangling | Marker | Unresolved | None
"""Mostly a fragment's id, or the name of one in another file. A fragment stands for its id."""

CATALOGUE = Catalogue("wld", Fragment)
FRAGMENT = CATALOGUE.form({"kind": "union"})


class Fragments(Sequence[Fragment]):
    """They come and go through the file's own methods, which keep the references right."""

    def __init__(self, core: _native.File) -> None:
        self._core = core
        self._owner = Owner()
        self._held: dict[int, Fragment] = self._owner.held

    @overload
    def __getitem__(self, index: int) -> Fragment: ...
    @overload
    def __getitem__(self, index: slice) -> list[Fragment]: ...
    def __getitem__(self, index: int | slice) -> Fragment | list[Fragment]:
        if isinstance(index, slice):
            return self._all(self._ids()[index])
        if not -len(self) <= operator.index(index) < len(self):
            raise not_found(f"fragment at {index}")
        index %= len(self)
        return self._get(*self._core.fragment_ids(index, index + 1))

    def __iter__(self) -> Iterator[Fragment]:
        # Those that are removed meanwhile are passed over.
        return (self._get(id) for id in self._ids() if self._has(id))

    def __len__(self) -> int:
        return self._core.fragment_count()

    def __repr__(self) -> str:
        return f"<{len(self)} fragments>"

    def _ids(self) -> list[int]:
        return self._core.fragment_ids(0, len(self))

    def _has(self, id: int) -> bool:
        return self._core.fragment_position(id) is not None

    def _get(self, id: int) -> Fragment:
        if id not in self._held:
            self._held.setdefault(id, self._wrap(self._core.fragment(id)))
        return self._held[id]

    def _all(self, ids: list[int]) -> list[Fragment]:
        return list(map(self._get, ids))

    def _own(self, given: object) -> int | None:
        """The id, if it is that of a fragment of this file, or is one."""
        if isinstance(given, Fragment):
            # In another file, the same id is another fragment's.
            return given.id if self._held.get(given.id or 0) is given else None
        if self._owner.is_foreign(given):
            raise Error(f"{given} is an id of another file; copy_from gives its copy")
        if isinstance(given, (int, np.integer)) and self._has(int(given)):
            return int(given)
        return None

    def _id_of(self, given: Fragment | int) -> int:
        if (id := self._own(given)) is None:
            raise not_found(f"such fragment in this file: {given!r}")
        return id

    def _wrap(self, plain: Any) -> Fragment:
        fragment: Fragment = self._owner.run(FRAGMENT.wrap, plain)
        fragment.id = fragment._last_id = self._owner.id(fragment.id or 0)
        return fragment

    def _unwrap(self, fragment: Fragment) -> Any:
        return self._owner.run(FRAGMENT.unwrap, fragment)

    def _let_go(self, fragment: Fragment) -> None:
        """If it holds this object, which is going to another place, it keeps a copy instead."""
        id = fragment._last_id
        if self._held.get(id) is fragment:
            self._held[id] = copy.copy(fragment)
            self._held[id].id = id

    def _settle(self) -> None:
        for id, fragment in list(self._held.items()):
            if fragment.id != id:
                raise Error(
                    f"the id of fragment {id} was changed, but only its file gives ids"
                )
            self._core.put_fragment(id, self._unwrap(fragment))

    def _renew(self, ids: list[int], renewal: Renewal) -> None:
        for id in self._held.keys() & ids:
            renewal.renewed(self._held[id], self._wrap(self._core.fragment(id)))
