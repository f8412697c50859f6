import copy

import numpy as np
import pytest
import worldcodec
from worldcodec import Error, _native
from worldcodec.wdl import WDL, Expansion, TileLegion, TileTbc, WmoPlacement


@pytest.fixture
def island(samples):
    return WDL.for_version(Expansion.Legion).read("island.wdl")


def reread(map):
    return WDL.for_version(map.expansion).read(map.write())


def test_each_expansion_has_a_class_with_just_its_fields():
    assert [it.value for it in Expansion] == [name for name, _ in _native.eras()]
    old, new = WDL.for_version("3.3.5a"), WDL.for_version(Expansion.Legion)
    assert (type(old).__name__, old.expansion) == ("WDLWotlk", Expansion.Wotlk)
    assert new.doodads == [] and not hasattr(old, "doodads")
    with pytest.raises(AttributeError):
        old.doodads = []
    assert not hasattr(old.tiles.add(1, 2), "ocean")
    assert not hasattr(WDL.for_version("vanilla").tiles.add(1, 2), "holes")
    assert new.tiles.add(1, 2).holes.tolist() == [0] * 16


def test_a_change_to_an_array_reaches_the_file_whenever_it_is_made(island):
    before, outer = island.write(), island.tiles[32, 33].outer
    assert (outer.shape, island.tiles[32, 33].inner.shape) == ((17, 17), (16, 16))
    assert island.write() == before
    outer[3, 4] = 0x1234
    after = island.write()
    assert len(after) == len(before) and sum(a != b for a, b in zip(before, after)) == 2
    outer[3, 4] = -5
    assert reread(island).tiles[32, 33].outer[3, 4] == -5


def test_a_tile_that_is_taken_out_stays_whole_and_no_longer_counts(island):
    tile = island.tiles[28, 30]
    outer, heights = tile.outer, tile.outer.copy()
    del island.tiles[28, 30]
    island.tiles.add(28, 30)
    assert np.array_equal(outer, heights)
    outer[:] = 7
    assert not reread(island).tiles[28, 30].outer.any()
    island.tiles[0, 63] = tile
    assert list(reread(island).tiles)[-1] == (0, 63)
    assert (reread(island).tiles[0, 63].outer == 7).all()


def test_a_later_write_leaves_the_bytes_of_an_earlier_one_alone(island):
    first = island.write()
    kept = bytearray(first)
    island.tiles[32, 33].outer[3, 4] += 1
    assert island.write() != first == kept


def test_tiles_are_a_mapping(island):
    assert len(island.tiles) == 40 and (28, 30) in island.tiles
    for key in [(0, 0), (64, 0), (-1, 0), 5, "ab"]:
        assert key not in island.tiles and island.tiles.get(key) is None
        with pytest.raises(Error, match="no tile"):
            del island.tiles[key]
    with pytest.raises(Error, match="off the map"):
        island.tiles[64, 0] = TileLegion()
    with pytest.raises(Error, match="expected a TileLegion"):
        island.tiles[0, 0] = TileTbc()


def test_the_whole_map_is_one_array(island):
    before, tile = island.write(), island.tiles[29, 31]
    heights = island.heights()
    assert (heights.shape, heights.count()) == (
        (1025, 1025),
        (8 * 16 + 1) * (5 * 16 + 1),
    )
    assert np.array_equal(heights[31 * 16 :][:17, 29 * 16 :][:, :17], tile.outer)
    assert island.heights("inner")[31 * 16 + 2, 29 * 16 + 3] == tile.inner[2, 3]
    island.set_heights(heights)
    assert island.write() == before

    heights[31 * 16, 29 * 16] = 999
    island.set_heights(heights.filled(-1).astype(float))
    tiles = reread(island).tiles
    assert (
        tile.outer[0, 0]
        == tiles[28, 30].outer[16, 16]
        == tiles[28, 31].outer[0, 16]
        == 999
    )
    for wrong in [heights.astype(int) + 40000, heights + 0.5, heights[1:]]:
        with pytest.raises(Error):
            island.set_heights(wrong)


def test_edges_that_disagree_are_set_in_both_tiles_unless_masked(island):
    west, east = island.tiles[28, 30].outer, island.tiles[29, 30].outer
    west[5:7, 16], east[5:7, 0] = 500, 0
    zeros = np.ma.zeros((1025, 1025))
    zeros[30 * 16 + 6, 29 * 16] = np.ma.masked
    island.set_heights(zeros)
    heights = np.array([it.outer for it in reread(island).tiles.values()])
    assert heights[heights != 0].tolist() == [500]
    assert west[5:7, 16].tolist() == [0, 500]


def test_reading_replaces_what_it_held_unless_it_fails(island):
    data, tile = island.write(), island.tiles[28, 30]
    tile.inner[:] = 1
    with pytest.raises(Error) as failure:
        island.read(data[:20000])
    assert (failure.value.rule, failure.value.kind) == ("wdl.truncated", "truncated")
    assert 16000 < failure.value.offset <= 20000
    assert island.tiles[28, 30] is tile
    for buffer in (bytearray(data), memoryview(data), np.frombuffer(data, np.uint8)):
        assert island.read(buffer).write() == data


