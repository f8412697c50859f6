# Written by generate_stubs.py from the codec's typed tree.

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, ClassVar, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from .._expansion import Expansion
from .._inputs import Path
from .._record import Name, Record
from ..storage import Listfile
from ._map import Map
from ._tiles import Tile, Tiles
from ._views import TileHoles, TileOcean, View

__all__ = [
    "WDL",
    "AnyWDL",
    "Bounds",
    "ConditionType",
    "Doodad",
    "Extent",
    "Fade",
    "LodWmo",
    "SkyCondition",
    "SkyObject",
    "SkyParameters",
    "SkyScene",
    "SkySchedule",
    "TileLegion",
    "TileTbc",
    "TileVanilla",
    "UnknownChunk",
    "WDLBfa",
    "WDLCata",
    "WDLDragonflight",
    "WDLLegion",
    "WDLMop",
    "WDLShadowlands",
    "WDLTbc",
    "WDLTheWarWithin",
    "WDLVanilla",
    "WDLWod",
    "WDLWotlk",
    "WmoPlacement",
]

class ConditionType(IntEnum):
    """The table that a sky condition looks in."""

    AREA_TABLE = 1
    LIGHT_PARAMS = 2
    LIGHT_SKYBOX = 3
    ZONE_LIGHT = 5

class Bounds(Record):
    """A box along the axes."""

    min: list[float]
    """The corner with the least coordinates."""
    max: list[float]
    """The opposite corner."""
    def __init__(self, *, min: list[float] = ..., max: list[float] = ...) -> None: ...

class WmoPlacement(Record):
    """MODF: a building, as placed before Legion. From wowlib and wowdev.wiki; no real
    file checked has one."""

    name_id: int
    """An index into `wmo_paths`, or with flag 0x8 a FileDataID."""
    unique_id: int
    """The same as the full-detail placement's."""
    position: list[float]
    """Placement coordinates."""
    rotation: list[float]
    """Degrees."""
    extents: Bounds
    """Placement coordinates."""
    flags: int
    """0x1 destroyable; 0x2 use the LOD model (Wod on); 0x4 has a scale and 0x8
    `name_id` is a FileDataID (Legion on); 0x80 doodad sets come from the terrain tile
    (Shadowlands on)."""
    doodad_set: int
    """Which of the building's doodad sets is shown."""
    name_set: int
    """Which set of area names applies."""
    scale: int
    """1024 is 1.0. Used only with flag 0x4."""
    def __init__(
        self,
        *,
        name_id: int = ...,
        unique_id: int = ...,
        position: list[float] = ...,
        rotation: list[float] = ...,
        extents: Bounds = ...,
        flags: int = ...,
        doodad_set: int = ...,
        name_set: int = ...,
        scale: int = ...,
    ) -> None: ...

class Doodad(Record):
    """MLDD: a doodad. From wowlib; no real file checked has one."""

    name_id: int
    """A FileDataID."""
    unique_id: int
    """The same as the full-detail placement's."""
    position: list[float]
    """Placement coordinates."""
    rotation: list[float]
    """Degrees."""
    scale: int
    """1024 is 1.0."""
    flags: int
    """0x1 biodome; 0x2 shrubbery; 0x8 has an MLDL value; 0x20 liquid known; 0x40
    `name_id` is a FileDataID; 0x1000 accepts projected textures."""
    def __init__(
        self,
        *,
        name_id: int = ...,
        unique_id: int = ...,
        position: list[float] = ...,
        rotation: list[float] = ...,
        scale: int = ...,
        flags: int = ...,
    ) -> None: ...

class Extent(Record):
    """MLDX and MLMX: how far a model reaches. From wowlib; no real file checked has
    one."""

    bounds: Bounds
    """Of the rotated, scaled model, in server coordinates."""
    radius: float
    """From how far the model is visible."""
    def __init__(self, *, bounds: Bounds = ..., radius: float = ...) -> None: ...

