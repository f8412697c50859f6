//! The named flag bits, against the bytes that are written and the format's description.

use worldcodec::wld::*;

/// `record` as it comes back from a file, with its derived bits.
fn written<T: Clone + Into<Body> + 'static>(record: T) -> T {
    let mut wld = Wld::new();
    wld.push(record);
    Wld::decode(&wld.encode().unwrap()).unwrap().all::<T>().next().unwrap().clone()
}

/// Each field, alone, sets its bit and no other. `$flags` writes a record and gives its flags.
macro_rules! assert_derived {
    ($record:ident: $($field:ident $bit:ident),*) => {
        assert_derived!($record by |record| written::<$record>(record).flags => $($field $bit),*)
    };
    ($record:ident by $flags:expr => $($field:ident $bit:ident),*) => {$(
        let mut record = $record::default();
        record.$field = Some(Default::default());
        assert_eq!($flags(record), $record::$bit, stringify!($record::$bit));
    )*};
}

#[test]
fn a_derived_bit_is_the_one_that_its_field_sets() {
    assert_derived!(SimpleSpriteDef: current_frame HAS_CURRENT_FRAME, sleep_ms HAS_SLEEP_MS);
    assert_derived!(Material: uv_shift HAS_UV_SHIFT);
    assert_derived!(Sprite2dDef: center HAS_CENTER, radius HAS_RADIUS);
    assert_derived!(Sprite2dDef: current_frame HAS_CURRENT_FRAME, sleep_ms HAS_SLEEP_MS);
    assert_derived!(Sprite2dDef: depth_scale HAS_DEPTH_SCALE);
    assert_derived!(Sprite3dDef: center HAS_CENTER, radius HAS_RADIUS);
    assert_derived!(Sprite4dDef: center HAS_CENTER, radius HAS_RADIUS);
    assert_derived!(Sprite4dDef: current_frame HAS_CURRENT_FRAME, sleep_ms HAS_SLEEP_MS);
    assert_derived!(Sprite4dDef: sprites HAS_SPRITES);
    assert_derived!(ParticleSpriteDef: center HAS_CENTER, radius HAS_RADIUS);
    assert_derived!(ParticleCloud: spawn_box HAS_SPAWN_BOX, bounding_box HAS_BOUNDING_BOX);
    assert_derived!(ParticleCloud: sprite HAS_SPRITE);
    assert_derived!(Skeleton: center HAS_CENTER, radius HAS_RADIUS);
    assert_derived!(Skeleton: skins HAS_SKINS);
    assert_derived!(TrackDef: frames HAS_FRAMES);
    assert_derived!(Track: sleep_ms HAS_SLEEP_MS);
    assert_derived!(ActorDef: current_action HAS_CURRENT_ACTION, location HAS_LOCATION);
    assert_derived!(Actor: current_action HAS_CURRENT_ACTION, location HAS_LOCATION);
    assert_derived!(Actor: radius HAS_RADIUS, scale HAS_SCALE);
    assert_derived!(Actor: colors HAS_COLORS);
    assert_derived!(PolyhedronDef: scale HAS_SCALE);
    assert_derived!(Polyhedron: scale HAS_SCALE);
    assert_derived!(SphereListDef: scale HAS_SCALE);
    assert_derived!(LightDef: current_frame HAS_CURRENT_FRAME, sleep_ms HAS_SLEEP_MS);
    assert_derived!(LightDef: colors HAS_COLORS);
    assert_derived!(PointLight: regions HAS_REGIONS);
    assert_derived!(FloatMesh: unknown2 HAS_UNKNOWN2, extra_colors HAS_EXTRA_COLORS);
    assert_derived!(FloatMesh: triangle_runs HAS_TRIANGLE_RUNS, vertex_runs HAS_VERTEX_RUNS);
    assert_derived!(FloatMesh: unknown3 HAS_UNKNOWN3, bounding_box HAS_BOUNDING_BOX);
    assert_derived!(Region: sphere HAS_SPHERE, reverb_volume HAS_REVERB_VOLUME);
    assert_derived!(Region: reverb_offset HAS_REVERB_OFFSET, mesh_instance HAS_MESH_INSTANCE);
    assert_derived!(Region: mesh HAS_MESH);
}

