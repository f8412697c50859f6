//! The types of samples.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use arbitrary::{Arbitrary, Unstructured};
use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format, ReadOptions, Result};

use super::{Parameters, Sample, SampleKind, Stored, World, show};
use crate::Edit;
use crate::entropy::Entropy;
use crate::file::File;
use crate::generate::{edits, odd, ordinary, valid};

/// A valid file that keeps to the shapes which real files have, by our census of them.
/// Its numbers and strings are random.
#[derive(Clone)]
pub struct Ordinary<T>(pub T);

/// A file with no error finding. It may have any shape that the format allows.
#[derive(Clone)]
pub struct Valid<T>(pub T);

/// A file that decodes, but may be spelt oddly and break any rule. Encoding it gives those odd bytes.
#[derive(Clone)]
pub struct Odd<T>(pub T);

/// Bytes that were a `T`, and no longer decode: they are cut short, or have a wrong size or count.
#[derive(Clone)]
pub struct Damaged<T> {
    /// The file.
    pub bytes: Vec<u8>,
    /// For a WDL, the expansion to read it as.
    pub expansion: Option<Expansion>,
    format: PhantomData<T>,
}

/// A file, such as a [`Valid`] one, and up to six edits for it. Some have to be refused.
#[derive(Clone)]
#[non_exhaustive]
pub struct Edited<S> {
    /// The file before the edits.
    pub start: S,
    /// In order. [`Edit::apply`] makes one with our codec.
    pub edits: Vec<Edit>,
}

/// Implements what is the same for every type of sample.
macro_rules! samples {
    ($(impl<$inner:ident> $sample:ty where { $($bound:tt)* })*) => {$(
        impl<$inner: $($bound)*> Sample for $sample {}

        impl<'a, $inner: $($bound)*> Arbitrary<'a> for $sample {
            fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
                Ok(Self::make(&mut Entropy::Bytes(bytes), Parameters::new()))
            }
        }

        #[cfg(feature = "proptest")]
        impl<$inner: $($bound)*> proptest::arbitrary::Arbitrary for $sample {
            type Parameters = Parameters;
            type Strategy = super::Samples<Self>;

            fn arbitrary_with(parameters: Parameters) -> Self::Strategy {
                super::Samples(parameters, PhantomData)
            }
        }
    )*};
}

samples! {
    impl<T> Ordinary<T> where { World }
    impl<T> Valid<T> where { World }
    impl<T> Odd<T> where { World }
    impl<T> Damaged<T> where { World }
    impl<S> Edited<S> where { Sample + Deref<Target: World> }
}

/// Implements a kind that is one value: its name, how one is made, and which documents are of it.
macro_rules! decoded {
    ($($kind:ident $name:literal, $make:expr, $is_of_it:expr;)*) => {$(
        impl<T: World> SampleKind for $kind<T> {
            const FORMAT: Format = T::FORMAT;
            const NAME: &'static str = $name;

            fn make(entropy: &mut Entropy<'_, '_>, parameters: Parameters) -> Self {
                Self(T::from_document(($make)(entropy, T::FORMAT, parameters)).expect("that format was asked for"))
            }

            fn store(&self) -> Result<Stored> {
                Ok(Stored { file: File::encoded(&self.0.clone().into())?, edits: None })
            }

            fn restore(stored: &Stored) -> Option<Self> {
                T::from_document(stored.file.decode().filter($is_of_it)?).map(Self)
            }
        }

        impl<T> Deref for $kind<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T: World> fmt::Debug for $kind<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}", show::document(&self.0.clone().into()))
            }
        }
    )*};
}

decoded! {
    Ordinary "ordinary", ordinary::document, ordinary::keeps_to_the_census;
    Valid "valid", valid::document, |it| it.ensure_valid().is_ok();
    Odd "odd", odd::document, |_| true;
}

impl<T: World> Damaged<T> {
    /// The options with which our codec reads, and refuses, the bytes.
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions::new().format(T::FORMAT).expansion(self.expansion)
    }

    fn of(File { bytes, expansion }: File) -> Self {
        Self { bytes, expansion, format: PhantomData }
    }
}

impl<T: World> SampleKind for Damaged<T> {
    const FORMAT: Format = T::FORMAT;
    const NAME: &'static str = "damaged";

    fn make(entropy: &mut Entropy<'_, '_>, parameters: Parameters) -> Self {
        Self::of(odd::damaged(entropy, T::FORMAT, parameters))
    }

    fn store(&self) -> Result<Stored> {
        let file = File { bytes: self.bytes.clone(), expansion: self.expansion };
        Ok(Stored { file, edits: None })
    }

    fn restore(stored: &Stored) -> Option<Self> {
        stored.file.decode().is_none().then(|| Self::of(stored.file.clone()))
    }
}

impl<T: World> fmt::Debug for Damaged<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let refusal = Document::decode_with(&self.bytes, &self.read_options()).err();
        write!(f, "{}", show::damaged(&self.bytes, self.expansion, refusal))
    }
}

impl<S: Sample + Deref<Target: World>> SampleKind for Edited<S> {
    const FORMAT: Format = S::FORMAT;
    const NAME: &'static str = "edited";

    fn make(entropy: &mut Entropy<'_, '_>, parameters: Parameters) -> Self {
        // The edits get choices of their own, so that a large file does not starve them.
        entropy.split(edits::CHOICES, |for_edits, for_file| {
            // Read anew, so that an edit's id is the fragment's number in the file.
            let made = S::make(for_file, parameters);
            let start = made.store().ok().and_then(|it| S::restore(&it)).unwrap_or(made);
            let edits = edits::sequence(for_edits, &S::Target::clone(&start).into());
            Self { start, edits }
        })
    }

    fn store(&self) -> Result<Stored> {
        Ok(Stored { edits: Some(self.edits.clone()), ..self.start.store()? })
    }

    fn restore(stored: &Stored) -> Option<Self> {
        Some(Self { start: S::restore(stored)?, edits: stored.edits.clone()? })
    }
}

impl<S: fmt::Debug> fmt::Debug for Edited<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"start":{:?},"edits":{}}}"#, self.start, show::edits(&self.edits))
    }
}
