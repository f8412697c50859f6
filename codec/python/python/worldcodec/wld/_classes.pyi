# Written by generate_stubs.py from the codec's typed tree.

import builtins
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._record import Name, Record
from ._fragments import Fragment, Reference

__all__ = [
    "Action",
    "Actor",
    "ActorDef",
    "AmbientLight",
    "BitmapInfo",
    "BlitSprite",
    "BlitSpriteDef",
    "Bone",
    "BoundingSphere",
    "Bounds",
    "ColorFrame",
    "ColorTrack",
    "ColorTrackDef",
    "CompositeSprite",
    "DefaultPaletteFile",
    "DirectionalLight",
    "FloatFrame",
    "FloatMesh",
    "FloatMeshOp",
    "FloatMeshTriangle",
    "FloatVertexAnimation",
    "FloatVertexFrame",
    "GlobalAmbient",
    "Heading",
    "LevelOfDetail",
    "Light",
    "LightDef",
    "Location",
    "Material",
    "MaterialPalette",
    "Mesh",
    "MeshInstance",
    "MeshOp",
    "NearbyRegion",
    "Obstacle",
    "Opaque",
    "PackedFrame",
    "ParticleCloud",
    "ParticleSprite",
    "ParticleSpriteDef",
    "Pitch",
    "PointLight",
    "Polyhedron",
    "PolyhedronDef",
    "PolyhedronFace",
    "Region",
    "RenderInfo",
    "Run",
    "SimpleSprite",
    "SimpleSpriteDef",
    "Skeleton",
    "SkeletonInstance",
    "Skins",
    "SpawnShape",
    "Sphere",
    "SphereList",
    "SphereListDef",
    "Sprite2d",
    "Sprite2dDef",
    "Sprite3d",
    "Sprite3dDef",
    "Sprite4d",
    "Sprite4dDef",
    "SpriteNode",
    "Track",
    "TrackDef",
    "TreeNode",
    "Triangle",
    "UvAxes",
    "VertexAnimation",
    "VertexAnimationInstance",
    "VertexFrame",
    "VisibilityList",
    "VisibilityNode",
    "Wall",
    "WavInfo",
    "WorldTree",
    "Zone",
]

class SpawnShape(IntEnum):
    """Where a cloud's particles start."""

    BOX = 0
    SPHERE = 1
    RING = 2
    SPRAY = 3
    DISK = 4
    SECOND_RING = 5

class DefaultPaletteFile(Fragment):
    """0x01 DEFAULTPALETTEFILE: one sample. It has no name."""

    file: str
    """The palette's bitmap."""
    def __init__(self, *, id: int | None = ..., file: str = ...) -> None: ...

class BitmapInfo(Fragment):
    """0x03 BMINFO, a texture's files: 60,061 real."""

    name: Name
    """The fragment's name."""
    files: list[str]
    """At least one: the texture, then any layers or details."""
    def __init__(
        self, *, id: int | None = ..., name: Name = ..., files: list[str] = ...
    ) -> None: ...

class SimpleSpriteDef(Fragment):
    """0x04 SIMPLESPRITEDEF, a texture and its animation: 56,023 real."""

    name: Name
    """The fragment's name."""
    flags: int
    """0x10 says that a skip-frames setting exists, and 0x40 turns it on."""
    current_frame: int | None
    """Never seen; from MQ2Nav and the loader. libeq and quail gate it by 0x20."""
    sleep_ms: int | None
    """Milliseconds between frames."""
    frames: list[Reference]
    """The bitmaps."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        current_frame: int | None = ...,
        sleep_ms: int | None = ...,
        frames: list[Reference] = ...,
    ) -> None: ...

class SimpleSprite(Fragment):
    """0x05 SIMPLESPRITEINST: 56,021 real. Flag 0x10 says that a skip-frames setting
    exists, and 0x40 turns it on."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class Heading(Record):
    """A 2D sprite's view from one direction."""

    cap: int
    """Up to which angle it applies."""
    frames: list[Reference]
    """The bitmaps."""
    def __init__(self, *, cap: int = ..., frames: list[Reference] = ...) -> None: ...

class Pitch(Record):
    """A 2D sprite's views from one height."""

    cap: int
    """Up to which angle it applies."""
    heading_word: int
    """The low 31 bits are the number of headings, and are derived. Bit 31 is kept."""
    headings: list[Heading]
    """The views, by direction."""
    def __init__(
        self, *, cap: int = ..., heading_word: int = ..., headings: list[Heading] = ...
    ) -> None: ...

class UvAxes(Record):
    """A texture's projection."""

    origin: list[float]
    """Where u and v are 0."""
    u_axis: list[float]
    """Along which u grows."""
    v_axis: list[float]
    """Along which v grows."""
    def __init__(
        self,
        *,
        origin: list[float] = ...,
        u_axis: list[float] = ...,
        v_axis: list[float] = ...,
    ) -> None: ...

class RenderInfo(Record):
    """How a sprite or wall is drawn. Real files have flags 0x1 and 0x7, and a sample
    has 0x3F."""

    render_method: int
    """An open set."""
    flags: int
    """0x40 two-sided."""
    pen: int | None
    """A colour or palette index."""
    brightness: float | None
    """How bright it is."""
    scaled_ambient: float | None
    """How much ambient light it takes."""
    sprite: Reference | None
    """The texture."""
    uv_axes: UvAxes | None
    """How the texture is projected."""
    uvs: NDArray[np.float32] | None
    """Texture coordinates."""
    def __init__(
        self,
        *,
        render_method: int = ...,
        flags: int = ...,
        pen: int | None = ...,
        brightness: float | None = ...,
        scaled_ambient: float | None = ...,
        sprite: Reference | None = ...,
        uv_axes: UvAxes | None = ...,
        uvs: NDArray[np.float32] | Sequence[Any] | None = ...,
    ) -> None: ...

