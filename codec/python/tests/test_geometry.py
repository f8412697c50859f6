"""A mesh's positions as floats."""

import copy

import numpy as np
import pytest
import worldcodec
from worldcodec import Error, wld


@pytest.fixture
def mesh():
    return wld.Mesh(
        flags=0x4003, scale=12, positions=[[0, -24576, 0], [0, 24576, 16384]]
    )


def test_a_mesh_that_outgrows_its_scale_gets_another_with_its_bounds(mesh):
    wld.set_positions(mesh, wld.geometry(mesh).positions * [1, 1, 2])
    assert wld.geometry(mesh).positions.tolist() == [[0, -6, 0], [0, 6, 8]]
    assert (mesh.scale, mesh.radius) == (11, 10.0)
    assert mesh.bounding_box == wld.Bounds(min=[0, -6, 0], max=[0, 6, 8])


@pytest.mark.parametrize(
    "wrong",
    [
        [[0, 0, 40000]],
        [[0, 0, 1e300]],
        [[0, 0, np.nan]],
        [[0, 0]],
        [[0, 0, 0], [0]],
        [0, 0, 0],
        [["a", "b", "c"]],
        np.ma.masked_all((1, 3)),
        None,
    ],
)
def test_what_a_mesh_cannot_hold_is_refused(mesh, wrong):
    before = copy.copy(mesh)
    with pytest.raises(Error):
        wld.set_positions(mesh, wrong)
    assert mesh == before


def test_real_meshes_keep_their_positions_and_never_wrap(corpus):
    paths = sorted(corpus.glob("wld/*.wld"))
    meshes = [it for path in paths for it in worldcodec.load(path).all(wld.Mesh)]
    assert meshes
    for mesh in meshes:
        scale, packed, floats = mesh.scale, mesh.positions, wld.geometry(mesh).positions
        wld.set_positions(mesh, floats)
        assert mesh.scale == scale and np.array_equal(mesh.positions, packed)
        if mesh.animation is None:
            wld.set_positions(mesh, wanted := floats * np.float32([1, 1, 5]))
            error = abs(wld.geometry(mesh).positions - wanted)
            assert (error <= 0.5 ** (mesh.scale + 1) + np.spacing(abs(wanted))).all()
