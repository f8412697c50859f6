//! The generator and the reference table, which only the conformance crate uses.

use proc_macro2::TokenStream;
use quote::quote;

use super::wire::source_text;
use super::{child_arg, when_present};
use crate::declaration::{Field, Record, doc_text};

pub fn emit(record: &Record) -> TokenStream {
    let Record { name, arg, .. } = record;
    let (label, doc) = (name.to_string(), doc_text(&record.attributes));
    let draws = record.fields.iter().map(|field| draw(record, field));
    let stored = record.stored().map(|field| &field.name);
    let rows = record.fields.iter().map(row);
    let types = record.fields.iter().map(Field::present_type);
    quote! {
        #[cfg(feature = "unstable-internals")]
        impl Generate for #name {
            // Counts are narrowed to whatever type their field has.
            #[allow(clippy::unnecessary_cast, unused_variables)]
            fn generate(dice: &mut dyn Dice, #arg: u32) -> Self {
                #(#draws)*
                Self { #(#stored),* }
            }

            fn describe(shapes: &mut Vec<Shape>) {
                if shapes.iter().all(|shape| shape.name != #label) {
                    shapes.push(Shape { name: #label, doc: #doc, rows: &[#(#rows),*] });
                    #(<#types as Generate>::describe(shapes);)*
                }
            }
        }
    }
}

fn draw(record: &Record, field: &Field) -> TokenStream {
    let Field { name, ty, variants, .. } = field;
    let (record_label, arg) = (record.name.to_string(), child_arg(record, field));
    let gates: Vec<_> =
        record.gated_by(field).flat_map(|gated| &gated.flag).chain(&field.child_flags).collect();
    let value = if !variants.is_empty() {
        let (label, labels) = (format!("{record_label}.{name}"), variants.iter().map(source_text));
        quote!([#(#variants),*][dice.variant(#label, &[#(#labels),*])])
    } else if field.is_count {
        quote!(dice.count() as #ty)
    } else if !gates.is_empty() {
        quote!(dice.flags(#record_label, 0 #(| #gates)*))
    } else if let Some(len) = &field.len {
        quote!((0..u64::from(#len)).map(|_| Generate::generate(dice, #arg)).collect())
    } else {
        quote!(Generate::generate(dice, #arg))
    };
    let value = when_present(field, value);
    quote!(let #name: #ty = #value;)
}

fn row(field: &Field) -> TokenStream {
    let (name, doc) = (field.name.to_string(), doc_text(&field.docs));
    let ty = source_text(field.present_type()).replace(" <", "<").replace("< ", "<");
    let ty = ty.replace(" >", ">");
    let len = field.len.as_ref().map(source_text).unwrap_or_default();
    let flag = field.flag.as_ref().map(|mask| format!("flags & {}", source_text(mask)));
    let when = flag.or(field.when.as_ref().map(source_text)).unwrap_or_default();
    let stored = field.stored;
    quote!(Row { name: #name, ty: #ty, len: #len, when: #when, stored: #stored, doc: #doc })
}
