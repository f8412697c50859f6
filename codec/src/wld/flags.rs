//! The known bits of each record's `flags`, with the meanings that the record's sources give.
//!
//! `#[record]` adds a `HAS_…` for each bit that says whether a field is present.

use super::records::*;
use crate::tree::named_bits;

named_bits! {
    impl SimpleSpriteDef in flags {
        /// There is a setting for skipping frames.
        pub const HAS_SKIP_FRAMES: u32 = 0x10;
        /// That setting is on.
        pub const SKIP_FRAMES: u32 = 0x40;
    }

    impl SimpleSprite in flags {
        /// There is a setting for skipping frames.
        pub const HAS_SKIP_FRAMES: u32 = SimpleSpriteDef::HAS_SKIP_FRAMES;
        /// That setting is on.
        pub const SKIP_FRAMES: u32 = SimpleSpriteDef::SKIP_FRAMES;
    }

    impl Material in flags {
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

    impl RenderInfo in flags {
        /// Both sides of a face are drawn.
        pub const TWO_SIDED: u32 = 0x40;
    }

    impl Pitch in heading_word {
        /// By quail, a view from the top or the bottom.
        pub const TOP_OR_BOTTOM: u32 = 1 << 31;
    }

    impl Sprite3dDef in flags {
        /// The game reads a plane after each node, which the record has no place for.
        pub const NODES_HAVE_PLANES: u32 = 0x40;
    }

    impl Sprite4dDef in flags {
        /// Frames are skipped.
        pub const SKIP_FRAMES: u32 = 0x40;
    }

    impl ParticleCloud in cloud_flags {
        /// Particles are free.
        pub const CLOUD_FREE: u32 = 1 << 0;
        /// Particles collide.
        pub const CLOUD_COLLIDE: u32 = 1 << 1;
        /// Particles respawn.
        pub const CLOUD_RESPAWN: u32 = 1 << 2;
        /// Particles are relative to the view along X.
        pub const CLOUD_VIEW_RELATIVE_X: u32 = 1 << 3;
        /// Particles are relative to the view along Y.
        pub const CLOUD_VIEW_RELATIVE_Y: u32 = 1 << 4;
        /// Particles are relative to the view along Z.
        pub const CLOUD_VIEW_RELATIVE_Z: u32 = 1 << 5;
        /// Particles warp with the view.
        pub const CLOUD_VIEW_WARP: u32 = 1 << 6;
        /// Particles move at random.
        pub const CLOUD_BROWNIAN: u32 = 1 << 7;
        /// Particles fade.
        pub const CLOUD_FADE: u32 = 1 << 8;
        /// Particles have a bounding box.
        pub const CLOUD_BOUNDING_BOX: u32 = 1 << 9;
        /// Particles update that box.
        pub const CLOUD_UPDATE_BOX: u32 = 1 << 10;
        /// Particles fall towards a point.
        pub const CLOUD_POINT_GRAVITY: u32 = 1 << 11;
        /// Particles fall.
        pub const CLOUD_GRAVITY: u32 = 1 << 12;
        /// Particles have a free definition.
        pub const CLOUD_FREE_DEFINITION: u32 = 1 << 13;
        /// Particles are relative to the object.
        pub const CLOUD_OBJECT_RELATIVE: u32 = 1 << 14;
        /// Particles are relative to the parent.
        pub const CLOUD_PARENT_RELATIVE: u32 = 1 << 15;
        /// Particles are relative to the spawn scale.
        pub const CLOUD_SPAWN_SCALE_RELATIVE: u32 = 1 << 16;
        /// Particles hide with their owner.
        pub const CLOUD_HIDE_WITH_OWNER: u32 = 1 << 17;
    }

    impl Skeleton in flags {
        /// Goes with a volume of the bones' meshes.
        pub const COLLIDES_WITH_BONE_MESHES: u32 = 0x2_0000;
    }

    impl Track in flags {
        /// It plays backwards.
        pub const REVERSE: u32 = 0x2;
        /// Poses between frames are interpolated.
        pub const INTERPOLATE: u32 = 0x4;
    }

    impl ActorDef in flags {
        /// It is active.
        pub const ACTIVE: u32 = 0x20;
        /// Its geometry is active.
        pub const ACTIVE_GEOMETRY: u32 = 0x40;
        /// Collisions use the model itself.
        pub const COLLIDES_WITH_MODEL: u32 = 0x80;
        /// A bounding box is used.
        pub const USES_BOUNDING_BOX: u32 = 0x200;
    }

    impl Actor in flags {
        /// It is active.
        pub const ACTIVE: u32 = ActorDef::ACTIVE;
        /// Its geometry is active.
        pub const ACTIVE_GEOMETRY: u32 = ActorDef::ACTIVE_GEOMETRY;
        /// Collisions use the model itself.
        pub const COLLIDES_WITH_MODEL: u32 = ActorDef::COLLIDES_WITH_MODEL;
        /// A bounding box is used.
        pub const USES_BOUNDING_BOX: u32 = ActorDef::USES_BOUNDING_BOX;
    }

    impl PolyhedronDef in flags {
        /// Derived from the first face, if there is one.
        pub const FACES_HAVE_PLANES: u32 = 0x2;
    }

    impl LightDef in flags {
        /// Real files always set it. Some readers look for `levels` only if it is set.
        pub const HAS_LEVELS: u32 = 0x4;
        /// Frames are skipped.
        pub const SKIP_FRAMES: u32 = 0x8;
    }

    impl PointLight in flags {
        /// The light is static.
        pub const STATIC: u32 = 0x20;
        /// Its influence is static.
        pub const STATIC_INFLUENCE: u32 = 0x40;
    }

    impl DirectionalLight in flags {
        /// The light is static.
        pub const STATIC: u32 = 0x20;
    }

    impl ColorTrackDef in flags {
        /// The colours have alpha.
        pub const HAS_ALPHA: u32 = 0x1;
    }

    impl Mesh in flags {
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

    impl Triangle in flags {
        /// It can be walked through.
        pub const PASSABLE: u16 = 0x10;
    }

    impl FloatMesh in flags {
        /// `center` is valid.
        pub const CENTER_IS_VALID: u32 = 0x1;
        /// `radius` is valid.
        pub const RADIUS_IS_VALID: u32 = 0x2;
    }

    impl Region in flags {
        /// It has fog.
        pub const FOG: u32 = 0x8;
        /// It is Gouraud shaded.
        pub const GOURAUD: u32 = 0x10;
        /// Visibility is run-length coded in words.
        pub const WORD_CODED_VISIBILITY: u32 = 0x20;
        /// Visibility is run-length coded. Derived from the first list, if there is one.
        pub const RUN_LENGTH_VISIBILITY: u32 = 0x80;
    }

    impl Wall in flags {
        /// It is a floor.
        pub const FLOOR: u32 = 0x1;
    }
}
