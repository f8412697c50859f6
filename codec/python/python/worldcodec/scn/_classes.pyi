# Written by generate_stubs.py from the codec's typed tree.

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._record import Record
from ._scene import Section

__all__ = [
    "AmbientSound",
    "Backdrop",
    "Behaviour",
    "BehaviourKind",
    "Behaviours",
    "BuildType",
    "Country",
    "Dataset",
    "DynamicModel",
    "DynamicModels",
    "DynamicPart",
    "Effect",
    "EffectKind",
    "Effects",
    "EffectsV2",
    "FoModel",
    "FoModels",
    "FogType",
    "Footstep",
    "Label",
    "LabelKind",
    "Labels",
    "Light",
    "LightKind",
    "Lights",
    "Misc",
    "Model",
    "Models",
    "Music",
    "MusicTrack",
    "RenderOrder",
    "RenderType",
    "Sample2d",
    "Sample3d",
    "Samples2d",
    "Samples3d",
    "SceneOrigin",
    "SceneType",
    "SoundProvider",
    "TextureProperties",
    "TextureProperty",
    "Trigger",
    "TriggerKind",
    "TriggerShape",
    "Triggers",
    "Version",
    "VertexModifier",
    "VertexModifiers",
    "Waypoint",
    "WaypointGroup",
    "WaypointSystem",
]

class Country(IntEnum):
    """The language of a build."""

    GERMANY = 0
    ENGLISH = 1
    FRANCE = 2
    SPAIN = 3
    ITALY = 4
    JAPAN = 5
    SECOND_ENGLISH = 6
    RUSSIA = 8

class BuildType(IntEnum):
    """The kind of a build."""

    DEBUG = 0
    RELEASE = 1
    WEB_DEMO = 2
    CD_DEMO = 3

class FogType(IntEnum):
    """How fog thickens with distance."""

    NONE = 0
    LINEAR = 1
    EXPONENTIAL = 2
    SQUARED_EXPONENTIAL = 3

class LightKind(IntEnum):
    """The kind of a light."""

    DIRECTIONAL = 1
    AMBIENT = 2
    POINT = 128
    SPOT = 129

class RenderType(IntEnum):
    """When and how a decoration is drawn."""

    EARLY_SOLID = 0
    LATE_ADDITIVE = 1
    ENV_MAP_32 = 2
    ENV_MAP_64 = 3
    ENV_MAP_96 = 4
    ENV_MAP_128 = 5
    ENV_MAP_196 = 6
    ENV_MAP_255 = 7
    SOLID = 8
    LATE_SOLID = 9
    ADDITIVE = 10
    EARLY_ADDITIVE = 11

class TriggerShape(IntEnum):
    """The extent of a trigger."""

    BOX = 0
    SPHERE = 1
    POINT = 2

class TriggerKind(IntEnum):
    """What a trigger does, in zzio's numbering."""

    DOORWAY = 0
    SINGLEPLAYER_STARTPOINT = 1
    MULTIPLAYER_STARTPOINT = 2
    NPC_STARTPOINT = 3
    CAMERA_POSITION = 4
    WAYPOINT = 5
    START_DUEL = 6
    LEAVE_DUEL = 7
    NPC_ATTACK_POSITION = 8
    FLY_AREA = 9
    KILL_PLAYER = 10
    SET_CAMERA_VIEW = 11
    SAVE_POINT = 12
    SWAMP_MARKER = 13
    RIVER_MARKER = 14
    PLAY_VIDEO = 15
    ELEVATOR = 16
    GETTING_A_CARD = 17
    SIGN = 18
    GETTING_PIXIE = 19
    USING_PIPE = 20
    DANCE_PLATFORM = 21
    LEAVE_DANCE_PLATFORM = 22
    REMOVE_STONE_BLOCKER = 23
    REMOVE_PLANT_BLOCKER = 24
    EVENT_CAMERA = 25
    PLATFORM = 26
    CREATE_PLATFORMS = 27
    SHADOW_LIGHT = 28
    CREATE_ITEMS = 29
    ITEM = 30
    SHRINK = 31
    WIZFORM_MARKER = 32
    INDOOR_CAMERA = 33
    UNUSED_CAMERA_TRIGGER = 34
    LENS_FLARE = 35
    FOG_MODIFIER = 36
    RUNE_TARGET = 37
    UNNAMED_38 = 38
    ANIMAL = 39
    ANIMAL_WAYPOINT = 40
    SCENE_OPENING = 41
    COLLECTION_WIZFORM = 42
    ELEMENTAL_LOCK = 43
    ITEM_GENERATOR = 44
    ESCAPE = 45
    JUMPER = 46
    REFRESH_MANA = 47
    START_SUBGAME = 48
    TEMPORARY_NPC = 49
    EFFECT_BEAM = 50
    MULTIPLAYER_OBSERVER_POSITION = 51
    MULTIPLAYER_HEALING_POOL = 52
    MULTIPLAYER_MANA_POOL = 53
    CEILING = 54
    HEAL_ALL_WIZFORMS = 55

