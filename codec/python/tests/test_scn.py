import pytest
import worldcodec
from worldcodec import Error
from worldcodec.scn import (
    SCN,
    LabelKind,
    Labels,
    Model,
    Models,
    Trigger,
    TriggerKind,
    Triggers,
    TriggerShape,
)


@pytest.fixture
def scene(samples):
    return worldcodec.load("sc_0001.scn")


def test_an_enumeration_takes_any_number(scene):
    trigger = scene.get(Triggers).records[0]
    assert trigger.kind is TriggerKind.SINGLEPLAYER_STARTPOINT
    trigger.kind = 9999
    assert SCN().read(scene.write()).get(Triggers).records[0].kind == 9999


def test_what_is_held_follows_objects_that_come_and_go(scene):
    models, labels = scene.get(Models).records, scene.get(Labels).records
    first, second, counts = models[0], models[1], (len(models), len(labels))
    scene.add_model(Model(id=scene.next_id(LabelKind.MODEL), model="well"), "a well")
    assert (len(models) - 1, len(labels) - 1) == counts and models[-1].model == "well"
    scene.remove_model(first.id)
    assert models[0] is second and (len(models), len(labels)) == counts
    first.model, second.model = "gone", "kept"
    data = scene.write()
    assert b"kept" in data and b"gone" not in data
    with pytest.raises(KeyError, match="no model"):
        scene.remove_model(first.id)


def test_a_field_that_the_type_needs_is_named_when_it_is_missing():
    scene = SCN()
    scene.add_trigger(Trigger(id=1, shape=TriggerShape.SPHERE))
    with pytest.raises(Error) as failure:
        scene.write()
    assert failure.value.path.endswith("records[0].radius")
    scene.get(Triggers).records[0].radius = 2.5
    assert SCN().read(scene.write()) == scene


def test_a_record_keeps_its_spelling_when_another_changes(scene):
    trigger = scene.get(Triggers).records[0]
    trigger.flag = True
    plain = scene.write()
    trigger.flag = False
    (at,) = (at for at, (a, b) in enumerate(zip(plain, scene.write())) if a != b)
    scene.read(plain[:at] + b"\xff" + plain[at + 1 :])
    scene.get(Triggers).records[1].position[0] += 1
    assert scene.write()[at] == 0xFF
    scene.reset_layout()
    assert scene.write()[at] == 1


def test_what_was_added_goes_on_counting(scene):
    well = Model(id=scene.next_id(LabelKind.MODEL), model="well")
    scene.add_model(well)
    scene.add_trigger(Trigger(id=999, shape=TriggerShape.SPHERE, radius=1.0))
    well.position[0] = 5.0
    assert SCN().read(scene.write()).get(Models).records[-1].position[0] == 5.0


def test_an_id_that_was_changed_by_hand_counts(scene):
    scene.get(Models).records[0].id = 700
    assert scene.next_id(LabelKind.MODEL) == 701
    with pytest.raises(Error, match="already a model with id 700"):
        scene.add_model(Model(id=700))
    scene.get(Labels).records.append(("", 0xFFFF_FFFF, LabelKind.MODEL))
    with pytest.raises(KeyError, match="no id left"):
        scene.next_id(LabelKind.MODEL)
    scene.get(Labels).records[-1].id = "last"
    with pytest.raises(Error, match="whole number"):
        scene.next_id(LabelKind.MODEL)


def test_an_addition_that_is_refused_changes_nothing(scene):
    before = scene.write()
    for wrong in [
        (Trigger(id=700),),
        (Model(id=-1),),
        (Model(id=700, position=[1]),),
        (Model(id=700), "\u0100"),
        (Model(id=700), "", -1),
    ]:
        with pytest.raises(Error):
            scene.add_model(*wrong)
    assert scene.write() == before


def test_missing_sections_are_added_in_the_editors_order():
    scene = SCN()
    scene.sections = [it for it in scene.sections if it.type in ("misc", "music")]
    scene.add_model(Model(id=1), "a door", 900)
    assert repr(scene) == "<SCN misc models music scene behaviours>"
