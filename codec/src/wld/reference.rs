//! Names and references as they stand in fragments.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::FragmentId;
use super::numbering::Numbering;
use crate::Name;
use crate::core::binary::le_i32;
use crate::core::declared::*;
use crate::core::error::error;
use crate::core::input::{recast, span};
use crate::core::name::Repr;
use crate::core::pool::{Pool, PoolWriter};
use crate::core::text::quoted;

/// What names and references lead to, while a file is read.
#[derive(Default)]
pub(crate) struct Links {
    pub(super) pool: Option<Arc<Pool>>,
    pub(super) fragment_count: u32,
}

/// What gives names their offsets and references their numbers, while a file is written.
#[derive(Default)]
pub(crate) struct LinkWriter {
    pub(super) pool: PoolWriter,
    pub(super) numbering: Numbering,
}

impl Scope for Links {
    type Writer = LinkWriter;
}

/// Where a reference leads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Link {
    /// Nowhere.
    #[default]
    None,
    /// To a fragment of this file. Writing turns the id into the fragment's current number.
    Id(FragmentId),
    /// To a fragment by name, usually one in another file.
    Name(Name),
    /// The file had this number, which is past its last fragment.
    Dangling(u32),
}

/// A reference to a `T`. The type guides [`Wld::resolve`](super::Wld::resolve) and validation;
/// a file in which it leads to something else still reads and writes.
pub struct Ref<T> {
    /// Where it leads.
    pub link: Link,
    target: PhantomData<fn() -> T>,
}

/// What a [`Ref`] can lead to: a fragment's record, or one of the groups in [`target`].
pub trait Target: sealed::Sealed {
    /// The type ids that are allowed. Empty allows any.
    const TYPE_IDS: &'static [u32];
}

pub(super) mod sealed {
    pub trait Sealed {}
}

/// Implements [`Target`].
macro_rules! targets {
    ($($target:ty = $ids:expr;)*) => {$(
        impl $crate::wld::reference::sealed::Sealed for $target {}
        impl $crate::wld::Target for $target {
            const TYPE_IDS: &'static [u32] = &$ids;
        }
    )*};
}
pub(super) use targets;

/// Groups of fragment types, for the references that allow more than one.
pub mod target {
    macro_rules! groups {
        ($($(#[$doc:meta])* $group:ident = $ids:expr;)*) => {
            $($(#[$doc])* #[derive(Debug)] pub enum $group {})*
            targets! { $($group = $ids;)* }
        };
    }

    groups! {
        /// Any fragment: no source says which types are allowed.
        AnyFragment = [];
        /// A `Mesh` or a `FloatMesh`.
        AnyMesh = [0x36, 0x2C];
        /// A `VertexAnimation` or a `FloatVertexAnimation`.
        AnyVertexAnimation = [0x37, 0x2E];
        /// A `MeshInstance`, `SkeletonInstance`, `BlitSprite`, `Sprite3d` or `Sprite2d`.
        ActorSprite = [0x2D, 0x11, 0x27, 0x09, 0x07];
        /// A `MeshInstance`, `ParticleCloud` or `SkeletonInstance`.
        BoneSprite = [0x2D, 0x34, 0x11];
        /// A `Polyhedron`, `Sphere` or `SphereList`.
        CollisionVolume = [0x18, 0x16, 0x1A];
        /// Type 0x0E, which has no known layout.
        CompositeSpriteDef = [0x0E];
    }
}

impl<T> From<Link> for Ref<T> {
    fn from(link: Link) -> Self {
        Self { link, target: PhantomData }
    }
}

impl<T> From<FragmentId> for Ref<T> {
    fn from(id: FragmentId) -> Self {
        Link::Id(id).into()
    }
}

impl<T> From<Name> for Ref<T> {
    fn from(name: Name) -> Self {
        Link::Name(name).into()
    }
}

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        self.link.clone().into()
    }
}

impl<T> Default for Ref<T> {
    fn default() -> Self {
        Link::None.into()
    }
}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.link == other.link
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.link.fmt(f)
    }
}

/// What a model collides as.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Volume {
    /// A collision volume, or nothing.
    Ref(Ref<target::CollisionVolume>),
    /// The mesh itself: -2.
    OwnMesh,
    /// The bones' meshes: -3.
    BoneMeshes,
}

impl Default for Volume {
    fn default() -> Self {
        Self::Ref(Ref::default())
    }
}

const OWN_MESH: i32 = -2;
const BONE_MESHES: i32 = -3;
/// Offset 0 means no name, and in a volume two more offsets are markers.
const NO_NAME: &[u32] = &[0];
const NO_NAME_OR_MARKER: &[u32] = &[0, OWN_MESH.unsigned_abs(), BONE_MESHES.unsigned_abs()];

/// How the byte map words a reference.
trait Shown {
    fn shown(&self) -> String;
}

impl Shown for Name {
    fn shown(&self) -> String {
        match self.as_unresolved() {
            Some(stored) => format!("{stored}, which leads to no name"),
            None => self.as_bytes().map_or("none".into(), quoted),
        }
    }
}

