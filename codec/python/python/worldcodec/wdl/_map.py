"""What a map of any expansion can do."""

from __future__ import annotations

import json
from operator import itemgetter
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._catalogue import Catalogue
from .._errors import Error
from .._expansion import Expansion, expansion_of
from .._file import CLASSES, File, around
from .._inputs import Path
from .._renewal import Renewal
from ..storage import Listfile, _table
from ._loss import Loss
from ._tiles import SIDE, Tile, Tiles
from ._views import TileHeights, TileHoles, TileOcean, View

CELLS = 16
Grid = Literal["outer", "inner"]


class Map(File):
    __slots__ = ("_tiles", "losses")
    format = "wdl"
    expansion: ClassVar[Expansion]
    losses: list[Loss]
    """What the `convert` that made this map could not carry over, and the tiles given up since."""
    _catalogue = Catalogue("wdl")
    _tile_class: ClassVar[type[Tile]]

    @property
    def heightmaps(self) -> View[TileHeights]:
        """One for each tile, row by row."""
        return View(self._tiles, TileHeights, self._core.tile_places)

    @property
    def tile_offsets(self) -> NDArray[np.uint32]:
        """The 4,096 offsets that `write` would give now, by `64 * y + x`. It is a read-only copy."""
        return np.frombuffer(self._settled().tile_offsets(), "<u4")

    def heights(
        self, grid: Grid = "outer"
    ) -> np.ma.MaskedArray[Any, np.dtype[np.int16]]:
        """A copy of the whole map's heights, by row and column, masked where there is no tile.

        The corners are 1025 by 1025 and the centres 1024 by 1024. Tile (x, y) starts at row 16 y and
        column 16 x. Where neighbours disagree about their edge, the southern or eastern one shows.
        """
        tiles = self._stacked(grid)
        side = (SIDE - 1) * CELLS + tiles.shape[1]
        heights, absent = np.zeros((side, side), np.int16), np.ones((side, side), bool)
        for window, tile in zip(self._windows(tiles), tiles):
            heights[window], absent[window] = tile, False
        return np.ma.MaskedArray(heights, absent)

    def set_heights(self, heights: ArrayLike, grid: Grid = "outer") -> None:
        """Sets each point in every tile that has it, so neighbours then agree about it.

        Points that are masked or on no tile are left aside.
        """
        old = self.heights(grid)
        new: Any = np.ma.asarray(heights)
        if new.shape != old.shape or new.dtype.kind not in "iuf":
            raise Error(
                f"expected {old.shape} numbers, found {new.shape} of {new.dtype}"
            )
        given = ~np.ma.getmaskarray(new) & ~old.mask
        values, limits = new.data[given], np.iinfo(np.int16)
        if not np.all(
            (values >= limits.min)
            & (values <= limits.max)
            & (values == np.trunc(values))
        ):
            raise Error(f"a height is a whole number from {limits.min} to {limits.max}")
        tiles = self._stacked(grid)
        for window, tile in zip(self._windows(tiles), tiles):
            tile[given[window]] = new.data[window][given[window]]
        self._core.set_heights(grid == "inner", tiles.tobytes())
        self._renew()

    def move_by(self, east: int, south: int, *, force: bool = False) -> None:
        """Moves every tile by so many tiles, and the buildings and doodads with them.

        A damaged map needs `force`, and each tile that it could not read is then among its `losses`.
        """
        self._tiles._refuse_damage(force)
        self._settled().move_by(east, south)
        self._tiles._move_by(int(east), int(south))
        self._renew()
        self._tiles._accept_losses()

    def reset_layout(self, *, force: bool = False) -> None:
        """Forgets how the file was spelt. A damaged map needs `force`, as for `move_by`."""
        self._tiles._refuse_damage(force)
        self._tiles._give_up(self._core.damaged_tiles())
        super().reset_layout()

    def accept_losses(self) -> None:
        """Gives up the tiles whose offsets lead nowhere, if an edit has left them no place.

        Until then `write` refuses such a map, which would pass for whole. Each is put in `losses`.
        """
        self._settled()
        self._tiles._accept_losses()

    def __repr__(self) -> str:
        lists = ((name, getattr(self, name, None)) for name in self._catalogue.root)
        counts = [
            f"{name}={len(it)}"
            for name, it in lists
            if isinstance(it, (list, np.ndarray)) and len(it)
        ]
        return f"<{type(self).__name__} {' '.join([f'tiles={len(self._tiles)}', *counts])}>"

    @staticmethod
    def _for_version(expansion: Expansion | str) -> File:
        """An empty map of that expansion."""
        return CLASSES[expansion_of(expansion).value]()

    def _convert(
        self,
        to: Expansion | str,
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> Map:
        """A copy for another expansion, whose `losses` say what it no longer has.

        Between Wod and Legion a building needs the listfile, to turn its path into an id or back.
        """
        self._tiles._refuse_damage(force)
        core, losses = self._settled().convert(
            expansion_of(to).value, _table(listfile), drop_unresolved
        )
        converted: Map = around(core)
        converted.losses += (
            Loss(Expansion(a), Expansion(b), *rest)
            for a, b, *rest in json.loads(losses)
        )
        converted._origin = self._origin
        converted.accept_losses()
        return converted

    def _holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
        tiles = self._tiles
        return View(tiles, TileHoles, lambda: [*tiles] if tiles._with("holes") else [])

    def _ocean_masks(self) -> View[TileOcean]:
        """Those of the tiles that have one. `ocean_mask_tiles` says which."""
        tiles = self._tiles
        return View(
            tiles, TileOcean, lambda: sorted(tiles._with("ocean"), key=itemgetter(1, 0))
        )

    def _ocean_mask_tiles(self) -> tuple[int, ...]:
        """For each of `ocean_masks`, the index of its tile in `heightmaps`."""
        places = self._tiles._with("ocean")
        return tuple(index for index, it in enumerate(self._tiles) if it in places)

    def _stacked(self, grid: Grid) -> NDArray[np.int16]:
        if grid not in ("outer", "inner"):
            raise Error(f'the grid is "outer" or "inner", not {grid!r}')
        side = CELLS + (grid == "outer")
        return np.frombuffer(self._settled().heights(grid == "inner"), "<i2").reshape(
            -1, side, side
        )

    def _windows(self, tiles: NDArray[np.int16]) -> list[tuple[slice, slice]]:
        side = tiles.shape[1]
        return [
            (slice(CELLS * y, CELLS * y + side), slice(CELLS * x, CELLS * x + side))
            for x, y in self._tiles
        ]

    def _hold(self, core: _native.File) -> None:
        super()._hold(core)
        self.losses = []
        self._tiles: Tiles[Any] = Tiles(core, self._tile_class, self.losses)

    def _settled(self) -> _native.File:
        self._tiles._settle()
        return super()._settled()

    def _renew_by(self, renewal: Renewal) -> None:
        self._tiles._renew(renewal)
        super()._renew_by(renewal)

    def _objects(self) -> list[Any]:
        return [*self._tiles._held.values(), *super()._objects()]