class Sprite2dDef(Fragment):
    """0x06 2DSPRITEDEF, a picture for each direction of view: 18 real, all with flags
    0x1A."""

    name: Name
    """The fragment's name."""
    flags: int
    """quail takes 0x10 to gate `render`; it is always set."""
    frame_count: int
    """How many frames each heading has. Derived if there is a heading."""
    width: float
    """How wide it is."""
    height: float
    """How high it is."""
    volume: Reference
    """None in real files."""
    depth_scale: float | None
    """Never seen; from libeq and quail."""
    center: list[float] | None
    """Of the bounding sphere."""
    radius: float | None
    """Of the bounding sphere."""
    current_frame: int | None
    """Never seen; from libeq and quail."""
    sleep_ms: int | None
    """Milliseconds between frames."""
    pitches: list[Pitch]
    """The views, by height."""
    render: RenderInfo
    """How it is drawn."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        frame_count: int = ...,
        width: float = ...,
        height: float = ...,
        volume: Reference = ...,
        depth_scale: float | None = ...,
        center: list[float] | None = ...,
        radius: float | None = ...,
        current_frame: int | None = ...,
        sleep_ms: int | None = ...,
        pitches: list[Pitch] = ...,
        render: RenderInfo = ...,
    ) -> None: ...

class Sprite2d(Fragment):
    """0x07 2DSPRITE: 18 real."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class SpriteNode(Record):
    """A face of a 3D sprite."""

    front: int
    """The node in front."""
    back: int
    """The node behind."""
    vertices: NDArray[np.uint32]
    """Indices from 0."""
    render: RenderInfo
    """How it is drawn."""
    def __init__(
        self,
        *,
        front: int = ...,
        back: int = ...,
        vertices: NDArray[np.uint32] | Sequence[Any] = ...,
        render: RenderInfo = ...,
    ) -> None: ...

class Sprite3dDef(Fragment):
    """0x08 3DSPRITEDEF: 88 real, each the camera's placeholder of one face."""

    name: Name
    """The fragment's name."""
    flags: int
    """0 in real files."""
    volume: Reference
    """None in real files."""
    center: list[float] | None
    """Never seen; from libeq and quail."""
    radius: float | None
    """Never seen; from libeq and quail."""
    vertices: NDArray[np.float32]
    """The corners."""
    nodes: list[SpriteNode]
    """The faces, as a BSP tree."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        volume: Reference = ...,
        center: list[float] | None = ...,
        radius: float | None = ...,
        vertices: NDArray[np.float32] | Sequence[Any] = ...,
        nodes: list[SpriteNode] = ...,
    ) -> None: ...

class Sprite3d(Fragment):
    """0x09 3DSPRITE: 88 real."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class Sprite4dDef(Fragment):
    """0x0A 4DSPRITEDEF, a sequence of sprites: one sample."""

    name: Name
    """The fragment's name."""
    flags: int
    """0x40 skip frames."""
    frame_count: int
    """Derived if there are `sprites`."""
    volume: Reference
    """What it collides as."""
    center: list[float] | None
    """Of the bounding sphere."""
    radius: float | None
    """Of the bounding sphere."""
    current_frame: int | None
    """The frame that it starts at."""
    sleep_ms: int | None
    """Milliseconds between frames."""
    sprites: list[Reference] | None
    """The frames."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        frame_count: int = ...,
        volume: Reference = ...,
        center: list[float] | None = ...,
        radius: float | None = ...,
        current_frame: int | None = ...,
        sleep_ms: int | None = ...,
        sprites: list[Reference] | None = ...,
    ) -> None: ...

class Sprite4d(Fragment):
    """0x0B 4DSPRITE: one sample."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class ParticleSpriteDef(Fragment):
    """0x0C PARTICLESPRITEDEF, a set of points: one sample."""

    name: Name
    """The fragment's name."""
    flags: int
    """Only presence bits are known."""
    unknown: int
    """0 in the sample; probably a volume."""
    center: list[float] | None
    """Of the bounding sphere."""
    radius: float | None
    """Of the bounding sphere."""
    vertices: NDArray[np.float32]
    """The points."""
    render: RenderInfo
    """How they are drawn."""
    pens: NDArray[np.uint32]
    """One for each point."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        unknown: int = ...,
        center: list[float] | None = ...,
        radius: float | None = ...,
        vertices: NDArray[np.float32] | Sequence[Any] = ...,
        render: RenderInfo = ...,
        pens: NDArray[np.uint32] | Sequence[Any] = ...,
    ) -> None: ...

class ParticleSprite(Fragment):
    """0x0D PARTICLESPRITE: one sample."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class CompositeSprite(Fragment):
    """0x0F COMPOSITESPRITE: none seen; from quail and the loader."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class Bone(Record):
    """A joint of a skeleton."""

    name: Name
    """The bone's name."""
    flags: int
    """0 in real files."""
    track: Reference
    """Its pose."""
    sprite: Reference
    """What is attached to it."""
    children: NDArray[np.uint32]
    """Bone indices from 0."""
    def __init__(
        self,
        *,
        name: Name = ...,
        flags: int = ...,
        track: Reference = ...,
        sprite: Reference = ...,
        children: NDArray[np.uint32] | Sequence[Any] = ...,
    ) -> None: ...

