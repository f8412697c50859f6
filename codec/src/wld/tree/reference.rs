//! The view of references and volumes. The spelling of either is that of the name in it.

use std::borrow::Cow;

use super::fragment::build_id;
use crate::tree::Reference;
use crate::tree::implement::*;
use crate::wld::target::CollisionVolume;
use crate::wld::{FragmentId, Link, Ref, Target, Volume};
use crate::{Name, Result};

const OWN_MESH: &str = "own_mesh";
const BONE_MESHES: &str = "bone_meshes";

impl<T: Target> Node for Ref<T> {
    #[inline]
    fn view(&self) -> Value<'_> {
        Value::Reference(match &self.link {
            Link::None => Reference::None,
            Link::Id(id) => Reference::Id(id.0),
            Link::Name(name) => Reference::Name(Cow::Borrowed(name)),
            Link::Dangling(number) => Reference::Dangling(*number),
        })
    }

    fn spelling(&self) -> Value<'_> {
        let Link::Name(name) = &self.link else { return Value::Absent };
        name.spelling()
    }

    fn respell(&mut self, spelling: &Value<'_>) -> Result<()> {
        let Link::Name(name) = &mut self.link else { return Ok(()) };
        name.respell(spelling)
    }

    fn forget_spelling(&mut self) {
        if let Link::Name(name) = &mut self.link {
            name.forget_spelling();
        }
    }
}

impl<T: Target> Typed for Ref<T> {
    const TYPE: &'static Type = &Type::Reference { targets: T::TYPE_IDS, markers: &[] };
    const SPELLING: &'static Type = Name::SPELLING;

    fn build(value: &Value<'_>) -> Result<Self> {
        link(value, Self::TYPE).map(Self::from)
    }
}

fn link(value: &Value<'_>, ty: &Type) -> Result<Link> {
    Ok(match value {
        Value::Absent | Value::Reference(Reference::None) => Link::None,
        Value::Reference(Reference::Id(id)) => Link::Id(FragmentId(*id)),
        Value::Reference(Reference::Dangling(number)) => Link::Dangling(*number),
        Value::Reference(Reference::Name(name)) => Link::Name(Name::clone(name)),
        Value::Integer(_) => Link::Id(FragmentId(build_id(value)?)),
        Value::Name(_) | Value::Text(_) => Link::Name(Name::build(value)?),
        _ => return Err(value.is_not(ty)),
    })
}

impl Node for Volume {
    fn view(&self) -> Value<'_> {
        match self {
            Self::Ref(volume) => volume.view(),
            Self::OwnMesh => Reference::Marker(OWN_MESH).into(),
            Self::BoneMeshes => Reference::Marker(BONE_MESHES).into(),
        }
    }

    fn spelling(&self) -> Value<'_> {
        let Self::Ref(volume) = self else { return Value::Absent };
        volume.spelling()
    }

    fn respell(&mut self, spelling: &Value<'_>) -> Result<()> {
        let Self::Ref(volume) = self else { return Ok(()) };
        volume.respell(spelling)
    }

    fn forget_spelling(&mut self) {
        if let Self::Ref(volume) = self {
            volume.forget_spelling();
        }
    }
}

impl Typed for Volume {
    const TYPE: &'static Type =
        &Type::Reference { targets: CollisionVolume::TYPE_IDS, markers: &[OWN_MESH, BONE_MESHES] };
    const SPELLING: &'static Type = Name::SPELLING;

    fn build(value: &Value<'_>) -> Result<Self> {
        Ok(match value {
            Value::Reference(Reference::Marker(OWN_MESH)) => Self::OwnMesh,
            Value::Reference(Reference::Marker(BONE_MESHES)) => Self::BoneMeshes,
            _ => Self::Ref(link(value, Self::TYPE)?.into()),
        })
    }
}
