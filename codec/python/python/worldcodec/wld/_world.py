"""A WLD and its edits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

from .. import _holders, _native
from .._errors import Error, not_found
from .._file import CLASSES, File, part
from .._renewal import Renewal
from ._classes import Actor, ActorDef, PointLight
from ._fragments import CATALOGUE, Fragment, Fragments, Reference

if TYPE_CHECKING:
    from typing import Self

F = TypeVar("F", bound=Fragment)


class WLD(File):
    """An EverQuest world file. Where a fragment is asked for, its id will do too."""

    __module__ = "worldcodec.wld"
    format = _kind = "wld"
    _catalogue = CATALOGUE

    if TYPE_CHECKING:
        version: int
        allow_renumbering: bool
        """Lets fragments move although an opaque one may hide references."""
    else:
        # A type checker that saw these would refuse assignments to the fields.
        __slots__ = ("_fragments",)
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

    @overload
    def find(self, name: str, cls: None = None) -> Fragment | None: ...
    @overload
    def find(self, name: str, cls: type[F]) -> F: ...
    def find(self, name: str, cls: type[Fragment] | None = None) -> Fragment | None:
        """The first fragment of this name, or None. With a class, the first of that, or an error.

        Failing that, a model's name will do in any letter case, with or without `_ACTORDEF`.
        """
        found = chain(self._named(name), self._model(name))
        return first_of(found, cls, f"named {name!r}")

    @overload
    def follow(self, reference: Reference, cls: None = None) -> Fragment | None: ...
    @overload
    def follow(self, reference: Reference, cls: type[F]) -> F: ...
    def follow(
        self, reference: Reference, cls: type[Fragment] | None = None
    ) -> Fragment | None:
        """The fragment of this file that an id or a name leads to. A class is as for `find`."""
        if isinstance(reference, str):
            return first_of(self._named(reference), cls, f"named {reference!r}")
        id = self._fragments._own(reference)
        found = self._fragments._all([] if id is None else [id])
        return first_of(found, cls, "that this reference leads to")

    def append(self, fragment: F) -> F:
        """Adds a fragment at the end, gives it its id, and returns it."""
        return self.insert(len(self._fragments), fragment)

    def insert(self, index: int, fragment: F) -> F:
        """As `append`, ahead of the one at `index`. Writing renumbers every reference."""
        fragments, last_id = self._fragments, getattr(fragment, "_last_id", None)
        if getattr(fragment, "id", None) is not None:
            raise Error(
                "it has an id; use copy_from for another file's fragment, or set the id of a copy of this file's to None"
            )
        if fragments._owner.is_foreign(last_id) and fragment.type == "opaque":
            raise Error("it is another file's, and may hide references to that file")
        id = File._settled(self).insert_fragment(index, fragments._unwrap(fragment))
        if last_id is not None:
            for file in (self, *_holders.others(self)):
                if isinstance(file, WLD):
                    file._fragments._let_go(fragment)
        fragments._owner.note_added([id])
        fragment.id = fragment._last_id = fragments._owner.id(id)
        fragments._held[id] = fragment
        return fragment

    def remove(
        self, *fragments: Fragment | int, with_parts: bool = False
    ) -> list[Fragment]:
        """Takes out fragments that no other uses, and returns them, whole and without ids.

        `with_parts` also takes what only they used. If any has to stay, all do.
        """
        ids, core = list(map(self._fragments._id_of, fragments)), self._settled()
        held, wrap = self._fragments._held, self._fragments._wrap
        removed = [
            held.pop(id) if id in held else wrap(plain)
            for id, plain in core.remove_fragments(ids, with_parts)
        ]
        for fragment in removed:
            fragment.id = None
        return removed

    def rename(self, fragment: Fragment | int, name: str | None) -> None:
        """Unlike setting `name`, this takes along the references that find it by name.

        It refuses a name that would change where a reference leads, or that a model has.
        """
        id = self._fragments._id_of(fragment)
        touched = self._settled().rename_fragment(id, name)
        self._fragments._renew(touched, self._renewal())

    def copy_from(
        self, source: WLD, fragments: Iterable[Fragment | int]
    ) -> list[Fragment]:
        """Copies fragments of another file with all that they need, and returns the copies."""
        ids = list(map(source._fragments._id_of, fragments))
        copies = self._settled().copy_fragments(source._settled(), ids)
        self._fragments._owner.note_added(copies)
        return self._fragments._all(copies)

    def place(
        self,
        model: str,
        position: Iterable[float],
        degrees: float = 0,
        scale: float = 1,
    ) -> Actor:
        """Places a model, such as `"TENT"`, turned about Z. This belongs in `objects.wld`."""
        id = File._settled(self).place(model, list(position), degrees, scale)
        self._fragments._owner.note_added([id])
        return cast(Actor, self._fragments._all([id])[0])

    def add_light(
        self,
        position: Iterable[float],
        radius: float,
        color: Iterable[float] = (1, 1, 1),
    ) -> PointLight:
        """Adds a steady light of red, green and blue from 0 to 1. This belongs in `lights.wld`."""
        ids = self._settled().add_light(list(position), radius, list(color))
        self._fragments._owner.note_added(ids)
        return cast(PointLight, self._fragments._all(ids)[-1])

    def graph(self) -> Graph:
        """Who refers to whom, as the file is now."""
        return Graph(self._settled().copy(), self._fragments)

    def __repr__(self) -> str:
        return f"<WLD fragments={len(self._fragments)}>"

    def __copy__(self) -> Self:
        twin = super().__copy__()
        twin.__setstate__(self._fragments._owner.origins())
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), self._fragments._owner.origins()

    def __setstate__(self, origins: tuple[bytes, dict[int, bytes]]) -> None:
        self._fragments._owner.inherit(origins)

    def _named(self, name: str) -> Iterator[Fragment]:
        held = self._fragments._held
        ids = [id for id in self._core.fragments_named(name) if id not in held]
        ids += [id for id, it in held.items() if it.name == name]
        ids.sort(key=lambda id: self._core.fragment_position(id) or 0)
        return map(self._fragments._get, ids)

    def _model(self, name: str) -> Iterator[Fragment]:
        held = self._fragments._held.items()
        names = {id: it.name for id, it in held if isinstance(it, ActorDef)}
        if (id := self._core.find_model(name, names)) is not None:
            yield self._fragments._get(id)

    def _hold(self, core: _native.File) -> None:
        super()._hold(core)
        self._fragments = Fragments(core)

    def _settled(self) -> _native.File:
        self._fragments._settle()
        return super()._settled()

    def _renew_by(self, renewal: Renewal) -> None:
        self._fragments._renew(self._fragments._ids(), renewal)
        super()._renew_by(renewal)

    def _objects(self) -> list[Any]:
        return list(self._fragments._held.values())


CLASSES["wld"] = WLD


def first_of(
    found: Iterable[Fragment], cls: type[Fragment] | None, which: str
) -> Fragment | None:
    first = next((it for it in found if isinstance(it, cls or Fragment)), None)
    if cls and first is None:
        raise not_found(f"{cls.__name__} {which}")
    return first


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
