//! A record's fields as they stand in the file, as data.

use proc_macro2::TokenStream;
use quote::quote;

use super::child_arg;
use super::wire::source_text;
use crate::declaration::{Field, Record, doc_text, mentions};

pub fn emit(record: &Record, field: &Field) -> TokenStream {
    let (name, doc, is_stored) = (field.name.to_string(), doc_text(&field.docs), field.stored);
    let ty = field.present_type();
    let type_text = source_text(ty).replace(" <", "<").replace("< ", "<").replace(" >", ">");
    let len_text = field.len.as_ref().map(source_text).unwrap_or_default();
    let flag = field.flag.as_ref().map(|mask| format!("flags & {}", source_text(mask)));
    let condition_text = flag.or(field.when.as_ref().map(source_text)).unwrap_or_default();
    let (purpose, requirement) = (purpose(record, field), requirement(record, field));
    quote! {
        Declared {
            name: #name,
            ty: <#ty as Typed>::TYPE,
            purpose: #purpose,
            is_stored: #is_stored,
            doc: #doc,
            type_text: #type_text,
            len_text: #len_text,
            condition_text: #condition_text,
            requirement: #requirement,
        }
    }
}

fn purpose(record: &Record, field: &Field) -> TokenStream {
    let Field { ty, variants, .. } = field;
    let gates: Vec<_> =
        record.gated_by(field).flat_map(|gated| &gated.flag).chain(&field.child_flags).collect();
    if !variants.is_empty() {
        quote!(Purpose::Selector(|| Purpose::numbers::<#ty>(&[#(#variants),*])))
    } else if field.is_count {
        quote!(Purpose::Count)
    } else if !gates.is_empty() {
        quote!(Purpose::Flags(0 #(| #gates)*))
    } else {
        quote!(Purpose::Data)
    }
}

/// The declaration's own expressions, over the earlier fields that they mention.
fn requirement(record: &Record, field: &Field) -> TokenStream {
    if field.condition().is_none() && field.len.is_none() && field.with.is_none() {
        return quote!(Requirement::nothing);
    }
    let is_present = field.condition().unwrap_or_else(|| quote!(true));
    let len = field.len.as_ref().map_or_else(|| quote!(None), |len| quote!(Some(u64::from(#len))));
    let (inherited, argument) = (&record.arg, child_arg(record, field));
    let requirement =
        quote!(Requirement { is_present: #is_present, len: #len, argument: #argument });
    let earlier = record.fields.iter().take_while(|other| other.name != field.name).enumerate();
    let bindings = earlier.filter(|(_, other)| mentions(requirement.clone(), &other.name)).map(
        |(index, Field { name, ty, .. })| quote!(let #name: #ty = Requirement::given(earlier, #index);),
    );
    quote!(|#[allow(unused_variables)] earlier, #[allow(unused_variables)] #inherited| {
        #(#bindings)*
        #requirement
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Record {
        let fields = quote! {
            #[child_flags(0x80)] flags: u32,
            #[count] count: u16,
            #[kept] idle: u16,
            #[one_of(1, -2)] kind: i32,
            #[flag(0x4)] #[len(count)] items: Option<Vec<[u8; 2]>>,
            #[when(kind == 1)] #[len(idle)] more: Vec<u8>,
        };
        Record::parse(quote!(), quote!(struct Sample { #fields })).unwrap()
    }

    #[test]
    fn each_field_has_its_duty() {
        let record = sample();
        let duties: Vec<_> =
            record.fields.iter().map(|it| purpose(&record, it).to_string()).collect();
        let selector = quote!(Purpose::Selector(|| Purpose::numbers::<i32>(&[1, -2])));
        let expected = [
            quote!(Purpose::Flags(0 | 0x4 | 0x80)),
            quote!(Purpose::Count),
            quote!(Purpose::Count),
        ];
        assert_eq!(duties[..3], expected.map(|it| it.to_string()));
        assert_eq!(duties[3].replace(' ', ""), selector.to_string().replace(' ', ""));
        let stored: Vec<_> = record.stored().map(|field| field.name.to_string()).collect();
        assert_eq!(stored, ["flags", "idle", "kind", "items", "more"]);
    }

    #[test]
    fn a_demand_reads_only_the_fields_that_it_mentions() {
        let record = sample();
        let code = requirement(&record, &record.fields[4]).to_string();
        assert!(code.contains("let flags") && code.contains("let count"), "{code}");
        assert!(!code.contains("let kind") && !code.contains("let idle"), "{code}");
    }

    #[test]
    fn tables_get_the_declaration_as_it_was_typed() {
        let record = sample();
        let code = emit(&record, &record.fields[4]).to_string();
        assert!(code.contains(r#""Vec<[u8; 2]>""#) && code.contains(r#""flags & 0x4""#), "{code}");
    }
}