class Skins(Record):
    """The meshes that a skeleton moves."""

    meshes: list[Reference]
    """The meshes."""
    links: NDArray[np.uint32]
    """Said to be bone indices, but real values include the bone count itself."""
    def __init__(
        self,
        *,
        meshes: list[Reference] = ...,
        links: NDArray[np.uint32] | Sequence[Any] = ...,
    ) -> None: ...

class Skeleton(Fragment):
    """0x10 HIERARCHICALSPRITEDEF: 1,901 real."""

    name: Name
    """The fragment's name."""
    flags: int
    """0x20000 goes with a volume of the bones' meshes."""
    volume: Reference
    """What it collides as."""
    center: list[float] | None
    """Of the bounding sphere. Never seen here."""
    radius: float | None
    """Of the bounding sphere."""
    bones: list[Bone]
    """The first is the root."""
    skins: Skins | None
    """The meshes that it moves."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        volume: Reference = ...,
        center: list[float] | None = ...,
        radius: float | None = ...,
        bones: list[Bone] = ...,
        skins: Skins | None = ...,
    ) -> None: ...

class SkeletonInstance(Fragment):
    """0x11 HIERARCHICALSPRITE: 1,894 real."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class PackedFrame(Record):
    """A pose in 16-bit integers."""

    rotation: list[int]
    """A quaternion as w, x, y, z, times 16384."""
    translation: list[int]
    """Times 256."""
    scale: int
    """Times 256, and unsigned to the game. libeq and quail take it for a divisor of the
    translation."""
    def __init__(
        self,
        *,
        rotation: list[int] = ...,
        translation: list[int] = ...,
        scale: int = ...,
    ) -> None: ...

class FloatFrame(Record):
    """A pose in floats."""

    scale: float
    """Uniform."""
    translation: list[float]
    """From the parent."""
    rotation: list[float]
    """A quaternion as w, x, y, z."""
    def __init__(
        self,
        *,
        scale: float = ...,
        translation: list[float] = ...,
        rotation: list[float] = ...,
    ) -> None: ...

class TrackDef(Fragment):
    """0x12 TRACKDEFINITION, a bone's poses: 382,631 real, all packed. The float form
    rests on two samples."""

    name: Name
    """The fragment's name."""
    flags: int
    """Only the presence bit is known."""
    frames: NDArray[np.void] | None
    """The poses, packed."""
    float_frames: NDArray[np.void]
    """The poses, as floats."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        frames: NDArray[np.void] | Sequence[Any] | None = ...,
        float_frames: NDArray[np.void] | Sequence[Any] = ...,
    ) -> None: ...

class Track(Fragment):
    """0x13 TRACKINSTANCE: 382,631 real. Animations find their tracks by name."""

    name: Name
    """The fragment's name."""
    definition: Reference
    """The poses."""
    flags: int
    """0x2 reverse; 0x4 interpolate."""
    sleep_ms: int | None
    """Milliseconds between frames."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
        sleep_ms: int | None = ...,
    ) -> None: ...

class Location(Record):
    """Where something stands. Angles have 512 units to a turn."""

    position: list[float]
    """Z is up."""
    heading: float
    """About Z."""
    pitch: float
    """About Y."""
    roll: float
    """About X."""
    region: int
    """0 in real files."""
    def __init__(
        self,
        *,
        position: list[float] = ...,
        heading: float = ...,
        pitch: float = ...,
        roll: float = ...,
        region: int = ...,
    ) -> None: ...

class LevelOfDetail(Record):
    """Between which distances a sprite of a model is shown. From the game's loader and
    wld-doc."""

    min_distance: float
    """0 in real files."""
    max_distance: float
    """1e30 in real files."""
    def __init__(
        self, *, min_distance: float = ..., max_distance: float = ...
    ) -> None: ...

class Action(Record):
    """A model's levels of detail."""

    levels: NDArray[np.void]
    """One in real files. Each has a sprite of the model."""
    def __init__(self, *, levels: NDArray[np.void] | Sequence[Any] = ...) -> None: ...

class ActorDef(Fragment):
    """0x14 ACTORDEF, a model: 6,205 real."""

    name: Name
    """The name by which placements find it."""
    flags: int
    """0x20 active; 0x40 active geometry; 0x80 collide with the model; 0x200 use a
    bounding box."""
    callback: Name
    """Such as `SPRITECALLBACK`."""
    volume: Reference
    """None in real files."""
    current_action: int | None
    """Never seen; from libeq and quail."""
    location: Location | None
    """Never seen; from libeq and quail."""
    actions: list[Action]
    """One in real files."""
    sprites: list[Reference]
    """One in real files."""
    user_data: str
    """Free text."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        callback: Name = ...,
        volume: Reference = ...,
        current_action: int | None = ...,
        location: Location | None = ...,
        actions: list[Action] = ...,
        sprites: list[Reference] = ...,
        user_data: str = ...,
    ) -> None: ...

class Actor(Fragment):
    """0x15 ACTORINST, a placement: 69,780 real."""

    name: Name
    """None in real files."""
    definition: Reference
    """The model, usually by name and in another file."""
    flags: int
    """As in a model. libeq and quail take 0x10 to gate a sound, which the game does not
    read."""
    volume: Reference
    """What it collides as."""
    current_action: int | None
    """Never seen; from libeq and quail."""
    location: Location | None
    """Where it stands."""
    radius: float | None
    """Of the bounding sphere."""
    scale: float | None
    """1.0 is full size."""
    colors: Reference | None
    """A colour for each vertex of the model."""
    user_data: str
    """Free text."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
        volume: Reference = ...,
        current_action: int | None = ...,
        location: Location | None = ...,
        radius: float | None = ...,
        scale: float | None = ...,
        colors: Reference | None = ...,
        user_data: str = ...,
    ) -> None: ...

