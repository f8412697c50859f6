//! Instances: a small fragment that stands between a definition and its users.

use super::prelude::*;

macro_rules! instances {
    ($($(#[doc = $doc:literal])* $instance:ident -> $definition:ident;)*) => {$(
        $(#[doc = $doc])*
        #[record]
        pub struct $instance {
            /// None in real files.
            name: Name,
            /// What this is an instance of.
            definition: Ref<$definition>,
            /// 0 in real files, except in a simple sprite.
            flags: u32,
        }
    )*};
}

instances! {
    /// 0x05 SIMPLESPRITEINST: 56,021 real. Flag 0x10 says that a skip-frames setting exists, and 0x40 turns it on.
    SimpleSprite -> SimpleSpriteDef;
    /// 0x07 2DSPRITE: 18 real.
    Sprite2d -> Sprite2dDef;
    /// 0x09 3DSPRITE: 88 real.
    Sprite3d -> Sprite3dDef;
    /// 0x0B 4DSPRITE: one sample.
    Sprite4d -> Sprite4dDef;
    /// 0x0D PARTICLESPRITE: one sample.
    ParticleSprite -> ParticleSpriteDef;
    /// 0x0F COMPOSITESPRITE: none seen; from quail and the loader.
    CompositeSprite -> CompositeSpriteDef;
    /// 0x11 HIERARCHICALSPRITE: 1,894 real.
    SkeletonInstance -> Skeleton;
    /// 0x1A SPHERELIST: one sample.
    SphereList -> SphereListDef;
    /// 0x1C LIGHT: 19,574 real.
    Light -> LightDef;
    /// 0x27 BLITSPRITE: 102 real.
    BlitSprite -> BlitSpriteDef;
    /// 0x2D DMSPRITE: 6,992 real.
    MeshInstance -> AnyMesh;
    /// 0x2F DMTRACK: 64 real.
    VertexAnimationInstance -> AnyVertexAnimation;
    /// 0x33 DMRGBTRACK: 53,867 real.
    ColorTrack -> ColorTrackDef;
}
