import copy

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


def test_a_name_that_would_capture_references_is_refused():
    world = WLD()
    hut, well = (world.append(ActorDef(name=it)) for it in ("HUT", "WELL"))
    placed = [world.append(wld.Actor(definition=it.name)) for it in (hut, well)]
    before = world.write()
    with pytest.raises(Error, match="has that name") as failure:
        world.rename(hut, "WELL")
    assert (failure.value.kind, world.write()) == ("refused", before)
    for model, name in [(hut, "SPARE"), (well, "HUT"), (hut, "WELL")]:
        world.rename(model, name)
    assert [it.definition for it in placed] == ["WELL", "HUT"]


def test_a_class_narrows_what_is_found(tent):
    (mesh,) = tent.all(Mesh)
    tent.insert(0, Sphere(name=mesh.name))
    assert tent.find(mesh.name, Mesh) is tent.follow(mesh.name, Mesh) is mesh
    with pytest.raises(KeyError, match="no Mesh named 'HUT'"):
        tent.find("HUT", Mesh)
    with pytest.raises(KeyError, match="no Sphere"):
        tent.follow(mesh.palette, Sphere)


def test_a_model_is_found_by_its_short_name_unless_another_has_exactly_that(tent):
    model = tent.find("tent")
    assert model.name == "TENT_ACTORDEF"
    assert tent.find("TENT") is tent.find("Tent_ActorDef", ActorDef) is model
    assert tent.find("tent_dmspritedef") is tent.follow("TENT") is None
    sphere = tent.append(Sphere(name="TENT"))
    assert tent.find("TENT") is sphere
    assert tent.find("tent") is tent.find("TENT", ActorDef) is model
    exact = tent.append(ActorDef(name="tent"))
    assert tent.find("tent") is exact
    with pytest.raises(KeyError, match="no Mesh named 'tent'"):
        tent.find("tent", Mesh)


def test_a_model_is_found_by_the_name_that_it_has_now(tent):
    model = tent.find("tent")
    model.name, model.flags = "HUT_ACTORDEF", "does not fit"
    assert tent.find("tent") is None and tent.find("hut") is model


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


def test_a_fragment_of_another_file_does_not_stand_for_its_id(tent):
    other, (mesh,) = reread(tent), tent.all(Mesh)
    foreign = other.follow(np.int64(mesh.palette))
    assert foreign.name == "CANVAS_MP" and tent.follow(foreign) is None
    mesh.palette = foreign
    with pytest.raises(Error) as failure:
        tent.write()
    assert failure.value.path == "fragments[5].palette"
    with pytest.raises(Error, match="in the file"):
        tent.append(MeshInstance(definition=other.all(Mesh)[0]))


def test_what_was_removed_goes_back_only_into_its_own_file(tent):
    before, other = tent.write(), reread(tent)
    (model,) = tent.remove(tent.all(ActorDef)[0])
    for given in (model, copy.copy(model)):
        with pytest.raises(Error, match="another file"):
            other.append(given)
    tent.append(model)
    assert tent.write() == before


def test_a_copy_of_a_fragment_shares_only_what_it_refers_to(tent):
    (mesh,) = tent.all(Mesh)
    mesh.palette = tent.follow(mesh.palette)
    for twin in (copy.copy(mesh), copy.deepcopy(mesh)):
        assert twin == mesh and twin.palette is mesh.palette
        twin.positions[0, 0] += 1
        assert twin != mesh


def test_the_columns_of_an_array_count_by_their_names(tent):
    before, (mesh,) = tent.write(), tent.all(Mesh)
    names = list(mesh.triangles.dtype.names)
    turned = mesh.triangles[names[::-1]]
    assert Mesh(triangles=list(turned)) == Mesh(triangles=mesh.triangles)
    mesh.triangles = turned
    assert tent.write() == before
    mesh.triangles = np.zeros(1, [("a", "<u2"), ("b", "<u2", 3)])
    with pytest.raises(Error, match="triangles"):
        tent.write()


def test_geometry_refuses_a_change_that_would_be_lost(tent):
    with pytest.raises(ValueError, match="read-only"):
        wld.geometry(tent.all(Mesh)[0]).positions[0] = 0


def test_an_open_archive_shows_what_was_saved_into_it(tent):
    archive = worldcodec.Archive("valley_obj.s3d")
    tent.append(Sphere())
    tent.save("valley_obj.s3d/valley_obj.wld")
    assert archive.read("valley_obj.wld") == tent.write()
    archive.update(remove="canvas.bmp")
    assert "canvas.bmp" not in archive