impl Shown for Link {
    fn shown(&self) -> String {
        match self {
            Self::None => "none".into(),
            Self::Id(id) => format!("#{id}"),
            Self::Name(name) => name.shown(),
            Self::Dangling(number) => format!("#{number}, which the file lacks"),
        }
    }
}

impl<T> Shown for Ref<T> {
    fn shown(&self) -> String {
        self.link.shown()
    }
}

impl Shown for Volume {
    fn shown(&self) -> String {
        match self {
            Self::Ref(reference) => reference.shown(),
            Self::OwnMesh => "its own mesh".into(),
            Self::BoneMeshes => "its bones' meshes".into(),
        }
    }
}

/// Every kind of reference is an `i32`.
///
/// ```text
///  0   nothing
/// -n   the string at offset n of the pool
///  n   the nth fragment, from 1
/// ```
#[inline(always)]
fn reference<'a, O: Observer, T: Shown>(
    meaning: impl Fn(i32, &Links) -> T,
) -> impl Parser<Input<'a, O, Links>, T, Error> {
    let resolved = move |input: &mut Input<'a, O, Links>| {
        le_i32(input).map(|stored| meaning(stored, &input.state.scope))
    };
    recast(Role::Reference, span(resolved, T::shown))
}

#[inline]
fn name(stored: i32, links: &Links) -> Name {
    match stored {
        0 => Name::NONE,
        ..0 => Name::resolve(links.pool.as_ref(), stored.unsigned_abs(), stored.into()),
        _ => Name::unresolved(stored.into()),
    }
}

#[inline]
fn link(stored: i32, links: &Links) -> Link {
    match stored.unsigned_abs() {
        0 => Link::None,
        _ if stored < 0 => Link::Name(name(stored, links)),
        number if number <= links.fragment_count => Link::Id(FragmentId(number)),
        number => Link::Dangling(number),
    }
}

#[inline]
fn name_number(name: &Name, output: &mut Output<Links>, reserved: &[u32]) -> Result<i32> {
    match name.0 {
        Repr::None => Ok(0),
        Repr::Pooled(ref pool, offset) => output
            .scope
            .pool
            .place(pool, offset, reserved)
            .map(|offset| (offset as i32).wrapping_neg()),
        Repr::Unresolved(stored) => match i32::try_from(stored) {
            Ok(positive @ 1..) => Ok(positive),
            Ok(negative) if !reserved.contains(&negative.unsigned_abs()) => {
                output.scope.pool.note_unresolved(negative.unsigned_abs());
                Ok(negative)
            }
            _ => Err(error!(Unencodable, "{stored} cannot stand for an unresolved name here")),
        },
    }
}

#[inline]
fn link_number(link: &Link, output: &mut Output<Links>, reserved: &[u32]) -> Result<i32> {
    match link {
        Link::None => Ok(0),
        Link::Id(id) => output
            .scope
            .numbering
            .number(id.0)
            .map(|number| number as i32)
            .ok_or_else(|| error!(Refused, "refers to the id {id}, which is not in the file")),
        Link::Name(name) if name.as_unresolved() > Some(0) => {
            Err(error!(Unencodable, "a positive number is not a name"))
        }
        Link::Name(name) => name_number(name, output, reserved),
        Link::Dangling(number) => {
            let dangles =
                i32::try_from(*number).ok().filter(|_| *number > output.scope.numbering.len());
            dangles.ok_or_else(|| error!(Unencodable, "{number} is no longer a dangling reference"))
        }
    }
}

impl Wire<Links> for Name {
    const MIN_SIZE: usize = 4;

    #[inline]
    fn parser<'a, O: Observer>(_: u32) -> impl Parser<Input<'a, O, Links>, Self, Error> {
        reference(name)
    }

    #[inline]
    fn write(&self, output: &mut Output<Links>, _: u32) -> Result<()> {
        name_number(self, output, NO_NAME).map(|number| output.put(&number))
    }
}

impl<T> Wire<Links> for Ref<T> {
    const MIN_SIZE: usize = 4;

    #[inline]
    fn parser<'a, O: Observer>(_: u32) -> impl Parser<Input<'a, O, Links>, Self, Error> {
        reference(link).map(Self::from)
    }

    #[inline]
    fn write(&self, output: &mut Output<Links>, _: u32) -> Result<()> {
        link_number(&self.link, output, NO_NAME).map(|number| output.put(&number))
    }
}

impl Wire<Links> for Volume {
    const MIN_SIZE: usize = 4;

    fn parser<'a, O: Observer>(_: u32) -> impl Parser<Input<'a, O, Links>, Self, Error> {
        reference(|stored, links| match stored {
            OWN_MESH => Self::OwnMesh,
            BONE_MESHES => Self::BoneMeshes,
            _ => Self::Ref(link(stored, links).into()),
        })
    }

    fn write(&self, output: &mut Output<Links>, _: u32) -> Result<()> {
        let number = match self {
            Self::Ref(volume) => link_number(&volume.link, output, NO_NAME_OR_MARKER)?,
            Self::OwnMesh => OWN_MESH,
            Self::BoneMeshes => BONE_MESHES,
        };
        output.put(&number);
        Ok(())
    }
}