class MusicTrack(IntEnum):
    """A piece of music, by zzdocs."""

    MAIN_MENU = 0
    ENDEVA = 1
    TIRALIN = 2
    DUNMORE = 3
    MONAGHAM = 4
    BATTLE = 5
    VICTORY = 6
    DEATH = 7

class EffectKind(IntEnum):
    """The kind of an effect. 4, 5, 6, 7 and 10 have a layout but no name."""

    LEAVES = 1
    SNOWFLAKES = 11
    EFFECT_FILE = 13

class RenderOrder(IntEnum):
    """When an effect is drawn."""

    EARLY = 0
    WITH_SOLIDS = 1
    LATE = 2

class LabelKind(IntEnum):
    """What a label names. The game's scenes also have 0, 5, 6, 8 and 10, which no
    source explains."""

    FO_MODEL = 2
    MODEL = 3
    TRIGGER = 4

class BehaviourKind(IntEnum):
    """What a model does."""

    CLOUD = 800
    SIMPLE_DOOR_LEFT = 900
    SIMPLE_DOOR_RIGHT = 901
    METAL_DOOR_LEFT = 902
    CITY_DOOR_DOWN = 903
    CITY_DOOR_UP = 904
    DOOR_GOLD = 910
    DOOR_SILVER = 911
    DOOR_COPPER = 912
    DOOR_BRONZE = 913
    DOOR_IRON = 914
    DOOR_PLATING = 915
    DOOR_GLASS = 916
    DOOR_WITH_LOCK = 917
    CITY_DOOR_LOCK = 918
    LOCKED_METAL_DOOR = 919
    LOCKED_WOODEN_DOOR = 920
    DOOR_RED = 921
    DOOR_YELLOW = 922
    DOOR_BLUE = 923
    COLLECTABLE = 1000
    COLLECTABLE_EFFECT_0 = 1001
    COLLECTABLE_EFFECT_1 = 1002
    RUN_TIME_COLLECTABLE_0 = 1010
    RUN_TIME_COLLECTABLE_1 = 1011
    RUN_TIME_COLLECTABLE_2 = 1012
    LOCK = 1100
    BLOCKER_STONE = 1500
    BLOCKER_PLANT = 1501
    MAGIC_BRIDGE_STATIC = 1502
    IRON_GATE = 1503
    MAGIC_BRIDGE_0 = 1504
    MAGIC_BRIDGE_1 = 1505
    MAGIC_BRIDGE_2 = 1506
    LOOK_AT_PLAYER = 2000
    SWING = 2001
    FLAME_ANIMATION = 2002
    SKY_MOVEMENT = 2003
    RIVER_2 = 2004
    RIVER_3 = 2005
    RIVER_4 = 2006
    WATER_ANIMATION = 2007
    Y_ROTATE_1 = 2008
    Y_ROTATE_2 = 2009
    BIRD = 2010
    TEXTURE_WOBBLE = 2011
    SIMPLE_CORONA = 2012
    BIRD_CIRCLE = 2013
    Z_ROTATE_1 = 2014
    Z_ROTATE_2 = 2015
    X_ROTATE_1 = 2016
    X_ROTATE_2 = 2017
    RIVER_5 = 2018
    RIVER_6 = 2019
    RIVER_7 = 2020
    RIVER_8 = 2021
    FLY_AWAY_VISIBLE = 2100
    FLY_AWAY_INVISIBLE = 2101
    FLY_AWAY_STRAIGHT = 2102