class Fade(Record):
    """MLDF: the distances over which a doodad fades. From wowlib; no real file checked
    has one."""

    fade_start: float
    """Where fading starts."""
    fade_end: float
    """Where it ends."""
    def __init__(self, *, fade_start: float = ..., fade_end: float = ...) -> None: ...

class LodWmo(Record):
    """MLMD: a building, as placed from Legion on. From wowlib and wowdev.wiki; no real
    file checked has one."""

    name_id: int
    """A FileDataID."""
    unique_id: int
    """The same as the full-detail placement's."""
    position: list[float]
    """Placement coordinates."""
    rotation: list[float]
    """Degrees."""
    flags: int
    """As in MODF."""
    doodad_set: int
    """Which of the building's doodad sets is shown."""
    name_set: int
    """Which set of area names applies."""
    scale: int
    """1024 is 1.0. Used only with flag 0x4."""
    def __init__(
        self,
        *,
        name_id: int = ...,
        unique_id: int = ...,
        position: list[float] = ...,
        rotation: list[float] = ...,
        flags: int = ...,
        doodad_set: int = ...,
        name_set: int = ...,
        scale: int = ...,
    ) -> None: ...

class SkyScene(Record):
    """MSSN: a sky scene. From wowlib and WebWowViewerCpp; no real file checked has
    one."""

    sky_scene_id: int
    """A key of the table SkySceneXPlayerCondition."""
    unknown1: int
    """Unknown."""
    condition_index: int
    """The first of its `sky_conditions`."""
    condition_count: int
    """How many it has."""
    object_index: int
    """The first of its `sky_objects`."""
    object_count: int
    """How many it has."""
    unknown2: list[int]
    """Unknown."""
    def __init__(
        self,
        *,
        sky_scene_id: int = ...,
        unknown1: int = ...,
        condition_index: int = ...,
        condition_count: int = ...,
        object_index: int = ...,
        object_count: int = ...,
        unknown2: list[int] = ...,
    ) -> None: ...

class SkyCondition(Record):
    """MSSC: when a sky scene is shown. From wowlib and WebWowViewerCpp; no real file
    checked has one."""

    unknown1: list[int]
    """Unknown."""
    condition_type: ConditionType | int
    """The table."""
    unknown2: list[int]
    """Unknown."""
    condition_value: int
    """A key of that table."""
    def __init__(
        self,
        *,
        unknown1: list[int] = ...,
        condition_type: ConditionType | int = ...,
        unknown2: list[int] = ...,
        condition_value: int = ...,
    ) -> None: ...

class SkyObject(Record):
    """MSSO: a model in a sky scene. From wowlib and WebWowViewerCpp; no real file
    checked has one."""

    unknown1: int
    """Unknown; perhaps a model id."""
    flags: int
    """0x1 has parameters; 0x4 animates with the time of day."""
    file_id: int
    """The model's FileDataID."""
    translation: list[float]
    """Where it stands."""
    rotation: list[float]
    """Sources disagree on whether these are radians or degrees."""
    scale: float
    """1.0 is full size."""
    params_index: int
    """With flag 0x1, the low 16 bits index `sky_parameters`. Sources disagree on the
    rest."""
    unknown2: int
    """Unknown."""
    def __init__(
        self,
        *,
        unknown1: int = ...,
        flags: int = ...,
        file_id: int = ...,
        translation: list[float] = ...,
        rotation: list[float] = ...,
        scale: float = ...,
        params_index: int = ...,
        unknown2: int = ...,
    ) -> None: ...

class SkyParameters(Record):
    """MSSF: a sky object's parameters. From wowlib; no real file checked has one."""

    unknown1: float
    """Unknown."""
    unknown2: float
    """Unknown."""
    def __init__(self, *, unknown1: float = ..., unknown2: float = ...) -> None: ...

class SkySchedule(Record):
    """MSLD: when a sky object is shown. From wowlib and WebWowViewerCpp; no real file
    checked has one."""

    unknown: list[int]
    """Unknown."""
    time_start: list[int]
    """When it starts."""
    time_end: list[int]
    """When it ends."""
    def __init__(
        self,
        *,
        unknown: list[int] = ...,
        time_start: list[int] = ...,
        time_end: list[int] = ...,
    ) -> None: ...

