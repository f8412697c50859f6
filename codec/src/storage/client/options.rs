//! What a caller can say about an install before it is opened.

use crate::Listfile;
use crate::storage::{Keyring, Locale};
use crate::wdl::Expansion;

/// How to open a [`Client`](super::Client). What is not said is taken from the install.
///
/// ```
/// use worldcodec::storage::{ClientOptions, Locale};
///
/// let options = ClientOptions::new().product("wow_classic").locale("deDE".parse::<Locale>()?);
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ClientOptions {
    pub(in crate::storage) expansion: Option<Expansion>,
    pub(in crate::storage) product: Option<String>,
    pub(in crate::storage) locale: Option<Locale>,
    pub(in crate::storage) keys: Keyring,
    pub(in crate::storage) listfile: Listfile,
}

impl ClientOptions {
    /// Says nothing, and has no keys and no listfile.
    pub fn new() -> Self {
        Self::default()
    }

    /// The expansion that the client's maps are read as. For MPQ archives it picks the load order.
    #[must_use]
    pub fn expansion(self, expansion: impl Into<Option<Expansion>>) -> Self {
        Self { expansion: expansion.into(), ..self }
    }

    /// Which product of a CASC install to read, such as `wow` or `wow_classic`.
    #[must_use]
    pub fn product(self, product: impl Into<String>) -> Self {
        Self { product: Some(product.into()), ..self }
    }

    /// Whose copy to read, of a file that differs between languages.
    #[must_use]
    pub fn locale(self, locale: impl Into<Option<Locale>>) -> Self {
        Self { locale: locale.into(), ..self }
    }

    /// The keys to a CASC install's encrypted files.
    #[must_use]
    pub fn keys(self, keys: Keyring) -> Self {
        Self { keys, ..self }
    }

    /// The names of the files that the install does not list: all of a CASC install's, and those
    /// that an MPQ's `(listfile)` lacks.
    #[must_use]
    pub fn listfile(self, listfile: Listfile) -> Self {
        Self { listfile, ..self }
    }
}