class SceneType(IntEnum):
    """What a scene is for."""

    OVERWORLD = 0
    ARENA = 1
    MULTIPLAYER = 2

class Footstep(IntEnum):
    """What walking on a texture sounds like, by zzdocs."""

    WOOD_OR_STONE = 0
    SNOW = 1
    METAL = 2
    WOOD = 3
    GRASS = 4
    MUD = 5
    MARBLE = 6
    ROAD = 7
    MOUNTAIN_ROCK = 8
    SNOW_ON_ROCK = 9
    MUFFLED_METAL = 10
    FOOTBRIDGE = 11
    UNUSED_GRASS = 12
    UNUSED_MUD = 13
    MUFFLED_WOOD = 14
    SWAMP = 15
    CREAKING_WOOD = 16
    CARPET = 17
    HARD_SOIL = 18
    UNUSED_WOOD = 19

class Version(Section):
    """`[Version]`: who saved the scene, and when. In the real scene."""

    author: str
    """A user name."""
    country: Country | int
    """Of the build."""
    build_type: BuildType | int
    """Of the build."""
    unknown1: int
    """Unknown."""
    build_version: int
    """Of the build."""
    date: str
    """Day.month.year."""
    time: str
    """Hour:minute."""
    year: int
    """The year again."""
    unknown2: int
    """Unknown."""
    def __init__(
        self,
        *,
        author: str = ...,
        country: Country | int = ...,
        build_type: BuildType | int = ...,
        unknown1: int = ...,
        build_version: int = ...,
        date: str = ...,
        time: str = ...,
        year: int = ...,
        unknown2: int = ...,
    ) -> None: ...

class Misc(Section):
    """`[Misc]`: the world's files, light and fog. In the real scene, with fog; the form
    without rests on zzdocs, zzio and zanzarah-tools."""

    world_name: str
    """The BSP's name without its extension. It need not match the scene's file name."""
    world_dir: str
    """Where the BSP is."""
    texture_dir: str
    """Where its textures are."""
    ambient_light: list[float]
    """Red, green, blue, alpha."""
    unknown1: list[float]
    """No source names it; in the real scene it looks like the editor camera's
    position."""
    unknown2: list[float]
    """No source names it; in the real scene it looks like the editor camera's
    direction."""
    clear_color: list[int]
    """Red, green, blue, alpha."""
    fog_type: FogType | int
    """Selects the next two fields."""
    fog_color: list[int] | None
    """Red, green, blue, alpha."""
    fog_distance: float | None
    """Where the fog starts."""
    fog_density: float
    """There even without fog."""
    far_clip: float
    """How far the camera sees."""
    def __init__(
        self,
        *,
        world_name: str = ...,
        world_dir: str = ...,
        texture_dir: str = ...,
        ambient_light: list[float] = ...,
        unknown1: list[float] = ...,
        unknown2: list[float] = ...,
        clear_color: list[int] = ...,
        fog_type: FogType | int = ...,
        fog_color: list[int] | None = ...,
        fog_distance: float | None = ...,
        fog_density: float = ...,
        far_clip: float = ...,
    ) -> None: ...

class Backdrop(Section):
    """`[Backdrop]`. In the real scene."""

    name: str
    """A model's name, or `<number>_<label>` for one that is built in."""
    def __init__(self, *, name: str = ...) -> None: ...

class Light(Record):
    """A light. From zzdocs, zzio and zanzarah-tools; the real scene has none."""

    id: int
    """A key, not a position."""
    kind: LightKind | int
    """Selects the tail. Any but directional, point and spot has none, which is
    unverified."""
    color: list[float]
    """Red, green, blue, alpha."""
    flags: int
    """0x1 lights models; 0x2 lights the world."""
    radius: float | None
    """For a spot, zzio and zanzarah-tools read these bytes as an integer."""
    position: list[float] | None
    """Y is up."""
    direction: list[float] | None
    """The way it shines."""
    look_at: list[float] | None
    """The point that it shines at."""
    def __init__(
        self,
        *,
        id: int = ...,
        kind: LightKind | int = ...,
        color: list[float] = ...,
        flags: int = ...,
        radius: float | None = ...,
        position: list[float] | None = ...,
        direction: list[float] | None = ...,
        look_at: list[float] | None = ...,
    ) -> None: ...

