//! Turns a declaration into code.

mod declared;
mod plain;
mod tree;
mod wire;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::declaration::{Field, Record};

pub use tree::emit_for_struct;

pub fn all(record: &Record) -> TokenStream {
    let definition = definition(record);
    let codec = if record.plain { plain::emit(record) } else { wire::emit(record) };
    let tree = tree::emit(record);
    quote! {
        #definition
        const _: () = {
            use crate::core::declared::*;
            #codec
        };
        const _: () = {
            #[allow(unused_imports)]
            use crate::core::declared::{narrow_count, with_flag};
            #tree
        };
    }
}

fn definition(record: &Record) -> TokenStream {
    let Record { attributes, name, .. } = record;
    // A plain record has a fixed size, so it can never gain a field.
    let traits = if record.plain { quote!(#[derive(Copy)]) } else { quote!(#[non_exhaustive]) };
    let fields =
        record.stored().map(|Field { docs, name, ty, .. }| quote!(#(#docs)* pub #name: #ty));
    let bits = record.fields.iter().filter_map(|field @ Field { name, flag, .. }| {
        let (constant, mask) = (gate_name(field), flag.as_ref()?);
        let doc = format!("Derived from `{name}`: writing sets it, whatever `flags` holds.");
        Some(quote!(#[doc = #doc] pub const #constant: u32 = #mask;))
    });
    quote! {
        impl #name { #(#bits)* }

        #(#attributes)*
        #[derive(Clone, Debug, Default, PartialEq)]
        #traits
        pub struct #name { #(#fields),* }
    }
}

fn gate_name(field: &Field) -> syn::Ident {
    format_ident!("HAS_{}", field.name.to_string().to_uppercase())
}

/// What a field's own `arg` is.
fn child_arg(record: &Record, field: &Field) -> TokenStream {
    let inherited = &record.arg;
    field.with.as_ref().map_or_else(|| quote!(#inherited), |with| quote!(#with))
}
