"""An id means something only in its own file."""

import copy
import pickle

import pytest
import worldcodec
from worldcodec import Error, wld
from worldcodec.wld import WLD, Mesh, MeshInstance, Sphere


@pytest.fixture
def mine(samples):
    return worldcodec.load("valley.wld")


@pytest.fixture
def theirs(samples):
    return worldcodec.load("valley_obj.s3d/valley_obj.wld")


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("take", [lambda it: it, copy.copy, copy.deepcopy, pickled])
def test_another_files_fragment_is_refused_without_its_id_too(mine, theirs, take):
    before, mesh = mine.write(), take(theirs.all(Mesh)[0])
    mesh.id = None
    with pytest.raises(Error, match="another file; use copy_from") as failure:
        mine.append(mesh)
    assert (failure.value.path, mine.write()) == ("fragment.palette", before)


def test_a_borrowed_id_is_refused_wherever_it_is_put(mine, theirs):
    (borrowed,), mesh = theirs.all(Mesh), mine.all(Mesh)[0]
    for call in (mine.follow, mine.remove, mine.graph().needs):
        with pytest.raises(Error, match="another file"):
            call(borrowed.id)
    for made in (
        MeshInstance(definition=borrowed.id),
        wld.MaterialPalette(materials=theirs.follow(borrowed.palette).materials),
        wld.Skeleton(bones=[wld.Bone(sprite=borrowed.id)]),
    ):
        with pytest.raises(Error, match="another file"):
            mine.append(made)
    mesh.palette = borrowed.palette
    with pytest.raises(Error, match="another file") as failure:
        mine.write()
    assert failure.value.path.endswith("].palette")
    mesh.palette = int(borrowed.palette)
    assert WLD().read(mine.write()).all(Mesh)[0].palette == borrowed.palette


def test_a_copy_of_its_own_fragment_is_taken(theirs):
    (mesh,) = theirs.all(Mesh)
    twin = copy.copy(mesh)
    twin.id = None
    assert theirs.follow(theirs.append(twin).palette).name == "CANVAS_MP"


@pytest.mark.parametrize("duplicate", [copy.copy, pickled])
def test_a_copy_of_a_file_shares_only_the_ids_that_it_was_made_with(theirs, duplicate):
    (mesh,), early = theirs.all(Mesh), theirs.append(Sphere(radius=1.0))
    twin = duplicate(theirs)
    assert twin.follow(mesh.palette).name == "CANVAS_MP"
    assert twin.follow(early.id).radius == 1.0
    late, own = theirs.append(Sphere()), twin.append(Sphere())
    assert late.id == own.id
    for file, id in [(twin, late.id), (theirs, own.id)]:
        with pytest.raises(Error, match="another file"):
            file.follow(id)


def test_ids_from_before_a_read_are_refused(theirs):
    (mesh,) = theirs.all(Mesh)
    theirs.insert(0, Sphere())
    with pytest.raises(Error, match="another file"):
        theirs.read(theirs.write()).follow(mesh.id)


def test_a_fragment_without_references_goes_across_and_leaves_its_file_whole():
    source, target = WLD(), WLD()
    ball = source.append(Sphere(name="BALL"))
    before, ball.id = source.write(), None
    target.rename(target.append(ball), "GLOBE")
    assert (ball.name, source.write()) == ("GLOBE", before)


def test_another_files_opaque_fragment_is_refused():
    source = WLD()
    (opaque,) = source.remove(
        source.append(wld.Opaque(type_id=0x99, data=[1, 0, 0, 0]))
    )
    with pytest.raises(Error, match="may hide references"):
        WLD().append(opaque)
    assert source.append(opaque).id == 2
