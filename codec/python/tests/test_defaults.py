"""What a constructor puts into the fields that are not given."""

import worldcodec
from worldcodec import scn, wdl, wld


def written(fragment):
    world = wld.WLD()
    world.append(fragment)
    return wld.WLD().read(world.write()).fragments[0]


def test_a_scenes_models_have_a_direction_a_size_and_a_colour():
    for model in (scn.Model(id=1, model="well"), scn.FoModel(id=1, model="fern")):
        assert (model.direction, model.factors) == ([0, 0, 1], [1, 1, 1])
        assert (model.color, model.wiggle) == ([255] * 4, -1)
        model.color[0] = 0
    assert (model.fade_min, model.fade_max) == (8, 12)


def test_the_fields_that_are_given_choose_the_kind():
    point = [1.0, 2.0, 3.0]
    triggers = [
        scn.Trigger(id=1),
        scn.Trigger(id=2, radius=1),
        scn.Trigger(id=3, box_end=point),
    ]
    lights = [
        scn.Light(id=1, position=point, radius=1),
        scn.Light(id=2, position=point, direction=point),
        scn.Light(id=3, position=point, radius=1, look_at=point),
    ]
    assert [it.shape.name for it in triggers] == ["POINT", "SPHERE", "BOX"]
    assert [it.kind.name for it in lights] == ["POINT", "DIRECTIONAL", "SPOT"]
    scene = scn.SCN()
    scene.get(scn.Triggers).records, scene.get(scn.Lights).records = triggers, lights
    assert worldcodec.load(scene.write()) == scene


def test_a_placement_has_a_location_and_its_scale_for_a_radius():
    actor = written(wld.Actor(definition="HUT_ACTORDEF"))
    assert (actor.flags, actor.radius, actor.scale) == (0x2E, 1, 1)
    assert actor.location == wld.Location()
    assert written(wld.Actor(scale=2.0)).radius == 2
    assert written(wld.Actor(colors="HUT_DMT")).flags == 0x32E
    bare = written(wld.Actor(location=None, scale=None))
    assert (bare.flags, bare.radius) == (0x20, None)


def test_a_model_has_one_level_of_detail():
    model = written(wld.ActorDef(name="HUT_ACTORDEF"))
    assert model.callback == "SPRITECALLBACK"
    assert model.actions == [wld.Action(levels=[wld.LevelOfDetail(max_distance=1e30)])]


def test_a_mesh_has_a_valid_centre_and_radius():
    mesh = written(
        wld.Mesh(positions=[[0, 6, 8], [2, 0, 0]], scale=1, center=[9, 9, 9])
    )
    assert (mesh.flags, mesh.radius) == (0x3, 5)


def test_a_material_is_drawn():
    material = written(wld.Material())
    assert (material.flags, material.render_method) == (0x2, 0x8000_0001)
    assert (material.pen_color, material.scaled_ambient) == (0xB2B2B2, 0.75)
    sleeps = [written(wld.SimpleSpriteDef(frames=["A"] * it)).sleep_ms for it in (1, 2)]
    assert sleeps == [None, 100]


def test_a_light_has_a_level_for_each_colour():
    light = written(wld.LightDef(colors=[[1, 0, 0], [0, 1, 0]]))
    assert (light.flags, light.sleep_ms, light.levels.tolist()) == (0x1E, 200, [1, 1])
    assert written(wld.LightDef()).levels.tolist() == [1]
    assert written(wld.PointLight()).flags == 0x100


def test_a_maps_objects_are_of_full_size_and_flag_what_they_have():
    made = [
        wdl.WmoPlacement(),
        wdl.LodWmo(),
        wdl.LodWmo(scale=2048),
        wdl.Doodad(),
    ]
    pairs = [(1024, 0), (1024, 0x8), (2048, 0xC), (1024, 0x40)]
    assert [(it.scale, it.flags) for it in made] == pairs