class Sphere(Fragment):
    """0x16 SPHERE: 88 real."""

    name: Name
    """The fragment's name."""
    radius: float
    """0.1 in real files."""
    def __init__(
        self, *, id: int | None = ..., name: Name = ..., radius: float = ...
    ) -> None: ...

class PolyhedronFace(Record):
    """A face of a polyhedron."""

    vertices: NDArray[np.uint32]
    """Indices from 0."""
    plane: list[float] | None
    """Never seen; from WldKaitai, MQ2Nav and the loader."""
    def __init__(
        self,
        *,
        vertices: NDArray[np.uint32] | Sequence[Any] = ...,
        plane: list[float] | None = ...,
    ) -> None: ...

class PolyhedronDef(Fragment):
    """0x17 POLYHEDRONDEFINITION: 44 real, all with flags 0x1."""

    name: Name
    """The fragment's name."""
    flags: int
    """0x2 says that the faces have planes, and is derived if there is a face."""
    radius: float
    """Of the bounding sphere."""
    scale: float | None
    """libeq and quail read it whatever the flag."""
    vertices: NDArray[np.float32]
    """The corners."""
    faces: list[PolyhedronFace]
    """The faces."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        radius: float = ...,
        scale: float | None = ...,
        vertices: NDArray[np.float32] | Sequence[Any] = ...,
        faces: list[PolyhedronFace] = ...,
    ) -> None: ...

class Polyhedron(Fragment):
    """0x18 POLYHEDRON: 44 real."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files."""
    scale: float | None
    """Never seen; from libeq."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
        scale: float | None = ...,
    ) -> None: ...

class BoundingSphere(Record):
    """A sphere with a place."""

    center: list[float]
    """Its middle."""
    radius: float
    """Its size."""
    def __init__(self, *, center: list[float] = ..., radius: float = ...) -> None: ...

class SphereListDef(Fragment):
    """0x19 SPHERELISTDEFINITION: one sample."""

    name: Name
    """The fragment's name."""
    flags: int
    """Only the presence bit is known."""
    radius: float
    """Of the sphere around them all."""
    scale: float | None
    """1.0 is full size."""
    spheres: NDArray[np.void]
    """The spheres."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        radius: float = ...,
        scale: float | None = ...,
        spheres: NDArray[np.void] | Sequence[Any] = ...,
    ) -> None: ...

class SphereList(Fragment):
    """0x1A SPHERELIST: one sample."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class LightDef(Fragment):
    """0x1B LIGHTDEFINITION: 19,574 real, each of one frame."""

    name: Name
    """The fragment's name."""
    flags: int
    """0x8 skip frames. 0x4 is always set, and libeq and quail take it to gate
    `levels`."""
    frame_count: int
    """Derived."""
    current_frame: int | None
    """Never seen; from libeq and quail."""
    sleep_ms: int | None
    """Milliseconds between frames."""
    levels: NDArray[np.float32]
    """The brightness of each frame."""
    colors: NDArray[np.float32] | None
    """The red, green and blue of each frame."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        frame_count: int = ...,
        current_frame: int | None = ...,
        sleep_ms: int | None = ...,
        levels: NDArray[np.float32] | Sequence[Any] = ...,
        colors: NDArray[np.float32] | Sequence[Any] | None = ...,
    ) -> None: ...

class Light(Fragment):
    """0x1C LIGHT: 19,574 real."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class WavInfo(Fragment):
    """0x1E WAVINFO: none seen; from WldKaitai. quail takes the id for a light."""

    name: Name
    """The fragment's name."""
    file: str
    """The sound."""
    def __init__(
        self, *, id: int | None = ..., name: Name = ..., file: str = ...
    ) -> None: ...

class TreeNode(Record):
    """A node of the world's BSP tree."""

    plane: list[float]
    """a, b, c, d. A point goes to the front when ax + by + cz + d > 0. Zeros in a
    leaf."""
    region: int
    """In a leaf, the region's place among the regions, from 1. Otherwise 0."""
    front: int
    """A node number from 1, or 0."""
    back: int
    """A node number from 1, or 0."""
    def __init__(
        self,
        *,
        plane: list[float] = ...,
        region: int = ...,
        front: int = ...,
        back: int = ...,
    ) -> None: ...

