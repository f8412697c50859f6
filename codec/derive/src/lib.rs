//! `#[record]`: one declaration of a binary record, from which `worldcodec` gets the struct, its
//! parser, writer, byte map, JSON form, generator and reference table.
//!
//! The generated code names private items of `worldcodec`, so the macro is of no use elsewhere.

mod declaration;
mod emit;

use proc_macro::TokenStream;

/// Declares a record. Fields stand in file order.
///
/// | On the record | Meaning |
/// |---|---|
/// | `#[record(plain)]` | Fixed size, numbers only: lists of it are converted in bulk |
/// | `#[record(arg = name)]` | `name` is a `u32` that the enclosing record hands down |
///
/// | On a field | Meaning |
/// |---|---|
/// | `#[flag(0x8)]` | Present when that bit of `flags` is set. Writing derives the bit |
/// | `#[when(expr)]` | Present when `expr` holds. Writing fails if the value disagrees |
/// | `#[len(expr)]` | A list of `expr` items. A `Vec` without it starts with a `u32` count |
/// | `#[with(expr)]` | Hands `expr` down as the field's `arg`; by default it inherits ours |
/// | `#[count]` | Not stored: the length of the lists whose `#[len]` names it |
/// | `#[count(expr)]` | Not stored: a count that is written as `expr` |
/// | `#[kept]` | With `#[count]`: stored all the same, for files in which it counts nothing |
/// | `#[computed(expr)]` | Not stored: written as `expr` |
/// | `#[derived(expr)]` | Stored, but written as `expr` |
/// | `#[one_of(a, b)]` | No other value has a known layout |
/// | `#[variants(a, b)]` | Values that select layouts, for the generator; others are allowed |
/// | `#[child_flags(0x2)]` | Bits that select a nested record's layout, for the generator |
/// | `#[check(expr, "why")]` | Reading and writing fail unless `expr` holds |
///
/// Expressions may use earlier fields and the `arg`. Those that say what to write may use `self`.
/// A conditional field is an `Option`, or a `Vec` that is empty when absent.
#[proc_macro_attribute]
pub fn record(options: TokenStream, item: TokenStream) -> TokenStream {
    declaration::Record::parse(options.into(), item.into())
        .map_or_else(syn::Error::into_compile_error, |record| emit::all(&record))
        .into()
}
