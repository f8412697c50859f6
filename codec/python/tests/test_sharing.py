"""An edit of one file changes no other, whatever objects the two share."""

import copy

import numpy as np
import pytest
import worldcodec
from worldcodec import scn, wld


def share_list(giver, taker):
    taker.lod_wmos = giver.lod_wmos


def share_records(giver, taker):
    taker.lod_wmos[:] = giver.lod_wmos


def share_position(giver, taker):
    taker.doodads[0].position = giver.lod_wmos[0].position


def share_tile(giver, taker):
    taker.tiles[28, 30] = giver.tiles[32, 33]


def share_array(giver, taker):
    taker.tiles[28, 30].inner = giver.tiles[32, 33].inner


def share_view(giver, taker):
    taker.tiles[28, 30].inner = giver.tiles[32, 33].inner[::-1].T


def edit(map):
    map.set_heights(np.full((1024, 1024), 7), "inner")
    map.move_by(1, 2)


@pytest.mark.parametrize("edits_the_giver", [False, True])
@pytest.mark.parametrize(
    "share",
    [share_list, share_records, share_position, share_tile, share_array, share_view],
)
def test_only_the_map_that_is_edited_changes(samples, share, edits_the_giver):
    maps = [worldcodec.load("island.wdl") for _ in range(2)]
    share(*maps)
    edited, other = maps if edits_the_giver else reversed(maps)
    expected, before = copy.copy(edited), other.write()
    edit(expected)
    edit(edited)
    assert (edited.write(), other.write()) == (expected.write(), before)


def test_what_no_other_file_holds_any_more_follows_an_edit(samples):
    map = worldcodec.load("island.wdl")
    map.lod_wmos = buildings = worldcodec.load("island.wdl").lod_wmos
    map.move_by(1, 0)
    assert map.lod_wmos is buildings


def test_separate_views_of_one_array_all_follow_an_edit(samples):
    map, stack = worldcodec.load("island.wdl"), np.zeros((2, 16, 16), np.int16)
    map.tiles[28, 30].inner, map.tiles[32, 33].inner = stack
    edit(map)
    assert (stack == 7).all()


def test_renaming_changes_no_list_that_another_file_has():
    worlds, names = [wld.WLD(), wld.WLD()], ["MOSS"]
    for world in worlds:
        world.append(wld.Material(name="MOSS"))
        world.append(wld.MaterialPalette(materials=names))
    worlds[0].rename(worlds[0].find("MOSS"), "FERN")
    assert [it.fragments[1].materials for it in worlds] == [["FERN"], ["MOSS"]]


@pytest.mark.parametrize("shared", ["sections", "each section", "records"])
@pytest.mark.parametrize("edits_the_giver", [False, True])
def test_only_the_scene_that_is_edited_changes(samples, shared, edits_the_giver):
    giver, taker = scenes = [worldcodec.load("sc_0001.scn") for _ in range(2)]
    giver.sections.remove(giver.get(scn.Behaviours))
    if shared == "records":
        for cls in (scn.Models, scn.Labels, scn.Triggers):
            taker.get(cls).records = giver.get(cls).records
    else:
        taker.sections = giver.sections if shared == "sections" else giver.sections[:]
    edited, other = scenes if edits_the_giver else reversed(scenes)
    expected, before = copy.copy(edited), other.write()
    for scene in (expected, edited):
        scene.add_model(scn.Model(id=99), "a door", scn.BehaviourKind.DOOR_RED)
        scene.remove_trigger(scene.get(scn.Triggers).records[0].id)
    assert (edited.write(), other.write()) == (expected.write(), before)


def test_fix_changes_no_record_that_another_file_has(samples):
    data = (samples / "sc_0001.scn").read_bytes()
    data = data.replace(b"[3DSamples_v2]", b"[3DSamples_v3]")
    giver, taker = worldcodec.load(data), scn.SCN()
    taker.sections = giver.sections
    assert [it.rule for it in taker.fix()] == ["scn.crashing-section"]
    assert giver.write() == data and b"[3DSamples_v2]" in taker.write()