def test_a_conversion_is_a_copy_that_has_its_losses(island):
    with pytest.raises(Error, match="listfile"):
        island.convert(Expansion.Wotlk)
    before = copy.copy(island)
    old = island.convert(Expansion.Wotlk, listfile="listfile.csv")
    assert island == before and island.losses == []
    assert old.wmo_paths == [
        r"world\wmo\island\hut.wmo",
        r"world\wmo\island\lighthouse.wmo",
    ]
    lost = next(it for it in old.losses if it.path == "doodads")
    assert (lost.source, lost.target) == (Expansion.Legion, Expansion.Wod)
    assert island.convert("wotlk", drop_unresolved=True).wmo_placements == []


def test_findings_and_errors_say_where():
    map = WDL.for_version(Expansion.Wotlk)
    map.wmo_placements.append(WmoPlacement(name_id=3))
    finding = next(it for it in map.validate() if it.severity == "error")
    assert finding.path == "wmo_placements[0].name_id"
    assert map.write()[finding.offset] == 3
    with pytest.raises(Error) as failure:
        map.ensure_valid()
    error = failure.value
    assert (error.rule, error.path, error.offset) == (
        finding.rule,
        finding.path,
        finding.offset,
    )


def test_what_is_held_follows_a_move(island):
    tile, building = island.tiles[28, 30], island.lod_wmos[0]
    position = building.position
    east = position[0]
    island.move_by(1, -2)
    assert island.tiles[29, 28] is tile and island.lod_wmos[0] is building
    assert position[0] == pytest.approx(east + 533.333, abs=0.01)
    assert reread(island) == island


def test_fix_says_what_it_did(island):
    data = island.write()
    island.read(data + bytes(64))
    assert [it.rule for it in island.fix()] == ["wdl.zero-tail"]
    assert island.write() == data


def test_the_first_example_runs_on_a_real_map(corpus):
    data = (corpus / "wdl" / "ktrevis_kalimdor.wdl").read_bytes()
    map = WDL.for_version(Expansion.Wotlk).read(data)
    count = len(map.tiles)
    map.tiles[32, 48].outer[3, 4] = 120
    del map.tiles[0, 0]
    map.ensure_valid()
    new = worldcodec.load(map.convert(Expansion.Legion).write())
    assert (len(new.tiles), new.tiles[32, 48].outer[3, 4]) == (count - 1, 120)


@pytest.mark.parametrize("shared", ["tile", "array", "view"])
def test_what_stood_at_two_places_parts_when_they_differ(island, shared):
    tiles = island.tiles
    first, second = tiles[28, 30], tiles[32, 33]
    if shared == "tile":
        tiles[32, 33] = first
    else:
        second.outer = first.outer if shared == "array" else first.outer[:]
    heights = island.heights()
    heights[30 * 16 + 1, 28 * 16 + 1], heights[33 * 16 + 1, 32 * 16 + 1] = 111, 222
    island.set_heights(heights)
    again = reread(island).tiles
    assert (again[28, 30].outer[1, 1], again[32, 33].outer[1, 1]) == (111, 222)
    assert shared == "tile" or (tiles[28, 30] is first and tiles[32, 33] is second)


@pytest.mark.parametrize("dtype", [np.int64, np.float64, np.uint16])
def test_an_array_of_another_type_goes_on_counting_while_it_fits(island, dtype):
    island.tiles[32, 33].outer = outer = np.ones((17, 17), dtype)
    heights = np.ma.masked_all((1025, 1025), np.int16)
    heights[33 * 16 + 1, 32 * 16 + 1] = 300
    island.set_heights(heights)
    outer[2, 2] = 7
    assert reread(island).tiles[32, 33].outer.diagonal()[:3].tolist() == [1, 300, 7]
    heights[33 * 16 + 1, 32 * 16 + 1] = -300
    island.set_heights(heights)
    assert reread(island).tiles[32, 33].outer[1, 1] == -300


def test_a_masked_height_is_refused_with_the_place_of_its_tile(island):
    outer = np.ma.MaskedArray(island.tiles[32, 33].outer)
    outer[2, 3] = np.ma.masked
    island.tiles[32, 33].outer = outer
    with pytest.raises(Error, match=r"tile at \(32, 33\)") as failure:
        island.write()
    assert failure.value.path.endswith(".outer[2][3]")


def test_tiles_are_not_lost_to_a_new_one_or_to_a_copy(island):
    before = island.write()
    with pytest.raises(Error, match="already"):
        island.tiles.add(32, 33)
    twins = copy.copy(island.tiles)
    twins[32, 33].outer[0, 0] += 1
    del twins[28, 30]
    assert island.write() == before
