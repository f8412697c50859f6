//! Turns a declaration into code.

mod generate;
mod plain;
mod wire;

use proc_macro2::TokenStream;
use quote::quote;

use crate::declaration::{Field, Record};

pub fn all(record: &Record) -> TokenStream {
    let definition = definition(record);
    let codec = if record.plain { plain::emit(record) } else { wire::emit(record) };
    let reflection = reflection(record);
    let generator = generate::emit(record);
    quote! {
        #definition
        const _: () = {
            use crate::core::declared::*;
            #codec
            #reflection
            #generator
        };
    }
}

fn definition(record: &Record) -> TokenStream {
    let Record { attributes, name, .. } = record;
    // A plain record has a fixed size, so it can never gain a field.
    let traits = if record.plain { quote!(#[derive(Copy)]) } else { quote!(#[non_exhaustive]) };
    let fields =
        record.stored().map(|Field { docs, name, ty, .. }| quote!(#(#docs)* pub #name: #ty));
    quote! {
        #(#attributes)*
        #[derive(Clone, Debug, Default, PartialEq)]
        #traits
        pub struct #name { #(#fields),* }
    }
}

fn reflection(record: &Record) -> TokenStream {
    let Record { name, plain, .. } = record;
    let key = |field: &Field| {
        let (name, optional) = (field.name.to_string(), field.condition().is_some());
        quote!(Key { name: #name, optional: #optional })
    };
    let shown = record.stored().map(|field| {
        let (key, name) = (key(field), &field.name);
        match wire::written_value(record, field) {
            Some(value) if field.is_count => {
                quote!(visit(#key, &narrow_count(#value).unwrap_or(self.#name));)
            }
            Some(value) => quote!(visit(#key, &(#value));),
            None => quote!(visit(#key, &self.#name);),
        }
    });
    let changed = record.stored().map(|field| {
        let (key, name) = (key(field), &field.name);
        quote!(visit(#key, &mut self.#name);)
    });
    quote! {
        impl Record for #name {
            fn is_plain(&self) -> bool { #plain }
            fn fields(&self, visit: &mut dyn FnMut(Key, &dyn Value)) { #(#shown)* }
            fn fields_mut(&mut self, visit: &mut dyn FnMut(Key, &mut dyn Value)) { #(#changed)* }
        }
    }
}

/// What a field's own `arg` is.
fn child_arg(record: &Record, field: &Field) -> TokenStream {
    let inherited = &record.arg;
    field.with.as_ref().map_or_else(|| quote!(#inherited), |with| quote!(#with))
}

/// Makes `value` happen only when the field is present.
fn when_present(field: &Field, value: TokenStream) -> TokenStream {
    match field.condition() {
        Some(present) if field.is_option() => quote!(if #present { Some(#value) } else { None }),
        Some(present) => quote!(if #present { #value } else { Vec::new() }),
        None => value,
    }
}
