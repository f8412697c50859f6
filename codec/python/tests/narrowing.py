"""For `mypy --strict`, which also fails on an ignore that is not needed. It is not run."""

from typing import assert_type

import numpy as np
import worldcodec
from numpy.typing import NDArray
from worldcodec.scn import SCN, Triggers
from worldcodec.wdl import (
    WDL,
    AnyWDL,
    Doodad,
    Expansion,
    WDLLegion,
    WDLWotlk,
    WmoPlacement,
)
from worldcodec.wld import WLD, Mesh


def of_maps(data: bytes, unknown: Expansion) -> None:
    old = WDL.for_version(Expansion.Wotlk)
    assert_type(old.read(data), WDLWotlk)
    assert_type(old.wmo_placements, list[WmoPlacement])
    assert_type(old.tiles[32, 48].outer, NDArray[np.int16])
    assert_type(old.heightmaps[0].outer, NDArray[np.int16])
    assert_type(old.holes[0].rows, NDArray[np.uint16])
    assert_type(old.tile_offsets, NDArray[np.uint32])
    old.heightmaps[0].outer = [0] * 289
    old.heightmaps.append(old.heightmaps[0])  # type: ignore[attr-defined]
    print(old.ocean_masks)  # type: ignore[attr-defined]
    print(old.convert(Expansion.Vanilla).holes)  # type: ignore[attr-defined]
    print(old.doodads)  # type: ignore[attr-defined]
    print(old.tiles[32, 48].ocean)  # type: ignore[attr-defined]

    new = old.convert(Expansion.Legion)
    assert_type(new, WDLLegion)
    assert_type(new.doodads, list[Doodad])
    assert_type(new.ocean_masks[0].mask, NDArray[np.uint8])
    assert_type(new.ocean_mask_tiles(), tuple[int, ...])
    assert_type(new.write(), bytes)

    either = WDL.for_version(unknown)
    assert_type(either, AnyWDL)
    print(either.wmo_placements)
    print(either.doodads)  # type: ignore[union-attr]
    if either.expansion is Expansion.Legion:
        assert_type(either, WDLLegion)


def of_any_file(data: bytes) -> None:
    file = worldcodec.load(data)
    if isinstance(file, WLD):
        assert_type(file.all(Mesh)[0].positions, NDArray[np.int16])
        assert_type(file.append(Mesh(scale=4)), Mesh)
        print([fragment.name for fragment in file.fragments])
        Mesh(scale="4")  # type: ignore[arg-type]
    elif isinstance(file, SCN):
        assert_type(file.get(Triggers), Triggers | None)
    else:
        assert_type(file, AnyWDL)