class UnknownChunk(Record):
    """Named fields. One that is not given is as real records have it, or else zero,
    empty or None. It is an ordinary object, which its file reads whenever that is
    written or checked. Two are equal if they mean the same: floats count as 32 bits,
    and a NaN equals itself. A copy, shallow or deep, shares only the fragments to which
    it refers."""

    id: str
    data: NDArray[np.uint8]
    def __init__(
        self, *, id: str = ..., data: NDArray[np.uint8] | Sequence[Any] = ...
    ) -> None: ...

class TileVanilla(Tile):
    """One square of terrain, 533⅓ yards across, of 16 by 16 cells. Rows run from north
    to south and columns from west to east. Heights are whole yards."""

    occlusion: NDArray[np.uint8] | None
    def __init__(
        self,
        *,
        outer: NDArray[np.int16] | Sequence[Any] = ...,
        inner: NDArray[np.int16] | Sequence[Any] = ...,
        occlusion: NDArray[np.uint8] | Sequence[Any] | None = ...,
    ) -> None: ...

class TileTbc(Tile):
    """One square of terrain, 533⅓ yards across, of 16 by 16 cells. Rows run from north
    to south and columns from west to east. Heights are whole yards."""

    holes: NDArray[np.uint16] | None
    occlusion: NDArray[np.uint8] | None
    def __init__(
        self,
        *,
        outer: NDArray[np.int16] | Sequence[Any] = ...,
        inner: NDArray[np.int16] | Sequence[Any] = ...,
        holes: NDArray[np.uint16] | Sequence[Any] | None = ...,
        occlusion: NDArray[np.uint8] | Sequence[Any] | None = ...,
    ) -> None: ...

class TileLegion(Tile):
    """One square of terrain, 533⅓ yards across, of 16 by 16 cells. Rows run from north
    to south and columns from west to east. Heights are whole yards."""

    holes: NDArray[np.uint16] | None
    ocean: NDArray[np.uint8] | None
    def __init__(
        self,
        *,
        outer: NDArray[np.int16] | Sequence[Any] = ...,
        inner: NDArray[np.int16] | Sequence[Any] = ...,
        holes: NDArray[np.uint16] | Sequence[Any] | None = ...,
        ocean: NDArray[np.uint8] | Sequence[Any] | None = ...,
    ) -> None: ...

