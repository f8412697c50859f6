import errno
import pickle

import pytest
import worldcodec
from worldcodec import Archive, Gateway, Listfile, NotFoundError, storage
from worldcodec.scn import SCN
from worldcodec.wdl import WDL
from worldcodec.wld import WLD, Mesh


def island():
    return WDL.for_version("legion").read("island.wdl")


@pytest.mark.parametrize(
    "call",
    [
        lambda: worldcodec.load("no.wdl"),
        lambda: worldcodec.load("no.s3d/valley.wld"),
        lambda: worldcodec.load("valley.s3d/no.wld"),
        lambda: worldcodec.load(Gateway(overlay="."), "no.wdl"),
        lambda: worldcodec.diff("island.wdl", "no.wdl"),
        lambda: worldcodec.render("no.wdl"),
        lambda: WDL.for_version("wotlk").read("no.wdl"),
        lambda: WLD().read("no.wld"),
        lambda: SCN().read("no.scn"),
        lambda: island().save("no/island.wdl"),
        lambda: WLD().save("no.s3d/valley.wld"),
        lambda: island().convert("wotlk", listfile="no.csv"),
        lambda: Listfile("no.csv"),
        lambda: Gateway("no"),
        lambda: Gateway(listfile="no.csv"),
        lambda: Gateway(keys="no.txt"),
        lambda: Archive("no.s3d"),
        lambda: Archive("valley.s3d").read("no.bmp"),
        lambda: Archive("valley.s3d").remove("no.bmp"),
        lambda: Archive("valley.s3d").list("no.bmp"),
        lambda: Archive("valley.s3d").extract("out", "no.bmp"),
        lambda: storage.pack("no", "new.s3d"),
    ],
)
def test_a_missing_file_is_pythons_own_error_too(samples, call):
    with pytest.raises(FileNotFoundError, match="no") as failure:
        call()
    for error in (failure.value, pickle.loads(pickle.dumps(failure.value))):
        assert isinstance(error, NotFoundError) and str(error) == str(failure.value)
        assert (error.kind, error.errno) == ("not_found", errno.ENOENT)


@pytest.mark.parametrize(
    "call",
    [
        lambda: island().tiles[0, 0],
        lambda: island().heightmaps[4096],
        lambda: island().value_from_json("no", "1"),
        lambda: WLD().find("no", Mesh),
        lambda: WLD().remove(1),
        lambda: worldcodec.check("island.wdl", deny="no"),
        lambda: Archive("island.wdl"),
    ],
)
def test_anything_else_that_is_missing_is_not(samples, call):
    with pytest.raises(NotFoundError) as failure:
        call()
    assert not isinstance(failure.value, OSError)