class Lights(Section):
    """`[Lights]`."""

    records: list[Light]
    """In file order."""
    def __init__(self, *, records: list[Light] = ...) -> None: ...

class FoModel(Record):
    """A decoration. The real scene has one."""

    id: int
    """A key, not a position."""
    model: str
    """`Resources/Models/Models/<model>.dff`."""
    position: list[float]
    """Y is up."""
    direction: list[float]
    """The way it faces."""
    fade_min: float
    """The distance at which fading starts."""
    fade_max: float
    """The distance at which it ends."""
    factors: list[float]
    """Ambient, specular and diffuse by zzio; a scale by zanzarah-tools."""
    color: list[int]
    """Red, green, blue, alpha."""
    detail_level: int
    """Hidden when above the player's quality setting."""
    unknown: int
    """Unknown."""
    render_type: RenderType | int
    """When and how it is drawn."""
    use_cached_models: bool
    """In zzio only the last record's counts."""
    wiggle: int
    """How much a plant sways, 1 to 4. None if 0 or less."""
    def __init__(
        self,
        *,
        id: int = ...,
        model: str = ...,
        position: list[float] = ...,
        direction: list[float] = ...,
        fade_min: float = ...,
        fade_max: float = ...,
        factors: list[float] = ...,
        color: list[int] = ...,
        detail_level: int = ...,
        unknown: int = ...,
        render_type: RenderType | int = ...,
        use_cached_models: bool = ...,
        wiggle: int = ...,
    ) -> None: ...

class FoModels(Section):
    """`[FOModels_v4]`."""

    records: list[FoModel]
    """In file order."""
    def __init__(self, *, records: list[FoModel] = ...) -> None: ...

class Model(Record):
    """A model that takes part in the game. The real scene has two."""

    id: int
    """Behaviours and save games refer to it."""
    model: str
    """`Resources/Models/Models/<model>.dff`."""
    position: list[float]
    """Y is up."""
    direction: list[float]
    """The way it faces."""
    factors: list[float]
    """Ambient, specular and diffuse by zzio; a scale by the other sources."""
    color: list[int]
    """Red, green, blue, alpha."""
    use_cached_models: bool
    """False in the game's scenes."""
    wiggle: int
    """How much a plant sways, 1 to 4. None if 0 or less."""
    visual_only: bool
    """If false, it has collision."""
    def __init__(
        self,
        *,
        id: int = ...,
        model: str = ...,
        position: list[float] = ...,
        direction: list[float] = ...,
        factors: list[float] = ...,
        color: list[int] = ...,
        use_cached_models: bool = ...,
        wiggle: int = ...,
        visual_only: bool = ...,
    ) -> None: ...

class Models(Section):
    """`[Models_v3]`."""

    records: list[Model]
    """In file order."""
    def __init__(self, *, records: list[Model] = ...) -> None: ...

class DynamicPart(Record):
    """A part of a dynamic model."""

    parameters: NDArray[np.float32]
    """Unknown."""
    flag: int
    """Unknown."""
    color: list[int]
    """Red, green, blue, alpha."""
    unknown: int
    """Unknown."""
    model: str
    """A model's name."""
    texture: str
    """A texture's name."""
    def __init__(
        self,
        *,
        parameters: NDArray[np.float32] | Sequence[Any] = ...,
        flag: int = ...,
        color: list[int] = ...,
        unknown: int = ...,
        model: str = ...,
        texture: str = ...,
    ) -> None: ...

