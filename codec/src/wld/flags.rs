//! The known bits of each record's `flags`, with the meanings that the record's sources give.
//!
//! `#[record]` adds a `HAS_…` for each bit that says whether a field is present.

use super::records::*;

impl SimpleSpriteDef {
    /// There is a setting for skipping frames.
    pub const HAS_SKIP_FRAMES: u32 = 0x10;
    /// That setting is on.
    pub const SKIP_FRAMES: u32 = 0x40;
}

impl SimpleSprite {
    /// There is a setting for skipping frames.
    pub const HAS_SKIP_FRAMES: u32 = SimpleSpriteDef::HAS_SKIP_FRAMES;
    /// That setting is on.
    pub const SKIP_FRAMES: u32 = SimpleSpriteDef::SKIP_FRAMES;
}

impl Material {
    /// Both sides of a face are drawn.
    ///
    /// ```
    /// use worldcodec::wld::{Material, Wld};
    ///
    /// let mut leaves = Material::default();
    /// leaves.flags = Material::TWO_SIDED;
    /// leaves.uv_shift = Some([0.0; 2]);
    /// let mut wld = Wld::new();
    /// wld.push(leaves);
    ///
    /// let wld = Wld::decode(&wld.encode()?)?;
    /// let flags = wld.all::<Material>().next().unwrap().flags;
    /// assert_eq!(flags, Material::TWO_SIDED | Material::HAS_UV_SHIFT);
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub const TWO_SIDED: u32 = 0x1;
}

impl RenderInfo {
    /// Both sides of a face are drawn.
    pub const TWO_SIDED: u32 = 0x40;
}

impl Pitch {
    /// In `heading_word`: by quail, a view from the top or the bottom.
    pub const TOP_OR_BOTTOM: u32 = 1 << 31;
}

impl Sprite3dDef {
    /// The game reads a plane after each node, which the record has no place for.
    pub const NODES_HAVE_PLANES: u32 = 0x40;
}

impl Sprite4dDef {
    /// Frames are skipped.
    pub const SKIP_FRAMES: u32 = 0x40;
}

impl ParticleCloud {
    /// In `cloud_flags`: particles are free.
    pub const CLOUD_FREE: u32 = 1 << 0;
    /// In `cloud_flags`: particles collide.
    pub const CLOUD_COLLIDE: u32 = 1 << 1;
    /// In `cloud_flags`: particles respawn.
    pub const CLOUD_RESPAWN: u32 = 1 << 2;
    /// In `cloud_flags`: particles are relative to the view along X.
    pub const CLOUD_VIEW_RELATIVE_X: u32 = 1 << 3;
    /// In `cloud_flags`: particles are relative to the view along Y.
    pub const CLOUD_VIEW_RELATIVE_Y: u32 = 1 << 4;
    /// In `cloud_flags`: particles are relative to the view along Z.
    pub const CLOUD_VIEW_RELATIVE_Z: u32 = 1 << 5;
    /// In `cloud_flags`: particles warp with the view.
    pub const CLOUD_VIEW_WARP: u32 = 1 << 6;
    /// In `cloud_flags`: particles move at random.
    pub const CLOUD_BROWNIAN: u32 = 1 << 7;
    /// In `cloud_flags`: particles fade.
    pub const CLOUD_FADE: u32 = 1 << 8;
    /// In `cloud_flags`: particles have a bounding box.
    pub const CLOUD_BOUNDING_BOX: u32 = 1 << 9;
    /// In `cloud_flags`: particles update that box.
    pub const CLOUD_UPDATE_BOX: u32 = 1 << 10;
    /// In `cloud_flags`: particles fall towards a point.
    pub const CLOUD_POINT_GRAVITY: u32 = 1 << 11;
    /// In `cloud_flags`: particles fall.
    pub const CLOUD_GRAVITY: u32 = 1 << 12;
    /// In `cloud_flags`: particles have a free definition.
    pub const CLOUD_FREE_DEFINITION: u32 = 1 << 13;
    /// In `cloud_flags`: particles are relative to the object.
    pub const CLOUD_OBJECT_RELATIVE: u32 = 1 << 14;
    /// In `cloud_flags`: particles are relative to the parent.
    pub const CLOUD_PARENT_RELATIVE: u32 = 1 << 15;
    /// In `cloud_flags`: particles are relative to the spawn scale.
    pub const CLOUD_SPAWN_SCALE_RELATIVE: u32 = 1 << 16;
    /// In `cloud_flags`: particles hide with their owner.
    pub const CLOUD_HIDE_WITH_OWNER: u32 = 1 << 17;
}

