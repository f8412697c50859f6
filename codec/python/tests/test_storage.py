import pytest
import worldcodec
from worldcodec import Archive, Error, Gateway, Listfile, NotFoundError, storage
from worldcodec.wdl import WDL, Expansion

KEY = r"World\Maps\Island\Island.wdl"


@pytest.fixture
def gateway(samples):
    Gateway(overlay="loose").write(
        KEY,
        worldcodec.load("island.wdl").convert("wotlk", listfile="listfile.csv").write(),
    )
    (samples / "wow" / "Data").mkdir(parents=True)
    storage.pack("loose", "wow/Data/lichking.MPQ")
    return Gateway(samples / "wow", overlay="mod", listfile="listfile.csv")


def test_a_map_is_read_from_the_install_and_written_to_the_overlay(gateway, samples):
    map = WDL.for_version(Expansion.Wotlk).read(gateway, KEY)
    assert (
        gateway.expansion is Expansion.Wotlk
        and worldcodec.load(gateway, 9000001) == map
    )
    del map.tiles[28, 30]
    assert (
        map.write(gateway, KEY).resolve()
        == (samples / "mod/world/maps/island/island.wdl").resolve()
    )
    assert gateway.read(9000001) == map.write()
    assert KEY in gateway and "a.wdl" not in gateway
    assert [it.size for it in gateway.list("*.WDL")] == [len(map.write())]
    assert {it.rule for it in worldcodec.check(gateway).findings} == {"wdl.missing-wmo"}
    (report,) = worldcodec.check(gateway, allow=["wdl.missing-wmo"]).reports
    assert report.status == "valid" and "mod" in report.path
    changes = worldcodec.diff(Gateway("wow"), gateway)
    assert [it.kind for it in changes] == ["changed", "removed"]


def test_what_is_not_there_or_leads_outside_is_an_error(gateway):
    for call in (
        lambda: gateway.read("a.wdl"),
        lambda: worldcodec.load("a.wdl"),
        lambda: gateway.list("b*"),
    ):
        with pytest.raises(NotFoundError):
            call()
    for call in (
        lambda: gateway.write("../a", b""),
        lambda: gateway.read(-1),
        lambda: worldcodec.load(5),
        lambda: Gateway("wow", locale="xx"),
        lambda: WDL.for_version("classic"),
        WDL,
    ):
        with pytest.raises(Error):
            call()
    with pytest.raises(Error) as failure:
        worldcodec.load("island.wdl", max_size=100)
    assert failure.value.kind == "too_large"


def test_an_archive_is_changed_in_one_write_or_not_at_all(samples):
    archive, before = (
        Archive("valley_obj.s3d"),
        (samples / "valley_obj.s3d").read_bytes(),
    )
    with pytest.raises(Error):
        archive.update({"moss.bmp": b"BM"}, remove=["nothing.bmp"])
    assert (samples / "valley_obj.s3d").read_bytes() == before
    archive.put("moss.bmp", archive.read("CANVAS.BMP"))
    archive.remove("canvas.bmp")
    assert [it.name for it in archive.list()] == ["moss.bmp", "valley_obj.wld"]
    assert [it.name for it in archive.extract("out", "*.bmp")] == ["moss.bmp"]

    checked = worldcodec.check(archive, deny=["wld.missing-texture"])
    assert not checked and [it.rule for it in checked.findings] == [
        "wld.missing-texture"
    ]
    world = worldcodec.load("valley_obj.s3d/valley_obj.wld")
    world.fragments[0].files = ["MOSS.BMP"]
    world.save("valley_obj.s3d/valley_obj.wld")
    assert worldcodec.check("valley_obj.s3d", deny="warnings")


def test_check_gives_a_verdict_on_anything(samples):
    data = (samples / "island.wdl").read_bytes()
    assert worldcodec.check(data + bytes(8), deny="warnings")
    assert not worldcodec.check(data + bytes(8), deny="wdl.zero-tail")
    assert [it.status for it in worldcodec.check(data[:99], "sc_0001.scn").reports] == [
        "undecodable",
        "valid",
    ]
    assert not worldcodec.check("absent.wdl") and not worldcodec.check()
    with pytest.raises(Error, match="no rule"):
        worldcodec.check(data, allow=["nope"])
    assert "wdl.zero-tail" in {rule.id for rule in worldcodec.rules() if rule.remedy}


def test_diff_and_render_see_changes_that_were_never_written(samples):
    map = worldcodec.load("island.wdl")
    before = worldcodec.render(map)
    map.tiles[31, 32].inner[8, 8] = 2000
    (change,) = worldcodec.diff("island.wdl", map)
    assert (change.kind, change.new) == ("changed", "2000") and change.path.endswith(
        "inner[8][8]"
    )
    assert before.startswith(b"\x89PNG") and worldcodec.render(map) != before
    with pytest.raises(Error):
        worldcodec.diff(map, "valley.s3d")


def test_a_listfile_goes_both_ways():
    listfile = Listfile("\ufeff7;A/b.wdl\r\n".encode("utf-16-le"))
    listfile.insert(8, "c.wdl")
    assert (listfile.id(r"a\B.wdl"), listfile.path(8), listfile.path(-1)) == (
        7,
        "c.wdl",
        None,
    )
    assert (listfile.allot("d.wdl"), len(listfile)) == (1_000_000_000, 3)
