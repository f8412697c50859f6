//! The XOR coding of strings, and the coded strings that stand inside fragments.

use crate::Text;
use crate::core::binary::{le_u16, le_u32};
use crate::core::declared::*;
use crate::core::error::error;
use crate::core::input::{inlined, number, span, take};
use crate::core::text::quoted;
use crate::tree::implement::*;

pub(super) const KEY: [u8; 8] = [0x95, 0x3A, 0xC5, 0x2A, 0x95, 0x7A, 0x95, 0x6A];

/// Codes or decodes in place: the step is its own inverse.
pub(super) fn toggle(bytes: &mut [u8]) {
    let (words, rest) = bytes.as_chunks_mut::<8>();
    for word in words {
        *word = (u64::from_ne_bytes(*word) ^ u64::from_ne_bytes(KEY)).to_ne_bytes();
    }
    rest.iter_mut().zip(KEY).for_each(|(byte, key)| *byte ^= key);
}

pub(super) fn toggled(bytes: &[u8]) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    toggle(&mut copy);
    copy
}

/// A string inside a fragment: a length of `WIDTH` bytes, and then the coded text and its NUL.
#[derive(Clone, Debug, Default)]
pub struct CodedString<const WIDTH: usize> {
    /// The text, decoded and without its NUL.
    pub text: Text,
    /// What followed the text, if not the usual. It is empty or starts with NUL.
    pub(super) ending: Option<Box<[u8]>>,
}

/// A file name, with a 16-bit length.
pub type FileName = CodedString<2>;

/// Free text, with a 32-bit length. Empty text takes no NUL.
pub type UserData = CodedString<4>;

impl<const WIDTH: usize> CodedString<WIDTH> {
    fn decoded(coded: &[u8]) -> Self {
        let decoded = toggled(coded);
        let end = decoded.iter().position(|&byte| byte == 0).unwrap_or(decoded.len());
        let (text, ending) = decoded.split_at(end);
        let ending = (ending != Self::usual_ending(text)).then(|| ending.into());
        Self { text: text.into(), ending }
    }

    fn usual_ending(text: &[u8]) -> &'static [u8] {
        if WIDTH == 4 && text.is_empty() { &[] } else { &[0] }
    }
}

impl FileName {
    pub(super) fn lacks_nul(&self) -> bool {
        self.ending.as_deref() == Some(&[])
    }
}

impl<const WIDTH: usize> PartialEq for CodedString<WIDTH> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<const WIDTH: usize> From<Text> for CodedString<WIDTH> {
    fn from(text: Text) -> Self {
        Self { text, ending: None }
    }
}

impl<const WIDTH: usize> From<&str> for CodedString<WIDTH> {
    fn from(text: &str) -> Self {
        Text::from(text).into()
    }
}

impl<const WIDTH: usize, S: Scope> Wire<S> for CodedString<WIDTH> {
    const MIN_SIZE: usize = WIDTH;

    #[inline(always)]
    fn parser<'a, O: Observer>(_: u32) -> impl Parser<Input<'a, O, S>, Self, Error> {
        inlined!("coded string", |input| {
            let len = match WIDTH {
                2 => number("length", Role::Count, le_u16).parse_next(input)?.into(),
                _ => number("length", Role::Count, le_u32).parse_next(input)? as usize,
            };
            let coded = span(take(len), |coded| quoted(&toggled(coded))).parse_next(input)?;
            // Nearly all user data is empty.
            Ok(if WIDTH == 4 && coded.is_empty() { Self::default() } else { Self::decoded(coded) })
        })
    }

    fn write(&self, output: &mut Output<S>, _: u32) -> Result<()> {
        if self.text.contains(&0) {
            return Err(error!(
                Unencodable,
                "{} has a NUL, which would end it",
                quoted(&self.text)
            ));
        }
        let ending = self.ending.as_deref().unwrap_or(Self::usual_ending(&self.text));
        let len = self.text.len() + ending.len();
        match WIDTH {
            2 => output.put(&narrow_count::<u16>(len)?),
            _ => output.put(&narrow_count::<u32>(len)?),
        }
        let start = output.bytes.len();
        output.bytes.extend_from_slice(&self.text);
        output.bytes.extend_from_slice(ending);
        toggle(&mut output.bytes[start..]);
        Ok(())
    }
}

/// Its spelling is what follows the text, if that is not the usual.
impl<const WIDTH: usize> Node for CodedString<WIDTH> {
    fn view(&self) -> Value<'_> {
        self.text.view()
    }

    fn spelling(&self) -> Value<'_> {
        self.ending.as_ref().map_or(Value::Absent, |ending| ending.iter().copied().collect())
    }

    fn respell(&mut self, spelling: &Value<'_>) -> Result<()> {
        let ending = Vec::<u8>::build(spelling)?;
        if ending.first().is_some_and(|&first| first != 0) {
            return Err(error!(InvalidArgument, "what follows a string must start with 0"));
        }
        self.ending = Some(ending.into());
        Ok(())
    }

    fn forget_spelling(&mut self) {
        self.ending = None;
    }
}

impl<const WIDTH: usize> Typed for CodedString<WIDTH> {
    const TYPE: &'static Type = &Type::Text;
    const SPELLING: &'static Type = Vec::<u8>::TYPE;

    fn build(value: &Value<'_>) -> Result<Self> {
        Text::build(value).map(Self::from)
    }
}