class WDL(Map):
    """A map of any expansion. `for_version` makes one."""
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.Vanilla]) -> WDLVanilla: ...
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.Tbc]) -> WDLTbc: ...
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.Wotlk]) -> WDLWotlk: ...
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.Cata]) -> WDLCata: ...
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.Mop]) -> WDLMop: ...
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.Wod]) -> WDLWod: ...
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.Legion]) -> WDLLegion: ...
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.Bfa]) -> WDLBfa: ...
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.Shadowlands]) -> WDLShadowlands: ...
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.Dragonflight]) -> WDLDragonflight: ...
    @overload
    @staticmethod
    def for_version(expansion: Literal[Expansion.TheWarWithin]) -> WDLTheWarWithin: ...
    @overload
    @staticmethod
    def for_version(expansion: Expansion | str) -> AnyWDL:
        """An empty map of that expansion."""
    @overload
    def convert(
        self,
        to: Literal[Expansion.Vanilla],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLVanilla: ...
    @overload
    def convert(
        self,
        to: Literal[Expansion.Tbc],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLTbc: ...
    @overload
    def convert(
        self,
        to: Literal[Expansion.Wotlk],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLWotlk: ...
    @overload
    def convert(
        self,
        to: Literal[Expansion.Cata],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLCata: ...
    @overload
    def convert(
        self,
        to: Literal[Expansion.Mop],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLMop: ...
    @overload
    def convert(
        self,
        to: Literal[Expansion.Wod],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLWod: ...
    @overload
    def convert(
        self,
        to: Literal[Expansion.Legion],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLLegion: ...
    @overload
    def convert(
        self,
        to: Literal[Expansion.Bfa],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLBfa: ...
    @overload
    def convert(
        self,
        to: Literal[Expansion.Shadowlands],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLShadowlands: ...
    @overload
    def convert(
        self,
        to: Literal[Expansion.Dragonflight],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLDragonflight: ...
    @overload
    def convert(
        self,
        to: Literal[Expansion.TheWarWithin],
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> WDLTheWarWithin: ...
    @overload
    def convert(
        self,
        to: Expansion | str,
        *,
        listfile: Listfile | Path | None = None,
        drop_unresolved: bool = False,
        force: bool = False,
    ) -> AnyWDL:
        """A copy for another expansion, whose `losses` say what it no longer has. Between
        Wod and Legion a building needs the listfile, to turn its path into an id or
        back."""

class WDLVanilla(WDL):
    """A map for vanilla."""

    expansion: ClassVar[Literal[Expansion.Vanilla]]
    @property
    def tiles(self) -> Tiles[TileVanilla]: ...
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    unknown_chunks: list[UnknownChunk]

class WDLTbc(WDL):
    """A map for tbc."""

    expansion: ClassVar[Literal[Expansion.Tbc]]
    @property
    def tiles(self) -> Tiles[TileTbc]: ...
    @property
    def holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    unknown_chunks: list[UnknownChunk]

class WDLWotlk(WDL):
    """A map for wotlk."""

    expansion: ClassVar[Literal[Expansion.Wotlk]]
    @property
    def tiles(self) -> Tiles[TileTbc]: ...
    @property
    def holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    unknown_chunks: list[UnknownChunk]

class WDLCata(WDL):
    """A map for cata."""

    expansion: ClassVar[Literal[Expansion.Cata]]
    @property
    def tiles(self) -> Tiles[TileTbc]: ...
    @property
    def holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    unknown_chunks: list[UnknownChunk]

class WDLMop(WDL):
    """A map for mop."""

    expansion: ClassVar[Literal[Expansion.Mop]]
    @property
    def tiles(self) -> Tiles[TileTbc]: ...
    @property
    def holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    unknown_chunks: list[UnknownChunk]

class WDLWod(WDL):
    """A map for wod."""

    expansion: ClassVar[Literal[Expansion.Wod]]
    @property
    def tiles(self) -> Tiles[TileTbc]: ...
    @property
    def holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    unknown_chunks: list[UnknownChunk]

class WDLLegion(WDL):
    """A map for legion."""

    expansion: ClassVar[Literal[Expansion.Legion]]
    @property
    def tiles(self) -> Tiles[TileLegion]: ...
    @property
    def holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
    @property
    def ocean_masks(self) -> View[TileOcean]:
        """Those of the tiles that have one. `ocean_mask_tiles` says which."""
    def ocean_mask_tiles(self) -> tuple[int, ...]:
        """For each of `ocean_masks`, the index of its tile in `heightmaps`."""
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    doodads: list[Doodad]
    doodad_extents: list[Extent]
    lod_wmos: list[LodWmo]
    lod_wmo_extents: list[Extent]
    unknown_chunks: list[UnknownChunk]

class WDLBfa(WDL):
    """A map for bfa."""

    expansion: ClassVar[Literal[Expansion.Bfa]]
    @property
    def tiles(self) -> Tiles[TileLegion]: ...
    @property
    def holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
    @property
    def ocean_masks(self) -> View[TileOcean]:
        """Those of the tiles that have one. `ocean_mask_tiles` says which."""
    def ocean_mask_tiles(self) -> tuple[int, ...]:
        """For each of `ocean_masks`, the index of its tile in `heightmaps`."""
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    doodads: list[Doodad]
    doodad_extents: list[Extent]
    doodad_fades: list[Fade]
    lod_wmos: list[LodWmo]
    lod_wmo_extents: list[Extent]
    mlmb: NDArray[np.uint8]
    unknown_chunks: list[UnknownChunk]

class WDLShadowlands(WDL):
    """A map for shadowlands."""

    expansion: ClassVar[Literal[Expansion.Shadowlands]]
    @property
    def tiles(self) -> Tiles[TileLegion]: ...
    @property
    def holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
    @property
    def ocean_masks(self) -> View[TileOcean]:
        """Those of the tiles that have one. `ocean_mask_tiles` says which."""
    def ocean_mask_tiles(self) -> tuple[int, ...]:
        """For each of `ocean_masks`, the index of its tile in `heightmaps`."""
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    doodads: list[Doodad]
    doodad_extents: list[Extent]
    doodad_fades: list[Fade]
    mldl: NDArray[np.uint32]
    mldb: NDArray[np.uint8]
    lod_wmos: list[LodWmo]
    lod_wmo_extents: list[Extent]
    mlmb: NDArray[np.uint8]
    sky_scenes: list[SkyScene]
    sky_conditions: list[SkyCondition]
    sky_objects: list[SkyObject]
    sky_parameters: list[SkyParameters]
    unknown_chunks: list[UnknownChunk]

class WDLDragonflight(WDL):
    """A map for dragonflight."""

    expansion: ClassVar[Literal[Expansion.Dragonflight]]
    @property
    def tiles(self) -> Tiles[TileLegion]: ...
    @property
    def holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
    @property
    def ocean_masks(self) -> View[TileOcean]:
        """Those of the tiles that have one. `ocean_mask_tiles` says which."""
    def ocean_mask_tiles(self) -> tuple[int, ...]:
        """For each of `ocean_masks`, the index of its tile in `heightmaps`."""
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    doodads: list[Doodad]
    doodad_extents: list[Extent]
    doodad_fades: list[Fade]
    mldl: NDArray[np.uint32]
    mldb: NDArray[np.uint8]
    lod_wmos: list[LodWmo]
    lod_wmo_extents: list[Extent]
    mlmb: NDArray[np.uint8]
    sky_scenes: list[SkyScene]
    sky_conditions: list[SkyCondition]
    sky_objects: list[SkyObject]
    sky_parameters: list[SkyParameters]
    unknown_chunks: list[UnknownChunk]

class WDLTheWarWithin(WDL):
    """A map for tww."""

    expansion: ClassVar[Literal[Expansion.TheWarWithin]]
    @property
    def tiles(self) -> Tiles[TileLegion]: ...
    @property
    def holes(self) -> View[TileHoles]:
        """One for each of `heightmaps`, or none if no tile has a hole mask."""
    @property
    def ocean_masks(self) -> View[TileOcean]:
        """Those of the tiles that have one. `ocean_mask_tiles` says which."""
    def ocean_mask_tiles(self) -> tuple[int, ...]:
        """For each of `ocean_masks`, the index of its tile in `heightmaps`."""
    version: int
    wmo_paths: list[Name]
    wmo_placements: list[WmoPlacement]
    doodads: list[Doodad]
    doodad_extents: list[Extent]
    doodad_fades: list[Fade]
    mldl: NDArray[np.uint32]
    mldb: NDArray[np.uint8]
    lod_wmos: list[LodWmo]
    lod_wmo_extents: list[Extent]
    mlmb: NDArray[np.uint8]
    sky_scenes: list[SkyScene]
    sky_conditions: list[SkyCondition]
    sky_objects: list[SkyObject]
    sky_parameters: list[SkyParameters]
    sky_schedules: list[SkySchedule]
    sky_schedule_indices: NDArray[np.int32]
    unknown_chunks: list[UnknownChunk]

AnyWDL: TypeAlias = (
    WDLVanilla
    | WDLTbc
    | WDLWotlk
    | WDLCata
    | WDLMop
    | WDLWod
    | WDLLegion
    | WDLBfa
    | WDLShadowlands
    | WDLDragonflight
    | WDLTheWarWithin
)