class DynamicModel(Record):
    """A model of mostly unknown meaning. From zzdocs, zzio and zanzarah-tools; the real
    scene has none."""

    id: int
    """A key, not a position."""
    unknown1: int
    """Unknown."""
    unknown2: int
    """Unknown."""
    position: list[float]
    """Y is up."""
    direction: list[float]
    """The way it faces."""
    unknown3: float
    """Unknown."""
    unknown4: float
    """Unknown."""
    unknown5: list[float]
    """Unknown."""
    unknown6: int
    """Unknown."""
    unknown7: int
    """Unknown."""
    part1: DynamicPart
    """The first of exactly three."""
    part2: DynamicPart
    """The second."""
    part3: DynamicPart
    """The third."""
    def __init__(
        self,
        *,
        id: int = ...,
        unknown1: int = ...,
        unknown2: int = ...,
        position: list[float] = ...,
        direction: list[float] = ...,
        unknown3: float = ...,
        unknown4: float = ...,
        unknown5: list[float] = ...,
        unknown6: int = ...,
        unknown7: int = ...,
        part1: DynamicPart = ...,
        part2: DynamicPart = ...,
        part3: DynamicPart = ...,
    ) -> None: ...

class DynamicModels(Section):
    """`[DynamicModels]`."""

    records: list[DynamicModel]
    """In file order."""
    def __init__(self, *, records: list[DynamicModel] = ...) -> None: ...

class Trigger(Record):
    """A place where something happens. The real scene has a sphere and seven points;
    the box rests on zzdocs, zzio, zanzarah-tools and the Zanzarah Modding Suite."""

    id: int
    """Scripts and save games refer to it."""
    shape: TriggerShape | int
    """Selects the last field."""
    flag: bool
    """By zzio, the player must face along `direction`; by zzdocs, the direction is
    normalised."""
    direction: list[float]
    """The way it faces."""
    kind: TriggerKind | int
    """What it does."""
    params: list[int]
    """The meaning depends on the kind, and some are signed: -1 is written 4294967295. A
    doorway has its own entry id, the entry id at the target, and the target scene's
    id."""
    text: str
    """Empty or `*` in the game's scenes."""
    position: list[float]
    """For a box, one corner."""
    box_end: list[float] | None
    """The opposite corner, not a size."""
    radius: float | None
    """Of the sphere."""
    def __init__(
        self,
        *,
        id: int = ...,
        shape: TriggerShape | int = ...,
        flag: bool = ...,
        direction: list[float] = ...,
        kind: TriggerKind | int = ...,
        params: list[int] = ...,
        text: str = ...,
        position: list[float] = ...,
        box_end: list[float] | None = ...,
        radius: float | None = ...,
    ) -> None: ...

class Triggers(Section):
    """`[Triggers]`."""

    records: list[Trigger]
    """In file order."""
    def __init__(self, *, records: list[Trigger] = ...) -> None: ...

class Sample3d(Record):
    """A sound with a place. From zzdocs, zzio and zanzarah-tools; the real scene has
    none."""

    id: int
    """A key, not a position."""
    sound: str
    """`Resources/Audio/SFX/Landscapes/<sound>.wav`."""
    position: list[float]
    """Y is up."""
    forward: list[float]
    """The way it faces."""
    up: list[float]
    """Its up direction."""
    min_distance: float
    """zanzarah-tools reads it as an integer."""
    max_distance: float
    """zanzarah-tools reads it as an integer."""
    volume: int
    """0 to 100."""
    loop_count: int
    """0 is endless."""
    falloff: int
    """How it fades with distance."""
    def __init__(
        self,
        *,
        id: int = ...,
        sound: str = ...,
        position: list[float] = ...,
        forward: list[float] = ...,
        up: list[float] = ...,
        min_distance: float = ...,
        max_distance: float = ...,
        volume: int = ...,
        loop_count: int = ...,
        falloff: int = ...,
    ) -> None: ...

class Samples3d(Section):
    """`[3DSamples_v2]`."""

    records: list[Sample3d]
    """In file order."""
    def __init__(self, *, records: list[Sample3d] = ...) -> None: ...

class Sample2d(Record):
    """A sound heard everywhere. From zzdocs, zzio and zanzarah-tools; the game's scenes
    have none."""

    id: int
    """A key, not a position."""
    sound: str
    """The sound's name."""
    volume: int
    """0 to 100."""
    loop_count: int
    """0 is endless."""
    unknown: int
    """Unknown."""
    def __init__(
        self,
        *,
        id: int = ...,
        sound: str = ...,
        volume: int = ...,
        loop_count: int = ...,
        unknown: int = ...,
    ) -> None: ...

