//! The releases of World of Warcraft.

use std::{fmt, str::FromStr};

use crate::core::error::{Error, error};

/// Each row has the name, and what else people call it, as [`squeezed`] gives that.
macro_rules! expansions {
    ($($expansion:ident $name:literal $others:expr, $doc:literal;)*) => {
        /// A release of World of Warcraft. A WDL does not say which one it is for.
        ///
        /// Parses from its name, its title or a usual short form, in any case, or from a client version:
        ///
        /// ```
        /// use worldcodec::wdl::Expansion;
        ///
        /// assert_eq!("WotLK".parse::<Expansion>()?, Expansion::Wotlk);
        /// assert_eq!("wrath".parse::<Expansion>()?, Expansion::Wotlk);
        /// assert_eq!("3.3.5a".parse::<Expansion>()?, Expansion::Wotlk);
        /// // Classic re-releases use the retail format of their build number.
        /// assert_eq!("1.13.2.31650".parse::<Expansion>()?, Expansion::Bfa);
        /// # Ok::<(), worldcodec::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Expansion {
            $(#[doc = $doc] $expansion,)*
        }

        impl Expansion {
            /// Every expansion, oldest first.
            pub const ALL: &'static [Self] = &[$($expansion),*];
        }

        const NAMES: &[(&str, &[&str])] = &[$(($name, &$others)),*];
    };
}

expansions! {
    Vanilla "vanilla" ["alpha"], "The original game, 1.x, and its alphas.";
    Tbc "tbc" ["bc", "burningcrusade"], "The Burning Crusade, 2.x.";
    Wotlk "wotlk" ["wrath", "wlk", "lk", "lichking", "wrathofthelichking"], "Wrath of the Lich King, 3.x.";
    Cata "cata" ["cataclysm"], "Cataclysm, 4.x.";
    Mop "mop" ["mists", "panda", "pandaria", "mistsofpandaria"], "Mists of Pandaria, 5.x.";
    Wod "wod" ["warlords", "draenor", "warlordsofdraenor"], "Warlords of Draenor, 6.x.";
    Legion "legion" [], "Legion, 7.x.";
    Bfa "bfa" ["battleforazeroth"], "Battle for Azeroth, 8.x.";
    Shadowlands "shadowlands" ["sl"], "Shadowlands, 9.x.";
    Dragonflight "dragonflight" ["df"], "Dragonflight, 10.x.";
    TheWarWithin "tww" ["warwithin"], "The War Within, 11.x.";
}

use Expansion::*;

/// The first build number of each retail format that a Classic re-release has used.
const CLASSIC_BUILDS: [(u32, Expansion); 4] =
    [(55666, TheWarWithin), (46181, Dragonflight), (35917, Shadowlands), (26926, Bfa)];

impl Expansion {
    /// The name used on the command line and in JSON.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    fn from_client_version(text: &str) -> Result<Self, Error> {
        let numbers: Option<Vec<u32>> = text
            .split('.')
            .map(|part| part.trim_end_matches(|c: char| c.is_ascii_alphabetic()).parse().ok())
            .collect();
        let (major, minor, patch, build) = match numbers.as_deref() {
            Some(&[major, minor]) => (major, minor, 0, None),
            Some(&[major, minor, patch]) => (major, minor, patch, None),
            Some(&[major, minor, patch, build]) => (major, minor, patch, Some(build)),
            _ => return Err(unknown(text)),
        };
        let is_classic =
            matches!((major, minor), (1, 13..) | (2, 5..) | (3, 4..) | (4, 4..) | (5, 5..));
        if !is_classic {
            let retail = Self::ALL.get(major.saturating_sub(1) as usize);
            return retail.copied().ok_or_else(|| unknown(text));
        }
        let by_build = CLASSIC_BUILDS.iter().find(|(first, _)| build >= Some(*first));
        by_build.map(|&(_, expansion)| expansion).ok_or_else(|| {
            error!(
                InvalidArgument,
                "{text} is a Classic client, whose format follows its build number; \
                 give it as {major}.{minor}.{patch}.BUILD"
            )
        })
    }
}

/// A name in lower case, without what parts its words, and without a leading "the".
fn squeezed(text: &str) -> String {
    let letters = text.replace([' ', '-', '_'], "").to_ascii_lowercase();
    letters.strip_prefix("the").unwrap_or(&letters).into()
}

fn unknown(text: &str) -> Error {
    let names: Vec<_> = Expansion::ALL.iter().map(|expansion| expansion.name()).collect();
    error!(
        InvalidArgument,
        "{text:?} is not an expansion; use one of {}, or a client version such as 3.3.5a",
        names.join(", ")
    )
}

impl FromStr for Expansion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = squeezed(text);
        let is_named = |it: &&Self| it.name() == name || NAMES[**it as usize].1.contains(&&*name);
        match Self::ALL.iter().find(is_named) {
            Some(&expansion) => Ok(expansion),
            None if name.contains("classic") => Err(error!(
                InvalidArgument,
                "{text:?} may be an original client or its Classic re-release, whose format \
                 follows its build number; use a name such as vanilla for the one, or a version \
                 such as 1.13.2.31650 for the other"
            )),
            None => Self::from_client_version(text),
        }
    }
}

impl fmt::Display for Expansion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
