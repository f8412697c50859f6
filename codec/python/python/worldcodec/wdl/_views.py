"""A map's tiles by their positions, in the shapes that wowlib has."""

from __future__ import annotations

import copy
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from .._errors import Error, not_found
from ._tiles import Place, Tile, Tiles

if TYPE_CHECKING:
    from typing import Self

N = TypeVar("N", bound=np.generic)


class Flat(Generic[N]):
    """One of a tile's arrays, in one dimension."""

    def __init__(self, field: str, *shape: int) -> None:
        self.field, self.shape = field, shape

    def __get__(self, part: TilePart | None, owner: type | None = None) -> NDArray[N]:
        if part is None:
            return self  # type: ignore[return-value]
        if (values := getattr(part._tile, self.field)) is None:
            raise not_found(f"{self.field} mask in this tile")
        flat: NDArray[N] = np.asanyarray(values).reshape(-1)
        # The tile may have been given a list or a slice. A change to a copy would be lost.
        if not np.may_share_memory(flat, values):
            flat.flags.writeable = False
        return flat

    def __set__(self, part: TilePart, values: NDArray[N] | Sequence[int]) -> None:
        given = values if isinstance(values, np.ndarray) else np.array([*values], "O")
        if given.size != (size := np.prod(self.shape)):
            raise Error(f"expected {size} numbers, found {given.size}")
        shaped, form = given.reshape(self.shape), part._tile._layout.forms[self.field]
        stored = shaped if given is values else form.adopt(shaped.tolist())
        setattr(part._tile, self.field, stored)


class TilePart:
    """It stays with its tile, wherever that goes. A copy belongs to no map."""

    __slots__ = ("_tile",)

    def __init__(self, tile: Tile) -> None:
        self._tile = tile

    def _arrays(self) -> list[Any]:
        flats = (it for it in vars(type(self)).values() if isinstance(it, Flat))
        return [getattr(self._tile, it.field) for it in flats]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return all(map(np.array_equal, self._arrays(), other._arrays()))

    def __copy__(self) -> Self:
        return type(self)(copy.copy(self._tile))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class TileHeights(TilePart):
    """A tile's 289 `outer` and 256 `inner` heights, row after row."""

    __slots__ = ()
    outer = Flat[np.int16]("outer", 17, 17)
    inner = Flat[np.int16]("inner", 16, 16)


class TileHoles(TilePart):
    """A tile's `holes`: 16 `rows`, with a bit for each column."""

    __slots__ = ()
    rows = Flat[np.uint16]("holes", 16)


class TileOcean(TilePart):
    """A tile's `ocean`: a `mask` of 32 bytes."""

    __slots__ = ()
    mask = Flat[np.uint8]("ocean", 32)


P = TypeVar("P", bound=TilePart)


class View(Sequence[P]):
    """It follows the map's `tiles`, through which its items come and go. A copy is a list of copies."""

    __slots__ = ("_cls", "_places", "_tiles")

    def __init__(
        self, tiles: Tiles[Any], cls: type[P], places: Callable[[], list[Place]]
    ) -> None:
        self._tiles, self._cls, self._places = tiles, cls, places

    @overload
    def __getitem__(self, index: int) -> P: ...
    @overload
    def __getitem__(self, index: slice) -> list[P]: ...
    def __getitem__(self, index: int | slice) -> P | list[P]:
        places = self._places()
        if isinstance(index, slice):
            return list(map(self._at, places[index]))
        if not -len(places) <= operator.index(index) < len(places):
            raise not_found(f"{self._cls.__name__} at {index}")
        return self._at(places[index])

    def __iter__(self) -> Iterator[P]:
        # Those that are removed meanwhile are passed over.
        return (self._at(it) for it in self._places() if it in self._tiles)

    def __len__(self) -> int:
        return len(self._places())

    def __repr__(self) -> str:
        return f"<{len(self)} of {self._cls.__name__}>"

    def __copy__(self) -> list[P]:
        return list(map(copy.copy, self))

    def __deepcopy__(self, memo: dict[int, Any]) -> list[P]:
        return self.__copy__()

    def _at(self, place: Place) -> P:
        return self._cls(self._tiles[place])