class WorldTree(Fragment):
    """0x21 WORLDTREE: 88 real."""

    name: Name
    """None in real files."""
    nodes: NDArray[np.void]
    """The first is the root."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        nodes: NDArray[np.void] | Sequence[Any] = ...,
    ) -> None: ...

class NearbyRegion(Record):
    """A region close to another."""

    region: int
    """Which."""
    distance: float
    """How far."""
    def __init__(self, *, region: int = ..., distance: float = ...) -> None: ...

class Wall(Record):
    """A wall of a region."""

    flags: int
    """0x1 a floor."""
    vertices: NDArray[np.uint32]
    """Its corners."""
    render: RenderInfo | None
    """How it is drawn."""
    plane: list[float] | None
    """The plane that it lies in."""
    def __init__(
        self,
        *,
        flags: int = ...,
        vertices: NDArray[np.uint32] | Sequence[Any] = ...,
        render: RenderInfo | None = ...,
        plane: list[float] | None = ...,
    ) -> None: ...

class Obstacle(Record):
    """Something that bounds a region."""

    flags: int
    """Only the presence bit is known."""
    next_region: int
    """The region on the other side."""
    kind: int
    """The operands of any other kind are unknown, so its region is kept as bytes."""
    vertices: NDArray[np.uint32] | None
    """Its corners. Kind 14 was never seen."""
    plane: list[float] | None
    """The plane that it lies in."""
    wall: int | None
    """The wall that it is."""
    user_data: str | None
    """Never seen."""
    def __init__(
        self,
        *,
        flags: int = ...,
        next_region: int = ...,
        kind: int = ...,
        vertices: NDArray[np.uint32] | Sequence[Any] | None = ...,
        plane: list[float] | None = ...,
        wall: int | None = ...,
        user_data: str | None = ...,
    ) -> None: ...

class VisibilityNode(Record):
    """A node of a region's visibility tree. In real files, zeros with list 1."""

    plane: builtins.list[float]
    """a, b, c, d."""
    list: int
    """A visibility list, from 1."""
    front: int
    """The node in front."""
    back: int
    """The node behind."""
    def __init__(
        self,
        *,
        plane: builtins.list[float] = ...,
        list: int = ...,
        front: int = ...,
        back: int = ...,
    ) -> None: ...

class VisibilityList(Record):
    """The regions that can be seen from one. A set has several codings, so the raw one
    is kept."""

    runs: NDArray[np.uint8] | None
    """Run lengths."""
    words: NDArray[np.uint16]
    """Region indices from 0, or with the region's flag 0x20 run lengths."""
    def __init__(
        self,
        *,
        runs: NDArray[np.uint8] | Sequence[Any] | None = ...,
        words: NDArray[np.uint16] | Sequence[Any] = ...,
    ) -> None: ...

class Region(Fragment):
    """0x22 REGION: 191,140 real. Walls and obstacles rest on one sample from Tanarus:
    EverQuest reads none of the first five lists, and exactly one visibility list."""

    name: Name
    """`R` and its six-digit place among the regions, from 1."""
    flags: int
    """0x8 fog; 0x10 Gouraud; 0x20 visibility is run-length coded in words. 0x80 says
    that visibility is run-length coded, and is derived if there is a list."""
    ambient_light: Reference
    """None in real files."""
    render_vertex_count: int
    """Derived if there are no walls. With walls it counts nothing that is stored."""
    cutting_obstacle_count: int
    """It counts nothing that is stored."""
    vertices: NDArray[np.float32]
    """Never seen; from libeq and WldKaitai."""
    nearby_regions: NDArray[np.void]
    """Never seen; from libeq and WldKaitai."""
    render_vertices: NDArray[np.float32]
    """Never seen; from libeq."""
    walls: list[Wall]
    """Empty in EverQuest."""
    obstacles: list[Obstacle]
    """Empty in EverQuest."""
    visibility_nodes: NDArray[np.void]
    """One in real files."""
    visibility_lists: list[VisibilityList]
    """One in real files."""
    sphere: BoundingSphere | None
    """The sphere around the region."""
    reverb_volume: float | None
    """Never seen."""
    reverb_offset: int | None
    """Never seen."""
    user_data: str
    """Empty in real files."""
    mesh_instance: Reference | None
    """Never seen; from MQ2Nav and the loader."""
    mesh: Reference | None
    """The region's geometry."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        ambient_light: Reference = ...,
        render_vertex_count: int = ...,
        cutting_obstacle_count: int = ...,
        vertices: NDArray[np.float32] | Sequence[Any] = ...,
        nearby_regions: NDArray[np.void] | Sequence[Any] = ...,
        render_vertices: NDArray[np.float32] | Sequence[Any] = ...,
        walls: list[Wall] = ...,
        obstacles: list[Obstacle] = ...,
        visibility_nodes: NDArray[np.void] | Sequence[Any] = ...,
        visibility_lists: list[VisibilityList] = ...,
        sphere: BoundingSphere | None = ...,
        reverb_volume: float | None = ...,
        reverb_offset: int | None = ...,
        user_data: str = ...,
        mesh_instance: Reference | None = ...,
        mesh: Reference | None = ...,
    ) -> None: ...

class BlitSpriteDef(Fragment):
    """0x26 BLITSPRITEDEFINITION, a particle's picture: 478 real."""

    name: Name
    """The fragment's name."""
    flags: int
    """0 in real files."""
    sprite: Reference
    """The texture."""
    render_method: int
    """How it is drawn; an open set."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        sprite: Reference = ...,
        render_method: int = ...,
    ) -> None: ...

class BlitSprite(Fragment):
    """0x27 BLITSPRITE: 102 real."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class PointLight(Fragment):
    """0x28 POINTLIGHT: 19,486 real, all with flags 0x100."""

    name: Name
    """None in real files."""
    light: Reference
    """Its colour."""
    flags: int
    """0x20 static; 0x40 static influence."""
    position: list[float]
    """Where it is."""
    radius: float
    """How far it reaches."""
    regions: NDArray[np.uint32] | None
    """Never seen; from WldKaitai and the loader."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        light: Reference = ...,
        flags: int = ...,
        position: list[float] = ...,
        radius: float = ...,
        regions: NDArray[np.uint32] | Sequence[Any] | None = ...,
    ) -> None: ...

class Zone(Fragment):
    """0x29 ZONE, regions that are water, lava or a zone line: 5,598 real."""

    name: Name
    """Says what the regions are, if `user_data` is empty."""
    flags: int
    """0 in real files."""
    regions: NDArray[np.uint32]
    """Region indices from 0."""
    user_data: str
    """Says what the regions are."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        regions: NDArray[np.uint32] | Sequence[Any] = ...,
        user_data: str = ...,
    ) -> None: ...

