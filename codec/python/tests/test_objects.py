"""What holds for the files and records of every format."""

import copy
import pickle
import struct
import sys
import threading

import numpy as np
import pytest
import worldcodec
from worldcodec import Error, Record, scn, wdl, wld

FILES = ["island.wdl", "valley.wld", "sc_0001.scn"]
RECORDS = [
    it
    for module in (wdl, wld, scn)
    for it in vars(module).values()
    if hasattr(it, "_layout")
]


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_copied_and_pickled_whole(samples, name):
    file, data = worldcodec.load(name), (samples / name).read_bytes()
    twins = copy.copy(file), copy.deepcopy(file), pickle.loads(pickle.dumps(file))
    for twin in (*twins, worldcodec.from_json(file.to_json()), worldcodec.load(data)):
        assert type(twin) is type(file) and twin == file and twin.write() == data
    assert file != type(file)() and file != data


def test_a_copy_shares_nothing(samples):
    file = worldcodec.load("island.wdl")
    outer, twin = file.tiles[28, 30].outer, copy.copy(file)
    outer[0, 0] += 1
    assert twin != file
    twin.tiles[28, 30].outer[0, 0] += 1
    assert twin == file


def test_every_record_can_be_made_shown_copied_and_pickled():
    assert len(RECORDS) > 100
    for cls in RECORDS:
        record = cls()
        assert isinstance(record, Record) and repr(record).startswith(
            f"{cls.__name__}("
        )
        for twin in (
            copy.deepcopy(record),
            pickle.loads(pickle.dumps(record)),
            cls.from_json(record.to_json()),
        ):
            assert twin == record and twin is not record and type(twin) is cls, cls


def test_a_repr_is_short_and_tells_the_content(samples):
    map = worldcodec.load("island.wdl")
    assert (
        repr(map)
        == "<WDLLegion tiles=40 doodads=6 doodad_extents=6 lod_wmos=5 lod_wmo_extents=5>"
    )
    assert (
        repr(wdl.TileVanilla())
        == "TileVanilla(outer=<17 x 17 of int16>, inner=<16 x 16 of int16>)"
    )
    assert (
        repr(wld.Sphere(name="A", radius=0.10000000149011612))
        == "Sphere(name='A', radius=0.1)"
    )


def test_floats_count_by_their_32_bits():
    assert (
        wld.Sphere(radius=0.1)
        == wld.Sphere(radius=0.10000000149011612)
        != wld.Sphere(radius=0.2)
    )
    signalling = wld.Sphere.from_json(
        '{"type": "sphere", "name": null, "radius": "NaN:0x7F800001"}'
    )
    world = wld.WLD()
    world.append(signalling)
    assert (
        signalling == copy.copy(signalling)
        and struct.pack("<I", 0x7F800001) in world.write()
    )


@pytest.mark.parametrize(
    ("field", "value", "path"),
    [
        ("scale", 70000, "scale"),
        ("scale", 10**30, "scale"),
        ("scale", 1.5, "scale"),
        ("scale", None, "scale"),
        ("radius", 1e39, "radius"),
        ("radius", "far", "radius"),
        ("name", "\u0100", "name"),
        ("name", "\ud800", "name"),
        ("center", [1, 2], "center"),
        ("center", 5, "center"),
        ("positions", np.full((2, 3), 40000), "positions[0][0]"),
        ("positions", np.zeros((2, 4), np.int16), "positions[0]"),
        ("positions", np.array(5), "positions"),
        ("positions", b"abcdef", "positions[0]"),
        ("triangles", [(0, [1, 2, -3])], "triangles[0].vertices[2]"),
        ("triangles", [wdl.Fade()], "triangles[0]"),
        ("bounding_box", wld.Sphere(), "bounding_box"),
        ("bounding_box", (3, None), "bounding_box.min"),
        ("palette", -1, "palette"),
        ("palette", wld.Marker("own_mesh"), "palette"),
    ],
)
def test_a_value_that_does_not_fit_is_an_error_with_its_path(field, value, path):
    world = wld.WLD()
    setattr(world.append(wld.Mesh()), field, value)
    with pytest.raises(Error) as failure:
        world.write()
    assert failure.value.path == f"fragments[0].{path}"


def test_a_constructor_makes_arrays_but_changes_no_number():
    mesh = wld.Mesh(positions=[[1, 2, 3]], triangles=[wld.Triangle(vertices=[0, 0, 0])])
    assert mesh.positions.dtype == np.int16 and mesh.triangles["vertices"].shape == (
        1,
        3,
    )
    for wrong in (
        {"positions": [[1.5, 2, 3]]},
        {"positions": [[70000, 2, 3]]},
        {"triangles": [(0, [0, 0, 0.5])]},
        {"positons": []},
    ):
        with pytest.raises(Error):
            wld.WLD().append(wld.Mesh(**wrong))


def test_the_json_of_another_type_is_refused():
    with pytest.raises(Error, match="not a Mesh"):
        wld.Mesh.from_json(wld.Sphere().to_json())


def test_an_error_is_pickled_with_its_place():
    with pytest.raises(Error) as failure:
        worldcodec.load(b"REVM\x04\0\0\0\x12")
    error = pickle.loads(pickle.dumps(failure.value))
    assert (str(error), vars(error)) == (str(failure.value), vars(failure.value))
    assert error.rule == "wdl.truncated"


@pytest.mark.parametrize(
    "work", [wdl.WDL.to_json, wdl.WDL.validate, wdl.WDL.write, worldcodec.render]
)
def test_other_threads_run_during_long_work(samples, work):
    map, go, ran = worldcodec.load("island.wdl"), threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    # No thread now gets a turn unless the running one lets go.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        has_run = any(work(map) is None or ran for _ in range(5000))
    finally:
        sys.setswitchinterval(interval)
        other.join()
    assert has_run


def test_a_negative_limit_is_one_of_our_errors(samples):
    for call in (worldcodec.load, worldcodec.check, worldcodec.Archive):
        with pytest.raises(Error, match="-1 is not a size"):
            call("valley.s3d", max_size=-1)


def test_a_path_is_drawn_as_its_file_is(samples):
    drawn = worldcodec.render(worldcodec.load("island.wdl"))
    assert worldcodec.render("island.wdl") == drawn
