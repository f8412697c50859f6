//! Each chunk, and where its records have their fields.

use serde_json::Value;
use worldcodec::wdl::Expansion::{self, Bfa, Legion, Shadowlands, Tbc, Vanilla};

use self::Number::{F32, I16, I32, U8, U16, U32};

pub(crate) type Id = [u8; 4];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Number {
    U8,
    U16,
    I16,
    U32,
    I32,
    F32,
}

/// Its path within a record, its offset, its type, and how many there are if it is an array.
type Field = (&'static str, usize, Number, usize);

pub(crate) struct Kind {
    pub(crate) id: &'static Id,
    first: Expansion,
    /// Of one record, or of the whole payload if it `is_fixed`.
    pub(crate) size: usize,
    pub(crate) is_fixed: bool,
    /// In the JSON form, if it is a list of records.
    pub(crate) key: &'static str,
    fields: &'static [Field],
}

const fn plain(id: &'static Id, first: Expansion, size: usize, is_fixed: bool) -> Kind {
    Kind { id, first, size, is_fixed, key: "", fields: &[] }
}

const fn list(
    (id, key): (&'static Id, &'static str),
    first: Expansion,
    size: usize,
    fields: &'static [Field],
) -> Kind {
    Kind { id, first, size, is_fixed: false, key, fields }
}

#[rustfmt::skip]
const EXTENT: &[Field] = &[(".bounds.min", 0, F32, 3), (".bounds.max", 12, F32, 3), (".radius", 24, F32, 0)];

/// In canonical order.
#[rustfmt::skip]
pub(crate) const KINDS: &[Kind] = &[
    plain(b"MVER", Vanilla, 4, true),
    plain(b"MWMO", Vanilla, 1, false),
    plain(b"MWID", Vanilla, 4, false),
    list((b"MODF", "wmo_placements"), Vanilla, 64, &[
        (".name_id", 0, U32, 0), (".unique_id", 4, U32, 0), (".position", 8, F32, 3), (".rotation", 20, F32, 3),
        (".extents.min", 32, F32, 3), (".extents.max", 44, F32, 3), (".flags", 56, U16, 0),
        (".doodad_set", 58, U16, 0), (".name_set", 60, U16, 0), (".scale", 62, U16, 0),
    ]),
    list((b"MLDD", "doodads"), Legion, 36, &[
        (".name_id", 0, U32, 0), (".unique_id", 4, U32, 0), (".position", 8, F32, 3), (".rotation", 20, F32, 3),
        (".scale", 32, U16, 0), (".flags", 34, U16, 0),
    ]),
    list((b"MLDX", "doodad_extents"), Legion, 28, EXTENT),
    list((b"MLDF", "doodad_fades"), Bfa, 8, &[(".fade_start", 0, F32, 0), (".fade_end", 4, F32, 0)]),
    list((b"MLDL", "mldl"), Shadowlands, 4, &[("", 0, U32, 0)]),
    list((b"MLDB", "mldb"), Shadowlands, 1, &[("", 0, U8, 0)]),
    list((b"MLMD", "lod_wmos"), Legion, 40, &[
        (".name_id", 0, U32, 0), (".unique_id", 4, U32, 0), (".position", 8, F32, 3), (".rotation", 20, F32, 3),
        (".flags", 32, U16, 0), (".doodad_set", 34, U16, 0), (".name_set", 36, U16, 0), (".scale", 38, U16, 0),
    ]),
    list((b"MLMX", "lod_wmo_extents"), Legion, 28, EXTENT),
    list((b"MLMB", "mlmb"), Bfa, 1, &[("", 0, U8, 0)]),
    list((b"MSSN", "sky_scenes"), Shadowlands, 32, &[
        (".sky_scene_id", 0, U32, 0), (".unknown1", 4, U32, 0), (".condition_index", 8, I16, 0),
        (".condition_count", 10, I16, 0), (".object_index", 12, U16, 0), (".object_count", 14, I16, 0),
        (".unknown2", 16, U32, 4),
    ]),
    list((b"MSSC", "sky_conditions"), Shadowlands, 28, &[
        (".unknown1", 0, U32, 2), (".condition_type", 8, U32, 0), (".unknown2", 12, U32, 3),
        (".condition_value", 24, U32, 0),
    ]),
    list((b"MSSO", "sky_objects"), Shadowlands, 48, &[
        (".unknown1", 0, U32, 0), (".flags", 4, U32, 0), (".file_id", 8, U32, 0), (".translation", 12, F32, 3),
        (".rotation", 24, F32, 3), (".scale", 36, F32, 0), (".params_index", 40, U32, 0), (".unknown2", 44, U32, 0),
    ]),
    list((b"MSSF", "sky_parameters"), Shadowlands, 8, &[(".unknown1", 0, F32, 0), (".unknown2", 4, F32, 0)]),
    list((b"MSLD", "sky_schedules"), Expansion::TheWarWithin, 32, &[
        (".unknown", 0, U32, 4), (".time_start", 16, U32, 2), (".time_end", 24, U32, 2),
    ]),
    list((b"MSLI", "sky_schedule_indices"), Expansion::TheWarWithin, 4, &[("", 0, I32, 0)]),
    plain(b"MAOF", Vanilla, 4 * 4096, true),
    plain(b"MARE", Vanilla, 1090, true),
    plain(b"MAOE", Legion, 32, true),
    plain(b"MAHO", Tbc, 32, true),
    plain(b"MAOC", Vanilla, 2, false),
];

/// The names of a sky condition's types, by number.
pub(super) const CONDITION_TYPES: [(i64, &str); 4] =
    [(1, "area_table"), (2, "light_params"), (3, "light_skybox"), (5, "zone_light")];

impl Kind {
    pub(crate) fn of(id: &Id) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.id == id)
    }

    pub(crate) fn lists() -> impl Iterator<Item = &'static Self> {
        KINDS.iter().filter(|kind| !kind.key.is_empty())
    }

    pub(super) fn first(&self) -> Expansion {
        self.first
    }

    pub(super) fn is_in(&self, expansion: Expansion) -> bool {
        self.first <= expansion && (self.id != b"MAOC" || expansion < Legion)
    }

    /// Each number of a record: its path, its offset and its type.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = (String, usize, Number)> {
        self.fields.iter().flat_map(|&(path, at, number, len)| {
            (0..len.max(1)).map(move |index| {
                let path = if len == 0 { path.into() } else { format!("{path}[{index}]") };
                (path, at + 4 * index, number)
            })
        })
    }
}

