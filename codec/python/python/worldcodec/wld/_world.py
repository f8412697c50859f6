"""A WLD and its edits."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._errors import Error
from .._file import CLASSES, File, part
from ._fragments import CATALOGUE, FRAGMENT, Fragment, Fragments, Reference

if TYPE_CHECKING:
    from ._classes import Mesh

F = TypeVar("F", bound=Fragment)


class WLD(File):
    """An EverQuest world file. Where a fragment is asked for, its id will do too."""

    __module__ = "worldcodec.wld"
    __slots__ = ("_fragments",)
    format = _kind = "wld"
    _catalogue = CATALOGUE

    if TYPE_CHECKING:
        version: int
        allow_renumbering: bool
        """Lets fragments move although an opaque one may hide references."""
    else:
        version, allow_renumbering = part("version"), part("allow_renumbering")

    @property
    def fragments(self) -> Fragments:
        return self._fragments

    def all(self, cls: type[F]) -> list[F]:
        """The fragments of one class, such as `Mesh`."""
        ids = (
            self._core.fragments_of_type(cls.type)
            if hasattr(cls, "type")
            else self._fragments._ids()
        )
        return [it for it in self._fragments._all(ids) if isinstance(it, cls)]

    def find(self, name: str) -> Fragment | None:
        """The first fragment of this name."""
        held = self._fragments._held
        ids = [id for id in self._core.fragments_named(name) if id not in held]
        ids += [id for id, it in held.items() if it.name == name]
        first = min(
            ids, key=lambda id: self._core.fragment_position(id) or 0, default=None
        )
        return None if first is None else self._fragments._get(first)

    def follow(self, reference: Reference) -> Fragment | None:
        """The fragment of this file that an id or a name leads to."""
        if isinstance(reference, str):
            return self.find(reference)
        id = self._fragments._own(reference)
        return None if id is None else self._fragments._get(id)

    def append(self, fragment: F) -> F:
        """Adds a fragment at the end, gives it its id, and returns it."""
        return self.insert(len(self._fragments), fragment)

    def insert(self, index: int, fragment: F) -> F:
        """As `append`, ahead of the one at `index`. Writing renumbers every reference."""
        if getattr(fragment, "id", None) is not None:
            raise Error(
                "it has an id, so its references are those of some file; use copy_from, or set its id to None"
            )
        own = self._fragments._token
        if getattr(fragment, "_taken_from", own) is not own:
            raise Error(
                "it was taken out of another file, whose ids its references are; use copy_from before removing it"
            )
        plain = self._fragments._unwrap(fragment)
        id = File._settled(self).insert_fragment(index, plain)
        fragment.id = id
        self._fragments._held[id] = fragment
        return fragment

    def remove(
        self, *fragments: Fragment | int, with_parts: bool = False
    ) -> list[Fragment]:
        """Takes out fragments that no other uses, and returns them, whole and without ids.

        `with_parts` also takes what only they used. If any has to stay, all do.
        """
        ids, core = list(map(self._fragments._id_of, fragments)), self._settled()
        before, held = core.copy(), self._fragments._held
        removed = [
            held.pop(id, None) or FRAGMENT.wrap(before.fragment(id))
            for id in core.remove_fragments(ids, with_parts)
        ]
        for fragment in removed:
            fragment.id, fragment._taken_from = None, self._fragments._token
        return removed

    def rename(self, fragment: Fragment | int, name: str | None) -> None:
        """Unlike setting `name`, this takes along the references that find it by name."""
        id = self._fragments._id_of(fragment)
        self._fragments._renew(self._settled().rename_fragment(id, name))

    def copy_from(
        self, source: WLD, fragments: Iterable[Fragment | int]
    ) -> list[Fragment]:
        """Copies fragments of another file with all that they need, and returns the copies."""
        ids = list(map(source._fragments._id_of, fragments))
        return self._fragments._all(
            self._settled().copy_fragments(source._settled(), ids)
        )

    def graph(self) -> Graph:
        """Who refers to whom, as the file is now."""
        return Graph(self._settled().copy(), self._fragments)

    def __repr__(self) -> str:
        return f"<WLD fragments={len(self._fragments)}>"

    def _hold(self, core: _native.File) -> None:
        super()._hold(core)
        self._fragments = Fragments(core)

    def _settled(self) -> _native.File:
        self._fragments._settle()
        return super()._settled()

    def _renew(self) -> None:
        self._fragments._renew(self._fragments._ids())
        super()._renew()


CLASSES["wld"] = WLD


class Graph:
    """It does not follow later changes, but gives no fragment that has been removed."""

    def __init__(self, core: _native.File, fragments: Fragments) -> None:
        self._core, self._fragments = core, fragments

    def referrers(self, fragment: Fragment | int) -> list[Fragment]:
        """Those that refer to it."""
        return self._present(self._core.referrers(self._fragments._id_of(fragment)))

    def users(self, fragment: Fragment | int) -> list[Fragment]:
        """Those that need it, to any depth."""
        return self._present(self._core.users(self._fragments._id_of(fragment)))

    def needs(self, fragment: Fragment | int) -> list[Fragment]:
        """Those that it needs, to any depth."""
        return self._present(self._core.needs(self._fragments._id_of(fragment)))

    def _present(self, ids: list[int]) -> list[Fragment]:
        return self._fragments._all(list(filter(self._fragments._has, ids)))


@dataclass(frozen=True, eq=False)
class Geometry:
    """A mesh's packed numbers as floats, a row for each vertex. Z is up. They are read-only copies."""

    positions: NDArray[np.float32]
    normals: NDArray[np.float32]
    uvs: NDArray[np.float32]


def geometry(mesh: Mesh) -> Geometry:
    floats = zip(_native.File.geometry(FRAGMENT.unwrap(mesh)), (3, 3, 2))
    return Geometry(
        *(np.frombuffer(bytes(it), "<f4").reshape(-1, width) for it, width in floats)
    )
