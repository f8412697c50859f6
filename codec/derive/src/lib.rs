//! `#[record]`: one declaration of a binary record, from which `worldcodec` gets the struct, its
//! parser, writer, byte map and typed tree.
//!
//! The generated code names private items of `worldcodec`, so the macro is of no use elsewhere.

mod consistency;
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
/// | `#[flag(0x8)]` | Present when that bit of `flags` is set. Writing derives the bit, which is `HAS_…` |
/// | `#[when(expr)]` | Present when `expr` holds. Writing fails if the value disagrees |
/// | `#[len(expr)]` | A list of `expr` items. A `Vec` without it starts with a `u32` count |
/// | `#[with(expr)]` | Hands `expr` down as the field's `arg`; by default it inherits ours |
/// | `#[count]` | Not stored: the length of the lists whose `#[len]` names it |
/// | `#[count(expr)]` | Not stored: a count that is written as `expr` |
/// | `#[kept]`, `#[kept(expr)]` | As `#[count]`, but stored, for files in which it counts nothing |
/// | `#[computed(expr)]` | Not stored: written as `expr` |
/// | `#[derived(expr)]` | Stored, but written as `expr` |
/// | `#[one_of(a, b)]` | No other value has a known layout |
/// | `#[variants(a, b)]` | Values that select layouts, for the generator; others are allowed |
/// | `#[child_flags(0x2)]` | Bits that select a nested record's layout, for the generator |
/// | `#[check(expr, "why")]` | Reading and writing fail unless `expr` holds |
/// | `#[key]` | Tells a record from the others in its list, wherever it stands |
/// | `#[indexes(list)]` | An index into that list of the root |
/// | `#[spelling]` | Means nothing, and stands only under `layout` |
///
/// Expressions may use earlier fields and the `arg`. Those that say what to write may use `self`.
/// A conditional field is an `Option`, or a `Vec` that is empty when absent. Attributes that
/// contradict each other are refused.
#[proc_macro_attribute]
pub fn record(options: TokenStream, item: TokenStream) -> TokenStream {
    declaration::Record::parse(options.into(), item.into())
        .map_or_else(syn::Error::into_compile_error, |record| emit::all(&record))
        .into()
}

/// Gives the typed tree to a struct that is read and written by hand. An `Option` is optional.
///
/// `#[tree(layout)]` adds a `layout`, and `#[tree(one_line)]` keeps its JSON on one line.
#[proc_macro_derive(Tree, attributes(tree))]
pub fn tree(item: TokenStream) -> TokenStream {
    emit::emit_for_struct(item.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