/// One record's bytes.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a>(pub(crate) &'static Kind, pub(crate) &'a [u8]);

impl Record<'_> {
    fn field(self, path: &str) -> Field {
        *self.0.fields.iter().find(|it| it.0 == path).expect("the table has this field")
    }

    pub(super) fn integer(self, path: &str) -> i64 {
        let (_, at, number, _) = self.field(path);
        number.read(&self.1[at..])
    }

    pub(super) fn floats<const N: usize>(self, path: &str) -> [f32; N] {
        let at = self.field(path).1;
        std::array::from_fn(|index| f32::from_bits(F32.read(&self.1[at + 4 * index..]) as u32))
    }
}

impl Number {
    fn width(self) -> usize {
        match self {
            U8 => 1,
            U16 | I16 => 2,
            U32 | I32 | F32 => 4,
        }
    }

    /// Of a float, the bits.
    pub(crate) fn read(self, bytes: &[u8]) -> i64 {
        let bits = bytes[..self.width()].iter().rfold(0, |all, &byte| all << 8 | i64::from(byte));
        match self {
            I16 => i64::from(bits as i16),
            I32 => i64::from(bits as i32),
            _ => bits,
        }
    }

    /// `None` if the JSON is no number of this type.
    pub(super) fn write(self, json: &Value, bytes: &mut [u8]) -> Option<()> {
        let bits = match (self, json.as_str()) {
            (F32, None) => (json.as_f64()? as f32).to_bits().into(),
            (F32, Some("Infinity")) => 0x7F80_0000,
            (F32, Some("-Infinity")) => 0xFF80_0000,
            (F32, Some(nan)) => i64::from_str_radix(nan.strip_prefix("NaN:0x")?, 16).ok()?,
            (_, Some(name)) => CONDITION_TYPES.iter().find(|it| it.1 == name)?.0,
            (_, None) => json.as_i64()?,
        };
        bytes[..self.width()].copy_from_slice(&bits.to_le_bytes()[..self.width()]);
        (self.read(bytes) == bits).then_some(())
    }
}