class AmbientLight(Fragment):
    """0x2A AMBIENTLIGHT: 88 real."""

    name: Name
    """The fragment's name."""
    light: Reference
    """Its colour."""
    flags: int
    """0 in real files."""
    regions: NDArray[np.uint32]
    """Region indices from 0."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        light: Reference = ...,
        flags: int = ...,
        regions: NDArray[np.uint32] | Sequence[Any] = ...,
    ) -> None: ...

class DirectionalLight(Fragment):
    """0x2B DIRECTIONALLIGHT: two samples."""

    name: Name
    """The fragment's name."""
    light: Reference
    """Its colour."""
    flags: int
    """0x20 static."""
    direction: list[float]
    """A unit vector."""
    regions: NDArray[np.uint32]
    """Region indices from 0."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        light: Reference = ...,
        flags: int = ...,
        direction: list[float] = ...,
        regions: NDArray[np.uint32] | Sequence[Any] = ...,
    ) -> None: ...

class FloatMeshTriangle(Record):
    """A face of a float mesh."""

    flags: int
    """0x4B in real files."""
    unknown: list[int]
    """Unknown."""
    vertices: list[int]
    """Indices from 0."""
    def __init__(
        self, *, flags: int = ..., unknown: list[int] = ..., vertices: list[int] = ...
    ) -> None: ...

class FloatMeshOp(Record):
    """A step that simplifies a float mesh."""

    kind: int
    """1 to 4."""
    operand: int
    """For kind 4 the bits of a float; otherwise a vertex."""
    params: list[int]
    """Unknown."""
    def __init__(
        self, *, kind: int = ..., operand: int = ..., params: list[int] = ...
    ) -> None: ...

class Run(Record):
    """Consecutive vertices or triangles that share a bone or a material."""

    count: int
    """How many."""
    index: int
    """The bone or palette slot, from 0."""
    def __init__(self, *, count: int = ..., index: int = ...) -> None: ...

class Bounds(Record):
    """A box along the axes."""

    min: list[float]
    """The corner with the least coordinates."""
    max: list[float]
    """The opposite corner."""
    def __init__(self, *, min: list[float] = ..., max: list[float] = ...) -> None: ...

class FloatMesh(Fragment):
    """0x2C DMSPRITEDEFINITION, the older mesh: 10 real, and two samples."""

    name: Name
    """The fragment's name."""
    flags: int
    """0x1 and 0x2 say that the centre and radius are valid."""
    unknown1: int
    """0 in real files. The game takes it for the high half of `op_count`."""
    palette: Reference
    """Its materials."""
    animation: Reference
    """None in real files; named by analogy with 0x36."""
    color_track: Reference
    """None in real files; named by analogy with 0x36."""
    volume: Reference
    """None in real files."""
    center: list[float]
    """Of the bounding sphere."""
    radius: float
    """Of the bounding sphere."""
    positions: NDArray[np.float32]
    """The vertices."""
    uvs: NDArray[np.float32]
    """Texture coordinates."""
    normals: NDArray[np.float32]
    """One for each vertex."""
    colors: NDArray[np.uint32]
    """Empty in real files."""
    triangles: NDArray[np.void]
    """The faces."""
    ops: NDArray[np.void]
    """Steps that simplify the mesh."""
    bone_runs: NDArray[np.void]
    """Runs of vertices for each bone."""
    unknown2: NDArray[np.uint32] | None
    """Never seen; from libeq, quail and LanternExtractor. The game does not read it."""
    extra_colors: NDArray[np.uint32] | None
    """Never seen; from LanternExtractor and the loader."""
    triangle_runs: NDArray[np.void] | None
    """Runs of triangles for each palette slot."""
    vertex_runs: NDArray[np.void] | None
    """Runs of vertices for each palette slot."""
    unknown3: list[float] | None
    """Never seen."""
    bounding_box: Bounds | None
    """Seen in a sample."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        unknown1: int = ...,
        palette: Reference = ...,
        animation: Reference = ...,
        color_track: Reference = ...,
        volume: Reference = ...,
        center: list[float] = ...,
        radius: float = ...,
        positions: NDArray[np.float32] | Sequence[Any] = ...,
        uvs: NDArray[np.float32] | Sequence[Any] = ...,
        normals: NDArray[np.float32] | Sequence[Any] = ...,
        colors: NDArray[np.uint32] | Sequence[Any] = ...,
        triangles: NDArray[np.void] | Sequence[Any] = ...,
        ops: NDArray[np.void] | Sequence[Any] = ...,
        bone_runs: NDArray[np.void] | Sequence[Any] = ...,
        unknown2: NDArray[np.uint32] | Sequence[Any] | None = ...,
        extra_colors: NDArray[np.uint32] | Sequence[Any] | None = ...,
        triangle_runs: NDArray[np.void] | Sequence[Any] | None = ...,
        vertex_runs: NDArray[np.void] | Sequence[Any] | None = ...,
        unknown3: list[float] | None = ...,
        bounding_box: Bounds | None = ...,
    ) -> None: ...

class MeshInstance(Fragment):
    """0x2D DMSPRITE: 6,992 real."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class FloatVertexFrame(Record):
    """One frame of animated vertices, as floats."""

    positions: NDArray[np.float32]
    """One for each vertex of the mesh."""
    def __init__(
        self, *, positions: NDArray[np.float32] | Sequence[Any] = ...
    ) -> None: ...

