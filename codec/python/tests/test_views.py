import copy
import struct

import numpy as np
import pytest
from worldcodec import Error, NotFoundError
from worldcodec.wdl import WDL, Expansion

# Row by row, which is not the order of the pairs.
PLACES = [(9, 1), (2, 3), (5, 3)]


@pytest.fixture
def map():
    """Each tile's first height is its index. The first and the last have ocean."""
    made = WDL.for_version(Expansion.Legion)
    for index, place in reversed(list(enumerate(PLACES))):
        tile = made.tiles.add(*place)
        tile.outer[0, 0] = index
        if index != 1:
            tile.ocean = [index] * 32
    return reread(made)


def reread(map):
    return WDL.for_version(map.expansion).read(map.write())


@pytest.mark.parametrize("era", Expansion)
def test_an_era_has_the_views_of_its_masks(era):
    map, eras = WDL.for_version(era), list(Expansion)
    map.tiles.add(0, 0)
    assert (len(map.heightmaps), map.tile_offsets.shape) == (1, (4096,))
    assert hasattr(map, "holes") == (era is not Expansion.Vanilla)
    has_ocean = eras.index(era) >= eras.index(Expansion.Legion)
    assert hasattr(map, "ocean_masks") == hasattr(map, "ocean_mask_tiles") == has_ocean


def test_the_views_are_sequences_in_slot_order(map):
    assert [it.outer[0] for it in map.heightmaps] == [0, 1, 2]
    assert [it.outer[0] for it in map.heightmaps[:0:-1]] == [2, 1]
    assert [it.mask[0] for it in map.ocean_masks] == [0, 2]
    assert map.ocean_mask_tiles() == (0, 2)
    last = map.heightmaps[-1]
    assert (last.outer.shape, last.inner.shape) == ((289,), (256,))
    assert map.heightmaps.index(last) == 2 and len(map.holes) == 3
    for index in (3, -4):
        with pytest.raises(IndexError):
            map.heightmaps[index]


def test_arrays_write_through_both_ways(map):
    outer = map.heightmaps[1].outer
    map.write()
    outer[3 * 17 + 4] = 120
    map.heightmaps[1].inner += 2
    map.holes[1].rows[5] = 0x8001
    map.ocean_masks[1].mask[31] = 0xFF
    tiles = reread(map).tiles
    tile = tiles[2, 3]
    assert (tile.outer[3, 4], tile.inner[15, 15], tile.holes[5]) == (120, 2, 0x8001)
    assert tiles[5, 3].ocean[31] == 0xFF
    map.tiles[2, 3].outer[1, 0] = 7
    assert outer[17] == 7
    map.set_heights(map.heights() + 1)
    assert outer[17] == 8


def test_an_array_is_assigned_flat(map):
    heights = map.heightmaps[0]
    heights.outer = range(289)
    heights.outer[0] = -1
    heights.inner = inner = np.zeros(256, np.int16)
    inner[16] = 3
    map.ocean_masks[0].mask = b"\xff" * 32
    tile = reread(map).tiles[9, 1]
    assert (tile.outer[0, 0], tile.outer[1, 0], tile.inner[1, 0]) == (-1, 17, 3)
    assert tile.ocean.all()
    with pytest.raises(Error, match="expected 289 numbers, found 3"):
        heights.outer = [1, 2, 3]
    for misfit in (40000, 0.5):
        heights.outer = [misfit] * 289
        with pytest.raises(Error, match="whole number"):
            map.write()


def test_a_view_follows_the_tiles_and_an_item_stays_with_its_own(map):
    heightmaps, oceans, first = map.heightmaps, map.ocean_masks, map.heightmaps[0]
    del map.tiles[9, 1]
    first.outer[:] = 9
    assert [it.outer[0] for it in reread(map).heightmaps] == [1, 2]
    assert (len(heightmaps), len(oceans), map.ocean_mask_tiles()) == (2, 1, (1,))
    map.tiles[2, 3].ocean, map.tiles[5, 3].ocean = np.ones(32, np.uint8), None
    assert ([it.mask[0] for it in oceans], map.ocean_mask_tiles()) == ([1], (0,))
    moved = heightmaps[0]
    map.move_by(1, 1)
    moved.outer[0] = 50
    assert reread(map).tiles[3, 4].outer[0, 0] == 50


def test_holes_keep_their_indices_when_a_tile_lacks_its_mask(map):
    map.tiles[9, 1].holes = None
    map.holes[1].rows[0] = 1
    assert map.tiles[2, 3].holes[0] == 1
    with pytest.raises(NotFoundError):
        map.holes[0].rows[0] = 1
    for tile in map.tiles.values():
        tile.holes = None
    assert len(map.holes) == len(reread(map).holes) == 0


def test_tile_offsets_are_those_of_the_next_write(map):
    before = map.tile_offsets
    map.tiles[9, 1].ocean = None
    offsets, data = map.tile_offsets, map.write()
    assert offsets[3 * 64 + 2] == before[3 * 64 + 2] - 40
    assert list(np.flatnonzero(offsets)) == [64 * y + x for x, y in PLACES]
    assert tuple(offsets) == struct.unpack_from("<4096I", data, data.index(b"FOAM") + 8)


def test_a_change_that_could_not_reach_the_file_is_refused(map):
    before = map.write()
    with pytest.raises(ValueError, match="read-only"):
        map.tile_offsets[0] = 1
    for name in ("heightmaps", "holes", "ocean_masks", "tile_offsets"):
        with pytest.raises(AttributeError):
            setattr(map, name, [])
    for view in (map.heightmaps, map.holes, map.ocean_masks):
        with pytest.raises(AttributeError):
            view.append(view[0])
        with pytest.raises(AttributeError):
            view[0].misspelt = 1
        with pytest.raises(TypeError):
            view[0] = view[1]
        with pytest.raises(TypeError):
            del view[0]
    assert map.write() == before
    tile = map.tiles[9, 1]
    for unflattenable in (tile.outer.T, tile.outer.tolist()):
        tile.outer = unflattenable
        with pytest.raises(ValueError, match="read-only"):
            map.heightmaps[0].outer[1] = 1


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_a_copy_shares_nothing(map, copied):
    before = map.write()
    for twin in (copied(map.heightmaps[0]), copied(map.heightmaps)[0]):
        assert twin == map.heightmaps[0]
        twin.outer[:] = 5
        assert twin != map.heightmaps[0]
    assert map.write() == before