class Samples2d(Section):
    """`[2DSamples_v2]`."""

    records: list[Sample2d]
    """In file order."""
    def __init__(self, *, records: list[Sample2d] = ...) -> None: ...

class SoundProvider(Section):
    """`[SoundProvider]`, which is unused. From zzdocs alone."""

    provider: int
    """Unknown."""
    def __init__(self, *, provider: int = ...) -> None: ...

class AmbientSound(Section):
    """`[AmbientSound]`. In the real scene."""

    sound: int
    """0 to 17. In zzio, 0 is silence."""
    def __init__(self, *, sound: int = ...) -> None: ...

class Music(Section):
    """`[Music]`. In the real scene."""

    track: MusicTrack | int
    """The real scene has 0xCDCDCDCD, which is uninitialised memory."""
    def __init__(self, *, track: MusicTrack | int = ...) -> None: ...

class Effect(Record):
    """An effect, in either version of the section. From zzdocs, zzio and zanzarah-
    tools; the real scene has none."""

    id: int
    """A key, not a position."""
    kind: EffectKind | int
    """Selects the tail."""
    render_order: RenderOrder | int | None
    """When it is drawn."""
    unknown: list[int] | None
    """Unknown."""
    param: int | None
    """For leaves, the number of particles."""
    box_start: list[float] | None
    """One corner of the space that it fills."""
    box_end: list[float] | None
    """The opposite corner."""
    effect: str | None
    """`Resources/Effects/<effect>.ed`."""
    up: list[float] | None
    """Its up direction."""
    direction: list[float] | None
    """The way it faces."""
    position: list[float] | None
    """Y is up."""
    min_quality: int | None
    """The least quality setting at which it is shown."""
    def __init__(
        self,
        *,
        id: int = ...,
        kind: EffectKind | int = ...,
        render_order: RenderOrder | int | None = ...,
        unknown: list[int] | None = ...,
        param: int | None = ...,
        box_start: list[float] | None = ...,
        box_end: list[float] | None = ...,
        effect: str | None = ...,
        up: list[float] | None = ...,
        direction: list[float] | None = ...,
        position: list[float] | None = ...,
        min_quality: int | None = ...,
    ) -> None: ...

class Effects(Section):
    """`[Effects]`, which the real scene lacks."""

    records: list[Effect]
    """In file order."""
    def __init__(self, *, records: list[Effect] = ...) -> None: ...

class EffectsV2(Section):
    """`[Effects_v2]`."""

    records: list[Effect]
    """In file order."""
    def __init__(self, *, records: list[Effect] = ...) -> None: ...

class Label(Record):
    """The editor's name for an object. The real scene has 11, one for each object."""

    label: str
    """Often empty."""
    id: int
    """The object's `id`."""
    kind: LabelKind | int
    """Which section the object is in."""
    def __init__(
        self, *, label: str = ..., id: int = ..., kind: LabelKind | int = ...
    ) -> None: ...

class Labels(Section):
    """`[Scene]`."""

    records: list[Label]
    """In file order."""
    def __init__(self, *, records: list[Label] = ...) -> None: ...

class VertexModifier(Record):
    """Something that changes the world's vertices. From zzdocs, zzio and zanzarah-
    tools; the game's scenes have none."""

    id: int
    """A key, not a position."""
    kind: int
    """Selects `unknown2`."""
    unknown1: list[float]
    """Unknown."""
    color: list[int]
    """Red, green, blue, alpha."""
    unknown2: list[float] | None
    """Unknown."""
    unknown3: int
    """Unknown."""
    unknown4: int
    """Unknown."""
    def __init__(
        self,
        *,
        id: int = ...,
        kind: int = ...,
        unknown1: list[float] = ...,
        color: list[int] = ...,
        unknown2: list[float] | None = ...,
        unknown3: int = ...,
        unknown4: int = ...,
    ) -> None: ...

class VertexModifiers(Section):
    """`[VertexModifiers]`."""

    records: list[VertexModifier]
    """In file order."""
    def __init__(self, *, records: list[VertexModifier] = ...) -> None: ...

class Behaviour(Record):
    """What one model does. The real scene has one."""

    kind: BehaviourKind | int
    """What it does."""
    model_id: int
    """The `id` of a model."""
    def __init__(
        self, *, kind: BehaviourKind | int = ..., model_id: int = ...
    ) -> None: ...