class FloatVertexAnimation(Fragment):
    """0x2E DMTRACKDEFINITION, animated vertices as floats: one sample."""

    name: Name
    """The fragment's name."""
    flags: int
    """Unknown."""
    vertex_count: int
    """Of each frame. Derived if there is a frame."""
    sleep_ms: int
    """Milliseconds between frames."""
    current_frame: int
    """The frame that it starts at."""
    frames: list[FloatVertexFrame]
    """The frames."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        vertex_count: int = ...,
        sleep_ms: int = ...,
        current_frame: int = ...,
        frames: list[FloatVertexFrame] = ...,
    ) -> None: ...

class VertexAnimationInstance(Fragment):
    """0x2F DMTRACK: 64 real."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class Material(Fragment):
    """0x30 MATERIALDEFINITION: 55,628 real."""

    name: Name
    """The fragment's name."""
    flags: int
    """0x1 two-sided."""
    render_method: int
    """How it is drawn; an open set."""
    pen_color: int
    """A colour."""
    brightness: float
    """How bright it is."""
    scaled_ambient: float
    """How much ambient light it takes."""
    sprite: Reference
    """The texture, or none."""
    uv_shift: list[float] | None
    """Per millisecond, by MQ2Nav and the loader; libeq and quail read the first as an
    integer. 0 in real files."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        render_method: int = ...,
        pen_color: int = ...,
        brightness: float = ...,
        scaled_ambient: float = ...,
        sprite: Reference = ...,
        uv_shift: list[float] | None = ...,
    ) -> None: ...

class MaterialPalette(Fragment):
    """0x31 MATERIALPALETTE: 6,079 real."""

    name: Name
    """The fragment's name."""
    flags: int
    """0 in real files."""
    materials: list[Reference]
    """What a mesh's material slots index."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        materials: list[Reference] = ...,
    ) -> None: ...

class ColorFrame(Record):
    """One frame of vertex colours."""

    colors: NDArray[np.uint32]
    """0xAARRGGBB: the bytes are blue, green, red and alpha."""
    def __init__(self, *, colors: NDArray[np.uint32] | Sequence[Any] = ...) -> None: ...

class ColorTrackDef(Fragment):
    """0x32 DMRGBTRACKDEFINITION, a placement's vertex colours: 53,867 real, each of one
    frame. That further frames follow the first is from the loader."""

    name: Name
    """The fragment's name."""
    flags: int
    """0x1 has alpha."""
    vertex_count: int
    """Of each frame. Derived if there is a frame."""
    sleep_ms: int
    """Milliseconds between frames."""
    current_frame: int
    """The frame that it starts at."""
    frames: list[ColorFrame]
    """The frames."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        vertex_count: int = ...,
        sleep_ms: int = ...,
        current_frame: int = ...,
        frames: list[ColorFrame] = ...,
    ) -> None: ...

class ColorTrack(Fragment):
    """0x33 DMRGBTRACK: 53,867 real."""

    name: Name
    """None in real files."""
    definition: Reference
    """What this is an instance of."""
    flags: int
    """0 in real files, except in a simple sprite."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        definition: Reference = ...,
        flags: int = ...,
    ) -> None: ...

class ParticleCloud(Fragment):
    """0x34 PCLOUDDEFINITION: 536 real, all with flags 0x4."""

    name: Name
    """The fragment's name."""
    flags: int
    """Only presence bits are known."""
    particle_type: int
    """3 in real files."""
    spawn_shape: SpawnShape | int
    """Where particles start."""
    cloud_flags: int
    """Bits 0 to 17, by MQ2Nav: free, collide, respawn, view-relative X, Y and Z, view
    warp, Brownian, fade, bounding box, update box, point gravity, gravity, free
    definition, object-relative, parent-relative, spawn-scale-relative, hide with
    owner."""
    max_particles: int
    """How many live at once."""
    gravity_strength: float
    """How hard gravity pulls."""
    gravity: list[float]
    """Which way it pulls."""
    duration: int
    """Of the cloud."""
    spawn_radius: float
    """Of the spawn shape."""
    spawn_angle: float
    """Of the spawn shape."""
    lifespan: int
    """Of a particle."""
    speed: float
    """Of a new particle."""
    direction: list[float]
    """Of a new particle."""
    spawn_rate: int
    """How often particles start."""
    spawn_scale: float
    """Of a new particle."""
    tint: int
    """A colour."""
    spawn_box: Bounds | None
    """Never seen; from quail, MQ2Nav and the loader."""
    bounding_box: Bounds | None
    """Never seen; from quail, MQ2Nav and the loader."""
    sprite: Reference | None
    """The particles' picture."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        particle_type: int = ...,
        spawn_shape: SpawnShape | int = ...,
        cloud_flags: int = ...,
        max_particles: int = ...,
        gravity_strength: float = ...,
        gravity: list[float] = ...,
        duration: int = ...,
        spawn_radius: float = ...,
        spawn_angle: float = ...,
        lifespan: int = ...,
        speed: float = ...,
        direction: list[float] = ...,
        spawn_rate: int = ...,
        spawn_scale: float = ...,
        tint: int = ...,
        spawn_box: Bounds | None = ...,
        bounding_box: Bounds | None = ...,
        sprite: Reference | None = ...,
    ) -> None: ...

class GlobalAmbient(Fragment):
    """0x35 CONSTANTAMBIENT: 88 real. It has no name."""

    color: int
    """0xAARRGGBB; mostly 0xFF000000."""
    def __init__(self, *, id: int | None = ..., color: int = ...) -> None: ...

class Triangle(Record):
    """A face of a mesh."""

    flags: int
    """0x10 can be walked through."""
    vertices: list[int]
    """Indices from 0. (b − a) × (c − a) points against the normal."""
    def __init__(self, *, flags: int = ..., vertices: list[int] = ...) -> None: ...

class MeshOp(Record):
    """A step that simplifies a mesh. The meanings are libeq's."""

    operands: list[int]
    """Kind 1: two vertices. 2: a triangle. 3: a vertex. 4: the two halves of a
    float."""
    param: int
    """Depends on the kind."""
    kind: int
    """1 to 4."""
    def __init__(
        self, *, operands: list[int] = ..., param: int = ..., kind: int = ...
    ) -> None: ...

