//! The languages of World of Warcraft.

use std::fmt;
use std::str::FromStr;

use crate::core::error::{Error, Result, error};

/// A language of World of Warcraft, such as `deDE`. It parses in any case, and from `de-DE` too.
///
/// ```
/// use worldcodec::storage::Locale;
///
/// assert_eq!("de_de".parse::<Locale>()?.code(), "deDE");
/// assert!("german".parse::<Locale>().is_err());
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Locale {
    code: &'static str,
    /// The Windows language id that marks an MPQ member. 0 is neutral.
    pub(super) language_id: u16,
    /// Its bit in the flags of a CASC root's block.
    pub(super) flag: u32,
}

const fn locale(code: &'static str, language_id: u16, flag: u32) -> Locale {
    Locale { code, language_id, flag }
}

impl Locale {
    pub(super) const DEFAULT: Self = locale("enUS", 0x409, 0x2);
    const BRAZILIAN: Self = locale("ptBR", 0x416, 0x4000);

    pub(super) const ALL: [Self; 15] = [
        locale("deDE", 0x407, 0x20),
        locale("enCN", 0, 0x400),
        locale("enGB", 0x809, 0x200),
        locale("enTW", 0, 0x800),
        Self::DEFAULT,
        locale("esES", 0x40A, 0x80),
        locale("esMX", 0x80A, 0x1000),
        locale("frFR", 0x40C, 0x10),
        locale("itIT", 0x410, 0x8000),
        locale("koKR", 0x412, 0x4),
        Self::BRAZILIAN,
        locale("ptPT", 0x816, 0x1_0000),
        locale("ruRU", 0x419, 0x2000),
        locale("zhCN", 0x804, 0x40),
        locale("zhTW", 0x404, 0x100),
    ];

    /// Whose copy of a file the client takes if this locale has none.
    pub(super) fn fallback(self) -> Self {
        match self.code {
            "enGB" => Self::DEFAULT,
            "ptPT" => Self::BRAZILIAN,
            _ => self,
        }
    }

    /// The code as the game spells it.
    pub fn code(self) -> &'static str {
        self.code
    }
}

impl FromStr for Locale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let code = text.replace(['-', '_'], "");
        Self::ALL.into_iter().find(|it| it.code.eq_ignore_ascii_case(&code)).ok_or_else(|| {
            let codes = Self::ALL.map(Self::code).join(", ");
            error!(InvalidArgument, "{text:?} is not a locale; use one of {codes}")
        })
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code)
    }
}

impl fmt::Debug for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code)
    }
}
