import numpy as np
import pytest
import worldcodec
from worldcodec import Error, wld
from worldcodec.wld import WLD, ActorDef, Material, Mesh, MeshInstance, Sphere


@pytest.fixture
def tent(samples):
    return worldcodec.load("valley_obj.s3d/valley_obj.wld")


def reread(world):
    return WLD().read(world.write())


def test_a_mesh_is_arrays_whose_changes_reach_the_file(tent):
    (mesh,) = tent.all(Mesh)
    assert mesh.positions.shape == (5, 3) and mesh.triangles["vertices"].shape[1] == 3
    mesh.positions[0] = [16, 32, -48]
    mesh.triangles["vertices"][0] = [4, 3, 2]
    mesh.triangles = np.concatenate([mesh.triangles, mesh.triangles[:1]])
    (again,) = reread(tent).all(Mesh)
    assert again == mesh and again.triangles[-1]["vertices"].tolist() == [4, 3, 2]
    assert wld.geometry(again).positions[0].tolist() == [1, 2, -3]


def test_references_stay_right_as_fragments_come_and_go(tent):
    before, mesh = tent.write(), tent.find("TENT_DMSPRITEDEF")
    sphere = tent.insert(0, Sphere(radius=2.0))
    mesh.volume = sphere
    again = reread(tent)
    assert again.follow(again.all(Mesh)[0].volume).radius == 2.0
    assert again.follow(again.all(Mesh)[0].palette).name == "CANVAS_MP"
    with pytest.raises(Error) as failure:
        tent.remove(sphere)
    assert failure.value.kind == "refused"
    mesh.volume = None
    assert tent.remove(sphere) == [sphere] and sphere.id is None
    sphere.radius = 3.0
    assert tent.write() == before


def test_a_fragment_that_was_removed_or_is_anothers_is_refused(tent):
    other = reread(tent)
    with pytest.raises(Error, match="no such fragment"):
        tent.remove(other.fragments[-1])
    with pytest.raises(Error, match="copy_from"):
        tent.append(other.fragments[-1])
    tent.all(Mesh)[0].volume = Sphere()
    with pytest.raises(Error) as failure:
        tent.write()
    assert failure.value.path == "fragments[5].volume"


def test_a_model_is_removed_and_copied_with_its_parts(tent):
    (model,), target = tent.all(ActorDef), WLD()
    graph = tent.graph()
    assert [type(it) for it in graph.referrers(tent.all(Mesh)[0])] == [MeshInstance]
    assert len(graph.needs(model)) == 7 and model in graph.users(tent.all(Material)[0])
    assert len(target.copy_from(tent, [model])) == 8 and target == tent
    removed = tent.remove(model, with_parts=True)
    assert (len(removed), removed[-1] is model, len(tent.fragments)) == (8, True, 0)


def test_renaming_takes_along_the_references_by_name(tent):
    (mesh,), (instance,) = tent.all(Mesh), tent.all(MeshInstance)
    instance.definition = mesh.name
    tent.rename(mesh, "HUT")
    assert instance.definition == mesh.name == "HUT" and tent.follow("HUT") is mesh
    mesh.name = "SHED"
    assert tent.find("HUT") is None and tent.find("SHED") is mesh


def test_removing_while_iterating_skips_nothing():
    world = WLD()
    for radius in range(4):
        world.append(Sphere(radius=radius))
    for fragment in world.fragments:
        world.remove(fragment)
    assert len(world.fragments) == 0
    with pytest.raises(IndexError):
        world.fragments[0]


def test_a_reference_that_is_there_but_empty_differs_from_an_absent_one():
    sizes = []
    for sprite in (None, 0):
        world = WLD()
        world.append(wld.ParticleSpriteDef(render=wld.RenderInfo(sprite=sprite)))
        assert reread(world).fragments[0].render.sprite == sprite
        sizes.append(len(world.write()))
    assert sizes[1] == sizes[0] + 4


def test_real_files_come_back_by_way_of_python(corpus):
    paths = [
        it
        for it in sorted((corpus / "wld").glob("*.wld"))
        if it.stat().st_size < 200_000
    ]
    assert paths
    for path in paths:
        source, rebuilt = worldcodec.load(path), WLD()
        rebuilt.version = source.version
        for fragment in source.fragments:
            twin = type(fragment).from_json(fragment.to_json())
            twin.id = None
            rebuilt.append(twin)
        assert rebuilt == source and source.write() == path.read_bytes(), path
