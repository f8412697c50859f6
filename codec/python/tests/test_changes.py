"""Python's changes follow the rules of the commands."""

import copy
import logging

import pytest
import worldcodec
from worldcodec import Archive, Error, Gateway, wld
from worldcodec.storage import pack
from worldcodec.wdl import WDL


def whole():
    m = WDL.for_version("wotlk")
    m.tiles.add(1, 1)
    m.tiles.add(2, 2)
    return m


def cut():
    """It has lost the heights of tile (2, 2), though not its offset."""
    return WDL.for_version("wotlk").read(whole().write()[: -1098 - 40])


@pytest.mark.parametrize(
    "edit",
    [
        lambda m, **how: m.move_by(1, 0, **how) or m,
        lambda m, **how: m.tiles.add(5, 5, **how) and m,
        lambda m, **how: m.reset_layout(**how) or m,
        lambda m, **how: m.convert("legion", **how),
    ],
)
def test_a_damaged_map_is_changed_only_by_force_and_each_tile_is_then_a_loss(edit):
    m = cut()
    with pytest.raises(Error, match="force=True") as refusal:
        edit(m)
    assert (refusal.value.kind, m.write()) == ("refused", cut().write())
    m = edit(m, force=True)
    assert [it.message for it in m.losses] == [
        "tile (2, 2), whose offset led to no heights"
    ]
    assert m.validate() == []


def test_no_other_edit_makes_a_damaged_map_pass_for_whole(tmp_path, caplog):
    m = cut()
    del m.tiles[1, 1]
    assert m.validate() != []
    for write in (m.write, lambda: m.save(tmp_path / "a.wdl")):
        with pytest.raises(Error):
            write()
    m.save(tmp_path / "a.wdl", force=True)
    assert "tile (2, 2)" in caplog.text
    m.accept_losses()
    assert (len(m.losses), m.write()) == (1, (tmp_path / "a.wdl").read_bytes())


def test_a_damaged_file_may_be_copied_or_repaired(tmp_path):
    m = cut()
    m.save(tmp_path / "copy.wdl")
    m.tiles[1, 1].outer[3, 3] = 5
    for file in (m, copy.copy(m)):
        with pytest.raises(Error, match="damaged"):
            file.save(tmp_path / "edited.wdl")
    m.tiles[2, 2] = whole().tiles[2, 2]
    m.save(tmp_path / "repaired.wdl")
    assert sorted(it.name for it in tmp_path.iterdir()) == ["copy.wdl", "repaired.wdl"]


def test_a_new_error_is_written_only_by_force(tmp_path, caplog):
    m, mod = whole(), Gateway(overlay=tmp_path / "mod")
    m.version = 17
    for write in (
        lambda **how: m.save(tmp_path / "a.wdl", **how),
        lambda **how: m.write(mod, "a.wdl", **how),
        lambda **how: mod.write("b.wdl", m.write(), **how),
    ):
        caplog.clear()
        with pytest.raises(Error, match="force=True") as refusal:
            write()
        assert refusal.value.rule == "wdl.version"
        write(force=True)
        assert [(it.name, it.levelno) for it in caplog.records] == [
            ("worldcodec", logging.WARNING)
        ]


def test_a_save_does_not_undo_what_another_has_saved(tmp_path):
    path, mod = tmp_path / "a.wdl", Gateway(overlay=tmp_path)
    for place, save in ((path,), "save"), ((mod, "a.wdl"), "write"):
        whole().save(path)
        ours, theirs = (worldcodec.load(*place) for _ in range(2))
        for x in (7, 8):
            theirs.tiles.add(x, 7)
            getattr(theirs, save)(*place)
        for file in ours, copy.copy(ours), ours.convert("legion"):
            with pytest.raises(Error, match="since it was read"):
                getattr(file, save)(*place)
        assert len(worldcodec.load(path).tiles) == 4


def test_archives_and_folders_lose_nothing_unasked(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    whole().save(folder / "a.wdl")
    (folder / "b.txt").write_text("b")
    archive = pack(folder, tmp_path / "a.mpq")
    (folder / "b.txt").write_text("edited")
    with pytest.raises(Error, match="would lose its content"):
        archive.extract(folder)
    with pytest.raises(Error, match="would lose a WDL"):
        archive.put("a.wdl", b"notes")
    (folder / "a.wdl").unlink()
    with pytest.raises(Error, match="would lose the member a.wdl"):
        pack(folder, tmp_path / "a.mpq")
    assert [it.name for it in Archive(tmp_path / "a.mpq").list()] == ["a.wdl", "b.txt"]
    archive.extract(folder, force=True)
    assert (folder / "b.txt").read_text() == "b"


def test_a_model_is_not_renamed_away_from_its_skins():
    zone = wld.WLD()
    model = wld.ActorDef(name="ELF_ACTORDEF")
    skin = wld.Material(name="ELFCH0101_MDF")
    zone.append(skin)
    zone.append(model)
    with pytest.raises(Error, match="1 of its parts"):
        zone.rename(model, "ORC_ACTORDEF")
    zone.rename(skin, "ORCCH0101_MDF")
    zone.rename(model, "ORC_ACTORDEF")
    assert zone.graph().needs(model) == [skin]