class Mesh(Fragment):
    """0x36 DMSPRITEDEFINITION2: 156,760 real, all in files of the old version."""

    name: Name
    """The fragment's name."""
    flags: int
    """0x1, 0x2 and 0x4000 say that the centre, radius and box are valid; 0x8000 a
    region's mesh; 0x10000 the mesh is its own volume. No field depends on them."""
    palette: Reference
    """Its materials."""
    animation: Reference
    """Its animated vertices, or none."""
    color_track: Reference
    """None in real files."""
    volume: Reference
    """What it collides as."""
    center: list[float]
    """What the positions count from, if flag 0x1 is set."""
    hot_spot: list[float]
    """Nearly always 0."""
    radius: float
    """Of the bounding sphere."""
    bounding_box: Bounds
    """Relative to the centre."""
    scale: int
    """Positions are divided by 2 to this power."""
    positions: NDArray[np.int16]
    """Packed."""
    uvs: NDArray[np.int16]
    """Times 256."""
    float_uvs: NDArray[np.float32]
    """Never seen; from quail, LanternExtractor, zone-utilities and MQ2Nav."""
    normals: NDArray[np.int8]
    """Times 127."""
    colors: NDArray[np.uint32]
    """None, or one for each vertex, as 0xAARRGGBB: the bytes are blue, green, red and
    alpha."""
    triangles: NDArray[np.void]
    """The faces."""
    bone_runs: NDArray[np.void]
    """Runs of vertices for each bone."""
    triangle_runs: NDArray[np.void]
    """Runs of triangles for each palette slot."""
    vertex_runs: NDArray[np.void]
    """Runs of vertices for each palette slot."""
    ops: NDArray[np.void]
    """Steps that simplify the mesh."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        palette: Reference = ...,
        animation: Reference = ...,
        color_track: Reference = ...,
        volume: Reference = ...,
        center: list[float] = ...,
        hot_spot: list[float] = ...,
        radius: float = ...,
        bounding_box: Bounds = ...,
        scale: int = ...,
        positions: NDArray[np.int16] | Sequence[Any] = ...,
        uvs: NDArray[np.int16] | Sequence[Any] = ...,
        float_uvs: NDArray[np.float32] | Sequence[Any] = ...,
        normals: NDArray[np.int8] | Sequence[Any] = ...,
        colors: NDArray[np.uint32] | Sequence[Any] = ...,
        triangles: NDArray[np.void] | Sequence[Any] = ...,
        bone_runs: NDArray[np.void] | Sequence[Any] = ...,
        triangle_runs: NDArray[np.void] | Sequence[Any] = ...,
        vertex_runs: NDArray[np.void] | Sequence[Any] = ...,
        ops: NDArray[np.void] | Sequence[Any] = ...,
    ) -> None: ...

class VertexFrame(Record):
    """One frame of animated vertices."""

    positions: NDArray[np.int16]
    """One for each vertex of the mesh, packed as the mesh's are."""
    def __init__(
        self, *, positions: NDArray[np.int16] | Sequence[Any] = ...
    ) -> None: ...

class VertexAnimation(Fragment):
    """0x37 DMTRACKDEFINITION2, animated vertices: 64 real. What libeq and quail read as
    a last field is kept as padding."""

    name: Name
    """The fragment's name."""
    flags: int
    """Unknown."""
    vertex_count: int
    """Of each frame. Derived if there is a frame."""
    sleep_ms: int
    """Milliseconds between frames."""
    current_frame: int
    """The frame that it starts at."""
    scale: int
    """Positions are divided by 2 to this power."""
    frames: list[VertexFrame]
    """The frames."""
    def __init__(
        self,
        *,
        id: int | None = ...,
        name: Name = ...,
        flags: int = ...,
        vertex_count: int = ...,
        sleep_ms: int = ...,
        current_frame: int = ...,
        scale: int = ...,
        frames: list[VertexFrame] = ...,
    ) -> None: ...

class Opaque(Fragment):
    """A fragment that is kept as bytes: its type has no known layout, it is another
    game's use of the id, or it does not fit its layout. Any references in it cannot be
    seen or renumbered. One that is made by hand must be what a reader would make of its
    bytes, or else it breaks `wld.misread-opaque`: they must fit no known layout, and
    have a `name` if their type has one."""

    type_id: int
    name: Name | None
    data: NDArray[np.uint8]
    def __init__(
        self,
        *,
        id: int | None = ...,
        type_id: int = ...,
        name: Name | None = ...,
        data: NDArray[np.uint8] | Sequence[Any] = ...,
    ) -> None: ...