class Behaviours(Section):
    """`[Behaviours]`."""

    records: list[Behaviour]
    """In file order."""
    def __init__(self, *, records: list[Behaviour] = ...) -> None: ...

class Dataset(Section):
    """`[Dataset]`. In the real scene with size 36; size 32 rests on zzdocs, zzio and
    zanzarah-tools."""

    scene_id: int
    """The number in the file's name."""
    scene_type: SceneType | int
    """What the scene is for."""
    name_uid: int
    """A text's UID in `_fb0x02.fbs`."""
    unknown1: int
    """Unknown."""
    unknown2: int
    """Unknown."""
    is_interior: bool
    """Whether it is indoors."""
    can_change_deck: bool
    """Whether the player may change fairies here."""
    unknown3: int
    """Always 0, by zzdocs."""
    is_hot: bool
    """Whether it is hot."""
    unknown4: bool | None
    """Unknown."""
    unknown5: str
    """Empty in the game's scenes."""
    unknown6: str
    """Empty in the game's scenes."""
    def __init__(
        self,
        *,
        scene_id: int = ...,
        scene_type: SceneType | int = ...,
        name_uid: int = ...,
        unknown1: int = ...,
        unknown2: int = ...,
        is_interior: bool = ...,
        can_change_deck: bool = ...,
        unknown3: int = ...,
        is_hot: bool = ...,
        unknown4: bool | None = ...,
        unknown5: str = ...,
        unknown6: str = ...,
    ) -> None: ...

class SceneOrigin(Section):
    """`[SceneOrigin]`. In the real scene."""

    origin: list[float]
    """The middle of the world."""
    def __init__(self, *, origin: list[float] = ...) -> None: ...

class TextureProperty(Record):
    """What a texture is made of. The real scene has 8."""

    texture: str
    """Without its extension."""
    footstep: Footstep | int
    """The real scene has -2 for `default`, which no source explains."""
    def __init__(
        self, *, texture: str = ..., footstep: Footstep | int = ...
    ) -> None: ...

class TextureProperties(Section):
    """`[TextureProperties]`."""

    records: list[TextureProperty]
    """In file order."""
    def __init__(self, *, records: list[TextureProperty] = ...) -> None: ...

class Waypoint(Record):
    """A point that a fairy can go to."""

    id: int
    """A key, not a position."""
    group: int | None
    """Its group's id. zanzarah-js alone reads it only from version 5."""
    position: list[float]
    """Y is up."""
    walkable: NDArray[np.uint32]
    """The ids of those that can be walked to."""
    jumpable: NDArray[np.uint32]
    """The ids of those that can be jumped to."""
    def __init__(
        self,
        *,
        id: int = ...,
        group: int | None = ...,
        position: list[float] = ...,
        walkable: NDArray[np.uint32] | Sequence[Any] = ...,
        jumpable: NDArray[np.uint32] | Sequence[Any] = ...,
    ) -> None: ...

class WaypointGroup(Record):
    """A group of waypoints."""

    id: int
    """A key, not a position."""
    compatible: NDArray[np.uint32]
    """The ids of compatible groups."""
    def __init__(
        self, *, id: int = ..., compatible: NDArray[np.uint32] | Sequence[Any] = ...
    ) -> None: ...

class WaypointSystem(Section):
    """`[WaypointSystem]`. The real scene has version 6 and no waypoints; the rest rests
    on zzdocs, zzio and zanzarah-tools."""

    version: int
    """5 or 6 in the game's scenes."""
    unknown: NDArray[np.uint32] | None
    """In the real scene it looks like uninitialised memory."""
    waypoints: list[Waypoint]
    """The points."""
    groups: list[WaypointGroup]
    """In file order."""
    visible: list[NDArray[np.uint32]]
    """For each waypoint, the ids of those that it sees."""
    def __init__(
        self,
        *,
        version: int = ...,
        unknown: NDArray[np.uint32] | Sequence[Any] | None = ...,
        waypoints: list[Waypoint] = ...,
        groups: list[WaypointGroup] = ...,
        visible: list[NDArray[np.uint32]] = ...,
    ) -> None: ...
