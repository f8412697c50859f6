//! Spells one fragment field by field. Each field gets a value of its own, and is noted three
//! ways: as bytes, under its name in JSON, and as a span of the byte map.

use serde_json::{Value, json};
use worldcodec::Role;

use crate::builder::{File, coded, le};

/// How many fragments go ahead of the one under test, for its references to lead to.
pub const TARGETS: usize = 16;

#[derive(Clone, Copy)]
pub enum Type {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    F32,
    Name,
    Ref,
    FileName,
    UserData,
    Array(&'static Type, usize),
}

pub const VEC2: Type = Type::Array(&Type::F32, 2);
pub const VEC3: Type = Type::Array(&Type::F32, 3);
pub const VEC4: Type = Type::Array(&Type::F32, 4);

/// A fragment's flag word, and that of the `render` record inside it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub outer: u32,
    pub render: u32,
}

pub type Layout = fn(&mut Spelt) -> &mut Spelt;

#[derive(Default)]
pub struct Spelt {
    pub bytes: Vec<u8>,
    pub json: Value,
    /// Path, offset in the body, length and role.
    pub spans: Vec<(String, usize, usize, Role)>,
    /// The bits that the layout has asked about.
    pub gates: Flags,
    flags: Flags,
    names: Vec<u8>,
    path: Vec<Value>,
    serial: u8,
    references: usize,
}

impl Spelt {
    pub fn new(layout: Layout, flags: Flags) -> Self {
        let mut spelt = Self { flags, names: vec![0], ..Self::default() };
        layout(&mut spelt);
        spelt
    }

    /// The file that this fragment goes on the end of.
    pub fn preamble(&self) -> File {
        File::with_pool(&self.names).repeat(TARGETS, 0x35, le![0])
    }

    pub fn has(&mut self, bit: u32) -> bool {
        self.gates.outer |= bit;
        self.flags.outer & bit != 0
    }

    pub fn flags(&mut self) -> &mut Self {
        self.selector("flags", self.flags.outer.into())
    }

    pub fn render_flags(&mut self) -> &mut Self {
        self.selector("flags", self.flags.render.into())
    }

    pub fn selector(&mut self, name: &str, value: i64) -> &mut Self {
        self.exactly(name, le![value as u32], json!(value), Role::Selector)
    }

    /// A count that the JSON form leaves out.
    pub fn count(&mut self, name: &str, ty: Type, count: u32) -> &mut Self {
        self.nested(name, |it| it.span(count_bytes(ty, count), Role::Count))
    }

    /// A count that the JSON form shows.
    pub fn kept_count(&mut self, name: &str, ty: Type, count: u32) -> &mut Self {
        self.exactly(name, count_bytes(ty, count), json!(count), Role::Count)
    }

    pub fn exactly(&mut self, name: &str, bytes: Vec<u8>, value: Value, role: Role) -> &mut Self {
        self.nested(name, |it| it.leaf(bytes, value, role))
    }

    /// One field for each word of `names`.
    pub fn put(&mut self, names: &str, ty: Type) -> &mut Self {
        names.split(' ').fold(self, |it, name| it.nested(name, |it| it.value(ty)))
    }

    pub fn gated(&mut self, bit: u32, name: &str, ty: Type) -> &mut Self {
        self.when(bit, |it| it.put(name, ty))
    }

    pub fn when(&mut self, bit: u32, part: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        if self.has(bit) { part(self) } else { self }
    }

    pub fn render_when(&mut self, bit: u32, part: Layout) -> &mut Self {
        self.gates.render |= bit;
        if self.flags.render & bit != 0 { part(self) } else { self }
    }

    pub fn list(&mut self, name: &str, len: usize, ty: Type) -> &mut Self {
        self.each(name, len, |it| it.value(ty))
    }

    /// A list that starts with its own count.
    pub fn counted(&mut self, name: &str, len: usize, ty: Type) -> &mut Self {
        self.counted_each(name, len, |it| it.value(ty))
    }

