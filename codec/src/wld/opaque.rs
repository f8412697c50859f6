//! Fragments that are kept as bytes, and why.

use worldcodec_derive::Tree;

use super::spelling::FRAME_LEN;
use super::{BitmapInfo, Body, Links};
use crate::Name;
use crate::core::byte_map::Silent;
use crate::core::declared::*;
use crate::core::input::{open_at, rest};

/// A fragment that is kept as bytes: its type has no known layout, it is another game's use of
/// the id, or it does not fit its layout. Any references in it cannot be seen or renumbered.
///
/// One that is made by hand must be what a reader would make of its bytes, or else it breaks
/// `wld.misread-opaque`: they must fit no known layout, and have a `name` if their type has one.
#[derive(Clone, Debug, Default, PartialEq, Tree)]
#[tree(layout)]
#[non_exhaustive]
pub struct Opaque {
    /// The fragment's type.
    pub type_id: u32,
    /// The leading name, where the type has one.
    pub name: Option<Name>,
    /// The rest of the body, padding included.
    pub data: Vec<u8>,
}

pub(super) enum Reason {
    NoKnownLayout,
    OtherGame(&'static str),
    /// The path and offset count from the start of the fragment.
    Misfit(Error),
    /// A reader would not keep these bytes as they are given: it would take them for this.
    Misread(String),
}

/// Other games put their own records under the id of the float mesh.
const FLOAT_MESH: u32 = 0x2C;
const NAMELESS_TYPES: [u32; 3] = [0x01, 0x02, 0x35];

/// Tanarus: a count and that many points. A name in its place would never be positive.
#[inline]
pub(super) fn is_tanarus_vertices(type_id: u32, body: &[u8]) -> bool {
    let count = || body.get(..4).map_or(0, i32::get);
    type_id == FLOAT_MESH && count() > 0 && body.len() as u64 == 4 + 12 * count() as u64
}

/// Return to Krondor: a bitmap's record, with one more word after the name.
fn is_krondor_bitmap(type_id: u32, body: &[u8]) -> bool {
    let input = &mut open_at::<_, Links>(body.get(4..).unwrap_or_default(), 0, Silent);
    let has_names = |bitmap: BitmapInfo| bitmap.files.iter().all(|file| !file.text.is_empty());
    type_id == FLOAT_MESH
        && BitmapInfo::parser(0).parse_next(input).is_ok_and(has_names)
        && input.len() < 4
}

/// How many bytes follow the fields of a body that fits its layout.
pub(super) fn tail_len(type_id: u32, body: &[u8], version: u32) -> Option<usize> {
    let input = &mut open_at(body, FRAME_LEN, Silent);
    Body::parse(type_id, input, version, &mut Opaque::default().into())?.ok()?;
    Some(input.len())
}

fn starts_with_name(type_id: u32, body: &[u8]) -> bool {
    body.len() >= 4 && !NAMELESS_TYPES.contains(&type_id) && !is_tanarus_vertices(type_id, body)
}

impl Opaque {
    pub(super) fn parse<O: Observer>(
        type_id: u32,
        input: &mut Input<'_, O, Links>,
    ) -> Result<Self> {
        let name =
            cond(starts_with_name(type_id, input), field("name", Role::Data, Name::parser(0)));
        let (name, data) = (name, field("data", Role::Opaque, rest)).parse_next(input)?;
        Ok(Self { type_id, name, data: data.to_vec() })
    }

    pub(super) fn write(&self, output: &mut Output<Links>) -> Result<()> {
        if let Some(name) = &self.name {
            name.write(output, 0).map_err(|error| error.within("name"))?;
        }
        output.bytes.extend_from_slice(&self.data);
        Ok(())
    }

    pub(super) fn tag(&self) -> u32 {
        self.type_id
    }

    pub(super) fn size(&self) -> usize {
        self.data.len() + if self.name.is_some() { 4 } else { 0 }
    }

    pub(super) fn reason(&self, version: u32) -> Reason {
        // Only a name's sign can matter to a layout, so 0 stands in for one that has a text.
        let word = |name: &Name| (name.as_unresolved().unwrap_or(0) as i32).to_le_bytes();
        let body = [self.name.as_ref().map(word).as_slice().as_flattened(), &self.data].concat();
        let is_tanarus = is_tanarus_vertices(self.type_id, &body);
        let (input, record) = (&mut open_at(&body, FRAME_LEN, Silent), &mut Self::default().into());
        let parsed = Body::parse(self.type_id, input, version, record).filter(|_| !is_tanarus);
        match (parsed, starts_with_name(self.type_id, &body), &self.name) {
            (Some(Ok(())), ..) => Reason::Misread(format!("a record of {}", record.type_name())),
            (_, true, None) => Reason::Misread("a name and the rest of its data".into()),
            (_, false, Some(_)) => Reason::Misread("data without a name".into()),
            _ if is_tanarus => Reason::OtherGame("Tanarus's list of world vertices"),
            (Some(Err(_)), ..) if is_krondor_bitmap(self.type_id, &body) => {
                Reason::OtherGame("Return to Krondor's bitmap record")
            }
            (Some(Err(error)), ..) if error.kind() != ErrorKind::UnknownLayout => {
                Reason::Misfit(error)
            }
            _ => Reason::NoKnownLayout,
        }
    }
}
