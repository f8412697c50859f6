//! A fragment, and the table of its types.

use std::fmt;

use super::Opaque;
use super::records::*;
use super::reference::targets;
use super::spelling::Padding;
use crate::Name;
use crate::core::union::union;

/// A fragment's identity: its number, from 1, when it was read. It stays as others come and go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FragmentId(pub u32);

impl fmt::Display for FragmentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for FragmentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One item of a WLD.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub(super) id: FragmentId,
    /// What it holds.
    pub body: Body,
    pub(super) padding: Padding,
}

impl Fragment {
    /// The id by which references name it.
    pub fn id(&self) -> FragmentId {
        self.id
    }

    /// Its name. `None` if its type has no such field.
    pub fn name(&self) -> Option<&Name> {
        self.body.name()
    }
}

/// For messages: `fragment 12 (mesh "TREE_DMSPRITEDEF")`.
impl Fragment {
    /// `#4 material FUR_MDF`: its id, type and name, for people to read.
    pub fn label(&self) -> String {
        let label = format!("#{} {}", self.id, self.body.type_name());
        match self.name().and_then(Name::as_bytes) {
            Some(name) => format!("{label} {}", name.escape_ascii()),
            None => label,
        }
    }
}

impl fmt::Display for Fragment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "fragment {} ({}", self.id, self.body.type_name())?;
        match self.name().filter(|name| name.as_bytes().is_some()) {
            Some(name) => write!(f, " {name:?})"),
            None => f.write_str(")"),
        }
    }
}

macro_rules! fragment_types {
    ($($tag:literal $json:literal $record:ident($held:ty) $($name:ident)?;)*) => {
        union! {
            /// What a fragment holds: a record for each type that has a known layout.
            Body tagged by u32, in super::Links { $($record($held) = $tag, $json;)* }
            else {
                /// Any other type, or a body that does not fit its type's layout.
                Opaque = "opaque"
            }
        }

        targets! { $($record = [$tag];)* }

        impl Body {
            fn name(&self) -> Option<&Name> {
                match self {
                    $(Self::$record(_record) => None$(.or(Some(&_record.$name)))?,)*
                    Self::Opaque(opaque) => opaque.name.as_ref(),
                }
            }

            pub(super) fn name_mut(&mut self) -> Option<&mut Name> {
                match self {
                    $(Self::$record(_record) => None$(.or(Some(&mut _record.$name)))?,)*
                    Self::Opaque(opaque) => opaque.name.as_mut(),
                }
            }
        }
    };
}

fragment_types! {
    0x01 "default_palette_file" DefaultPaletteFile(DefaultPaletteFile);
    0x03 "bitmap_info" BitmapInfo(BitmapInfo) name;
    0x04 "simple_sprite_def" SimpleSpriteDef(SimpleSpriteDef) name;
    0x05 "simple_sprite" SimpleSprite(SimpleSprite) name;
    0x06 "sprite_2d_def" Sprite2dDef(Box<Sprite2dDef>) name;
    0x07 "sprite_2d" Sprite2d(Sprite2d) name;
    0x08 "sprite_3d_def" Sprite3dDef(Box<Sprite3dDef>) name;
    0x09 "sprite_3d" Sprite3d(Sprite3d) name;
    0x0A "sprite_4d_def" Sprite4dDef(Box<Sprite4dDef>) name;
    0x0B "sprite_4d" Sprite4d(Sprite4d) name;
    0x0C "particle_sprite_def" ParticleSpriteDef(Box<ParticleSpriteDef>) name;
    0x0D "particle_sprite" ParticleSprite(ParticleSprite) name;
    0x0F "composite_sprite" CompositeSprite(CompositeSprite) name;
    0x10 "skeleton" Skeleton(Box<Skeleton>) name;
    0x11 "skeleton_instance" SkeletonInstance(SkeletonInstance) name;
    0x12 "track_def" TrackDef(TrackDef) name;
    0x13 "track" Track(Track) name;
    0x14 "actor_def" ActorDef(Box<ActorDef>) name;
    0x15 "actor" Actor(Box<Actor>) name;
    0x16 "sphere" Sphere(Sphere) name;
    0x17 "polyhedron_def" PolyhedronDef(Box<PolyhedronDef>) name;
    0x18 "polyhedron" Polyhedron(Polyhedron) name;
    0x19 "sphere_list_def" SphereListDef(SphereListDef) name;
    0x1A "sphere_list" SphereList(SphereList) name;
    0x1B "light_def" LightDef(Box<LightDef>) name;
    0x1C "light" Light(Light) name;
    0x1E "wav_info" WavInfo(WavInfo) name;
    0x21 "world_tree" WorldTree(WorldTree) name;
    0x22 "region" Region(Box<Region>) name;
    0x26 "blit_sprite_def" BlitSpriteDef(BlitSpriteDef) name;
    0x27 "blit_sprite" BlitSprite(BlitSprite) name;
    0x28 "point_light" PointLight(Box<PointLight>) name;
    0x29 "zone" Zone(Box<Zone>) name;
    0x2A "ambient_light" AmbientLight(AmbientLight) name;
    0x2B "directional_light" DirectionalLight(DirectionalLight) name;
    0x2C "float_mesh" FloatMesh(Box<FloatMesh>) name;
    0x2D "mesh_instance" MeshInstance(MeshInstance) name;
    0x2E "float_vertex_animation" FloatVertexAnimation(FloatVertexAnimation) name;
    0x2F "vertex_animation_instance" VertexAnimationInstance(VertexAnimationInstance) name;
    0x30 "material" Material(Material) name;
    0x31 "material_palette" MaterialPalette(MaterialPalette) name;
    0x32 "color_track_def" ColorTrackDef(ColorTrackDef) name;
    0x33 "color_track" ColorTrack(ColorTrack) name;
    0x34 "particle_cloud" ParticleCloud(Box<ParticleCloud>) name;
    0x35 "global_ambient" GlobalAmbient(GlobalAmbient);
    0x36 "mesh" Mesh(Box<Mesh>) name;
    0x37 "vertex_animation" VertexAnimation(VertexAnimation) name;
}