    pub fn each(
        &mut self,
        name: &str,
        len: usize,
        item: impl Fn(&mut Self) -> &mut Self,
    ) -> &mut Self {
        self.nested(name, |it| it.items(len, &item))
    }

    pub fn counted_each(
        &mut self,
        name: &str,
        len: usize,
        item: impl Fn(&mut Self) -> &mut Self,
    ) -> &mut Self {
        self.nested(name, |it| it.count("count", Type::U32, len as u32).items(len, &item))
    }

    pub fn nested(
        &mut self,
        step: impl Into<Value>,
        inside: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        self.path.push(step.into());
        inside(self).path.pop();
        self
    }

    fn items(&mut self, len: usize, item: &dyn Fn(&mut Self) -> &mut Self) -> &mut Self {
        (0..len).fold(self, |it, index| it.nested(index, item))
    }

    fn value(&mut self, ty: Type) -> &mut Self {
        if let Type::Array(&item, len) = ty {
            return self.items(len, &|it| it.value(item));
        }
        self.serial += 1;
        let n = i32::from(self.serial);
        // Each integer needs its full width and its signedness, and is still easy to read.
        let (width, number) = match ty {
            Type::U8 => (1, i64::from(128 + n % 128)),
            Type::I8 => (1, (-1 - n % 128).into()),
            Type::U16 => (2, (40_000 + n).into()),
            Type::I16 => (2, (-1000 - n).into()),
            Type::U32 => (4, 3_000_000_000 + i64::from(n)),
            Type::I32 => (4, (-100_000 - n).into()),
            Type::F32 => return self.leaf(le![n as f32 + 0.5], json!(n as f32 + 0.5), Role::Data),
            Type::Name => {
                let (stored, text) = (-(self.names.len() as i32), format!("NAME_{n}"));
                self.names.extend(text.bytes().chain([0]));
                return self.leaf(le![stored], json!(text), Role::Reference);
            }
            Type::Ref => {
                let number = self.references % TARGETS + 1;
                self.references += 1;
                return self.leaf(le![number as u32], json!(number), Role::Reference);
            }
            Type::FileName => return self.text(Type::U16, &format!("FILE_{n}.BMP")),
            Type::UserData => return self.text(Type::U32, &format!("some text {n}")),
            Type::Array(..) => unreachable!(),
        };
        self.leaf(number.to_le_bytes()[..width].to_vec(), json!(number), Role::Data)
    }

    fn text(&mut self, length: Type, text: &str) -> &mut Self {
        let bytes = coded(format!("{text}\0").as_bytes());
        self.count("length", length, bytes.len() as u32).leaf(bytes, json!(text), Role::Data)
    }

    fn leaf(&mut self, bytes: Vec<u8>, value: Value, role: Role) -> &mut Self {
        let place = self.path.iter().fold(&mut self.json, |json, step| match step.as_u64() {
            None => &mut json[step.as_str().unwrap()],
            Some(index) => {
                let mut items = json.as_array().cloned().unwrap_or_default();
                items.resize(index as usize + 1, Value::Null);
                *json = items.into();
                &mut json[index as usize]
            }
        });
        *place = value;
        self.span(bytes, role)
    }

    fn span(&mut self, bytes: Vec<u8>, role: Role) -> &mut Self {
        let steps = self.path.iter().map(|step| match step.as_str() {
            Some(name) => format!(".{name}"),
            None => format!("[{step}]"),
        });
        let path = format!("fragments[{TARGETS}]{}", steps.collect::<String>());
        self.spans.push((path, self.bytes.len(), bytes.len(), role));
        self.bytes.extend(bytes);
        self
    }
}

fn count_bytes(ty: Type, count: u32) -> Vec<u8> {
    if matches!(ty, Type::U16) { le![count as u16] } else { le![count] }
}