impl Skeleton {
    /// Goes with a volume of the bones' meshes.
    pub const COLLIDES_WITH_BONE_MESHES: u32 = 0x2_0000;
}

impl Track {
    /// It plays backwards.
    pub const REVERSE: u32 = 0x2;
    /// Poses between frames are interpolated.
    pub const INTERPOLATE: u32 = 0x4;
}

impl ActorDef {
    /// It is active.
    pub const ACTIVE: u32 = 0x20;
    /// Its geometry is active.
    pub const ACTIVE_GEOMETRY: u32 = 0x40;
    /// Collisions use the model itself.
    pub const COLLIDES_WITH_MODEL: u32 = 0x80;
    /// A bounding box is used.
    pub const USES_BOUNDING_BOX: u32 = 0x200;
}

impl Actor {
    /// It is active.
    pub const ACTIVE: u32 = ActorDef::ACTIVE;
    /// Its geometry is active.
    pub const ACTIVE_GEOMETRY: u32 = ActorDef::ACTIVE_GEOMETRY;
    /// Collisions use the model itself.
    pub const COLLIDES_WITH_MODEL: u32 = ActorDef::COLLIDES_WITH_MODEL;
    /// A bounding box is used.
    pub const USES_BOUNDING_BOX: u32 = ActorDef::USES_BOUNDING_BOX;
}

impl PolyhedronDef {
    /// Derived from the first face, if there is one.
    pub const FACES_HAVE_PLANES: u32 = 0x2;
}

impl LightDef {
    /// Real files always set it. Some readers look for `levels` only if it is set.
    pub const HAS_LEVELS: u32 = 0x4;
    /// Frames are skipped.
    pub const SKIP_FRAMES: u32 = 0x8;
}

impl PointLight {
    /// The light is static.
    pub const STATIC: u32 = 0x20;
    /// Its influence is static.
    pub const STATIC_INFLUENCE: u32 = 0x40;
}

impl DirectionalLight {
    /// The light is static.
    pub const STATIC: u32 = 0x20;
}

impl ColorTrackDef {
    /// The colours have alpha.
    pub const HAS_ALPHA: u32 = 0x1;
}

impl Mesh {
    /// `center` is valid.
    pub const CENTER_IS_VALID: u32 = 0x1;
    /// `radius` is valid.
    pub const RADIUS_IS_VALID: u32 = 0x2;
    /// `bounding_box` is valid.
    pub const BOX_IS_VALID: u32 = 0x4000;
    /// Real files set it only on a region's mesh.
    pub const BELONGS_TO_REGION: u32 = 0x8000;
    /// Goes with a volume of the mesh itself.
    pub const COLLIDES_WITH_OWN_MESH: u32 = 0x1_0000;
}

impl Triangle {
    /// It can be walked through.
    pub const PASSABLE: u16 = 0x10;
}

impl FloatMesh {
    /// `center` is valid.
    pub const CENTER_IS_VALID: u32 = 0x1;
    /// `radius` is valid.
    pub const RADIUS_IS_VALID: u32 = 0x2;
}

impl Region {
    /// It has fog.
    pub const FOG: u32 = 0x8;
    /// It is Gouraud shaded.
    pub const GOURAUD: u32 = 0x10;
    /// Visibility is run-length coded in words.
    pub const WORD_CODED_VISIBILITY: u32 = 0x20;
    /// Visibility is run-length coded. Derived from the first list, if there is one.
    pub const RUN_LENGTH_VISIBILITY: u32 = 0x80;
}

impl Wall {
    /// It is a floor.
    pub const FLOOR: u32 = 0x1;
}
