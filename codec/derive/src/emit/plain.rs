//! Bulk conversion for records of a fixed size.

use proc_macro2::TokenStream;
use quote::quote;

use crate::declaration::Record;

pub fn emit(record: &Record) -> TokenStream {
    let name = &record.name;
    let names: Vec<_> = record.fields.iter().map(|field| &field.name).collect();
    let labels = names.iter().map(ToString::to_string);
    let types: Vec<_> = record.fields.iter().map(|field| &field.ty).collect();
    let sizes: Vec<_> = types.iter().map(|ty| quote!(<#ty as Plain>::SIZE)).collect();
    let start = |index: usize| {
        let before = &sizes[..index];
        quote!((0 #(+ #before)*))
    };
    let starts: Vec<_> = (0..names.len()).map(start).collect();
    let size = start(names.len());
    quote! {
        impl Plain for #name {
            const SIZE: usize = #size;

            #[inline]
            fn get(bytes: &[u8]) -> Self {
                Self { #(#names: Plain::get(&bytes[#starts..][..#sizes])),* }
            }

            #[inline]
            fn put(&self, bytes: &mut [u8]) {
                #(self.#names.put(&mut bytes[#starts..][..#sizes]);)*
            }

            fn trace(&self, offset: usize, observer: &mut impl Observer) {
                #(trace_part(#labels.into(), &self.#names, offset + #starts, observer);)*
            }
        }
    }
}
