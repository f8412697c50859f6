"""A map's tiles, by their places."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterator, MutableMapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._errors import Error, not_found
from .._expansion import Expansion
from .._record import Record
from .._renewal import Renewal
from ._loss import Loss

SIDE = 64
Place = tuple[int, int]


class Tile(Record):
    """One tile of terrain. Each era has a class of its own, with the masks that it has."""

    __slots__ = ("inner", "outer")
    outer: NDArray[np.int16]
    """The heights of the cells' corners: 17 rows from north to south, of 17 from west to east."""
    inner: NDArray[np.int16]
    """The heights of the cells' centres, 16 by 16."""


T = TypeVar("T", bound=Tile)


def on_map(key: Any) -> Place | None:
    try:
        x, y = map(operator.index, key)
    except (TypeError, ValueError):
        return None
    return (x, y) if 0 <= x < SIDE and 0 <= y < SIDE else None


class Tiles(MutableMapping[Place, T]):
    """By `(x, y)`, row by row. A tile that is taken out stays whole, and no longer counts.

    A copy is a `dict` of copies.
    """

    def __init__(self, core: _native.File, cls: type[T], losses: list[Loss]) -> None:
        self._core, self._cls, self._losses = core, cls, losses
        self._held: dict[Place, T] = {}

    def add(self, x: int, y: int, *, force: bool = False) -> T:
        """Puts a flat tile at a free place, with a hole mask if the era has those.

        A damaged map needs `force`, and each tile that it could not read is then among its `losses`.
        """
        self._refuse_damage(force)
        if (x, y) in self:
            raise Error(f"there is a tile at {x, y} already", "refused")
        tile = self._cls()
        if holes := self._cls._layout.forms.get("holes"):
            setattr(tile, "holes", holes.wrap(bytearray(32)))  # noqa: B010
        self[x, y] = tile
        self._accept_losses()
        return tile

    def __getitem__(self, key: Place) -> T:
        place = on_map(key)
        if place in self._held:
            return self._held[place]
        if not place or not (plain := self._core.tile(*place)):
            raise not_found(f"tile at {key}")
        return self._held.setdefault(place, self._cls._layout.wrap(plain))

    def __setitem__(self, key: Place, tile: T) -> None:
        if not (place := on_map(key)):
            raise Error(f"{key} is off the map, whose x and y are from 0 to {SIDE - 1}")
        if not isinstance(tile, self._cls):
            raise Error(
                f"expected a {self._cls.__name__}, found a {type(tile).__name__}"
            )
        self._put(place, tile)
        self._held[place] = tile

    def __delitem__(self, key: Place) -> None:
        place = on_map(key)
        if not place or not self._core.remove_tile(*place):
            raise not_found(f"tile at {key}")
        self._held.pop(place, None)

    def __iter__(self) -> Iterator[Place]:
        return iter(self._core.tile_places())

    def __len__(self) -> int:
        return self._core.tile_count()

    def __repr__(self) -> str:
        return f"<{len(self)} of {self._cls.__name__}>"

    def __copy__(self) -> dict[Place, T]:
        return {place: copy.copy(tile) for place, tile in self.items()}

    def __deepcopy__(self, memo: dict[int, Any]) -> dict[Place, T]:
        return self.__copy__()

    def _with(self, mask: str) -> set[Place]:
        """The places of the tiles that have that mask, without fetching any."""
        held = {at for at, it in self._held.items() if getattr(it, mask) is not None}
        return held | (set(self._core.tiles_with(mask)) - self._held.keys())

    def _refuse_damage(self, force: bool) -> None:
        if (places := self._core.damaged_tiles()) and not force:
            raise Error(
                f"the map is damaged: the offsets of {len(places)} of its tiles lead nowhere, "
                f"first that of {places[0]}; force=True gives them up",
                "refused",
            )

    def _accept_losses(self) -> None:
        self._give_up(self._core.accept_losses())

    def _give_up(self, places: list[Place]) -> None:
        own = Expansion(self._core.kind())
        for place in places:
            what = f"tile {place}, whose offset led to no heights"
            self._losses.append(Loss(own, own, "tile_offsets", what))

    def _put(self, place: Place, tile: T) -> None:
        try:
            self._core.put_tile(*place, tile._layout.unwrap(tile))
        except Error as error:
            # The path counts the tiles, as the JSON form does.
            error.args = (f"the tile at {place}, {error}",)
            raise

    def _fetch(self, place: Place) -> T:
        tile: T = self._cls._layout.wrap(self._core.tile(*place))
        return tile

    def _settle(self) -> None:
        for place, tile in list(self._held.items()):
            self._put(place, tile)

    def _renew(self, renewal: Renewal) -> None:
        for place, tile in list(self._held.items()):
            self._held[place] = renewal.renewed(tile, self._fetch(place))

    def _move_by(self, east: int, south: int) -> None:
        self._held = {(x + east, y + south): it for (x, y), it in self._held.items()}