#[test]
fn so_is_one_in_a_part_of_a_record() {
    let rendered = |render| {
        let mut sprite = ParticleSpriteDef::default();
        sprite.render = render;
        written(sprite).render.flags
    };
    assert_derived!(RenderInfo by rendered => pen HAS_PEN, brightness HAS_BRIGHTNESS);
    assert_derived!(RenderInfo by rendered => scaled_ambient HAS_SCALED_AMBIENT, sprite HAS_SPRITE);
    assert_derived!(RenderInfo by rendered => uv_axes HAS_UV_AXES, uvs HAS_UVS);

    let (mut wall, mut obstacle) = (Wall::default(), Obstacle::default());
    (wall.render, wall.plane) = (Some(RenderInfo::default()), Some([0.0; 4]));
    (obstacle.kind, obstacle.wall, obstacle.user_data) = (18, Some(0), Some("".into()));
    let (mut region, mut list) = (Region::default(), VisibilityList::default());
    list.runs = Some(vec![0xC1]);
    (region.walls, region.obstacles) = (vec![wall], vec![obstacle]);
    region.visibility_lists.push(list);
    let region = written(region);
    assert_eq!(region.flags, Region::RUN_LENGTH_VISIBILITY);
    assert_eq!(region.walls[0].flags, Wall::HAS_RENDER);
    assert_eq!(region.obstacles[0].flags, Obstacle::HAS_USER_DATA);

    let (mut polyhedron, mut face) = (PolyhedronDef::default(), PolyhedronFace::default());
    face.plane = Some([0.0; 4]);
    polyhedron.faces.push(face);
    assert_eq!(written(polyhedron).flags, PolyhedronDef::FACES_HAVE_PLANES);
}

#[test]
fn the_other_bits_have_their_documented_values() {
    assert_eq!([SimpleSpriteDef::HAS_SKIP_FRAMES, SimpleSpriteDef::SKIP_FRAMES], [0x10, 0x40]);
    assert_eq!([SimpleSprite::HAS_SKIP_FRAMES, SimpleSprite::SKIP_FRAMES], [0x10, 0x40]);
    assert_eq!(Material::TWO_SIDED, 0x1);
    assert_eq!(RenderInfo::TWO_SIDED, 0x40);
    assert_eq!(Pitch::TOP_OR_BOTTOM, 1 << 31);
    assert_eq!(Sprite4dDef::SKIP_FRAMES, 0x40);
    assert_eq!(Skeleton::COLLIDES_WITH_BONE_MESHES, 0x2_0000);
    assert_eq!([Track::REVERSE, Track::INTERPOLATE], [0x2, 0x4]);
    assert_eq!(
        [
            ActorDef::ACTIVE,
            ActorDef::ACTIVE_GEOMETRY,
            ActorDef::COLLIDES_WITH_MODEL,
            ActorDef::USES_BOUNDING_BOX
        ],
        [0x20, 0x40, 0x80, 0x200]
    );
    assert_eq!(
        [
            Actor::ACTIVE,
            Actor::ACTIVE_GEOMETRY,
            Actor::COLLIDES_WITH_MODEL,
            Actor::USES_BOUNDING_BOX
        ],
        [0x20, 0x40, 0x80, 0x200]
    );
    assert_eq!(LightDef::SKIP_FRAMES, 0x8);
    assert_eq!([PointLight::STATIC, PointLight::STATIC_INFLUENCE], [0x20, 0x40]);
    assert_eq!(DirectionalLight::STATIC, 0x20);
    assert_eq!(ColorTrackDef::HAS_ALPHA, 0x1);
    assert_eq!(
        [
            Mesh::CENTER_IS_VALID,
            Mesh::RADIUS_IS_VALID,
            Mesh::BOX_IS_VALID,
            Mesh::BELONGS_TO_REGION,
            Mesh::COLLIDES_WITH_OWN_MESH
        ],
        [0x1, 0x2, 0x4000, 0x8000, 0x1_0000]
    );
    assert_eq!(Triangle::PASSABLE, 0x10);
    assert_eq!([FloatMesh::CENTER_IS_VALID, FloatMesh::RADIUS_IS_VALID], [0x1, 0x2]);
    assert_eq!([Region::FOG, Region::GOURAUD, Region::WORD_CODED_VISIBILITY], [0x8, 0x10, 0x20]);
    assert_eq!(Wall::FLOOR, 0x1);
    let cloud_flags = [
        ParticleCloud::CLOUD_FREE,
        ParticleCloud::CLOUD_COLLIDE,
        ParticleCloud::CLOUD_RESPAWN,
        ParticleCloud::CLOUD_VIEW_RELATIVE_X,
        ParticleCloud::CLOUD_VIEW_RELATIVE_Y,
        ParticleCloud::CLOUD_VIEW_RELATIVE_Z,
        ParticleCloud::CLOUD_VIEW_WARP,
        ParticleCloud::CLOUD_BROWNIAN,
        ParticleCloud::CLOUD_FADE,
        ParticleCloud::CLOUD_BOUNDING_BOX,
        ParticleCloud::CLOUD_UPDATE_BOX,
        ParticleCloud::CLOUD_POINT_GRAVITY,
        ParticleCloud::CLOUD_GRAVITY,
        ParticleCloud::CLOUD_FREE_DEFINITION,
        ParticleCloud::CLOUD_OBJECT_RELATIVE,
        ParticleCloud::CLOUD_PARENT_RELATIVE,
        ParticleCloud::CLOUD_SPAWN_SCALE_RELATIVE,
        ParticleCloud::CLOUD_HIDE_WITH_OWNER,
    ];
    assert_eq!(cloud_flags, std::array::from_fn::<u32, 18, _>(|bit| 1 << bit));
}
