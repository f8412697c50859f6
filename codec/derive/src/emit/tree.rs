//! The typed tree: a record's schema, its view, and building it from one.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{declared, wire};
use crate::declaration::{Field, Record, doc_text};

struct Form {
    has_layout: bool,
    is_one_line: bool,
    declaration: Vec<TokenStream>,
}

pub fn emit(record: &Record) -> TokenStream {
    let declaration = record.fields.iter().map(|field| declared::emit(record, field)).collect();
    implement(record, &Form { has_layout: true, is_one_line: record.plain, declaration })
}

pub fn emit_for_struct(item: TokenStream) -> syn::Result<TokenStream> {
    let item: syn::ItemStruct = syn::parse2(item)?;
    let mut form = Form { has_layout: false, is_one_line: false, declaration: Vec::new() };
    for attribute in item.attrs.iter().filter(|attribute| attribute.path().is_ident("tree")) {
        attribute.parse_nested_meta(|option| {
            if option.path.is_ident("layout") {
                form.has_layout = true;
            } else if option.path.is_ident("one_line") {
                form.is_one_line = true;
            } else {
                return Err(option.error("expected `layout` or `one_line`"));
            }
            Ok(())
        })?;
    }
    let fields = item.fields.into_iter().map(Field::parse).collect::<syn::Result<_>>()?;
    let (attributes, name, arg) = (item.attrs, item.ident, format_ident!("inherited"));
    let code = implement(&Record { attributes, name, plain: false, arg, fields }, &form);
    Ok(quote!(const _: () = { #code };))
}

fn implement(record: &Record, form: &Form) -> TokenStream {
    let name = &record.name;
    let schema = schema(record, form);
    let meant: Vec<_> = meant(record).collect();
    let (indices, views) = (0..meant.len(), meant.iter().map(|field| view(record, field)));
    let (labels, parts): (Vec<_>, Vec<_>) =
        meant.iter().map(|field| (field.name.to_string(), &field.name)).unzip();
    let (stored_labels, stored): (Vec<_>, Vec<_>) =
        record.stored().map(|field| (field.name.to_string(), &field.name)).unzip();
    let built = record.stored().map(built);
    let (layout, respell) = match form.has_layout {
        true => (
            quote!(odd_spellings(&LAYOUT, [#(self.#stored.spelling()),*])),
            quote!(fields.layout(|layout| {
                #(layout.respell(#stored_labels, &mut record.#stored)?;)*
                Ok(())
            })?;),
        ),
        false => (quote!(Value::Absent), quote!()),
    };
    let layout = if record.plain { quote!(Value::Absent) } else { layout };
    quote! {
        use crate::tree::implement::*;

        #schema

        impl Fields for #name {
            fn schema(&self) -> &'static Schema { &SCHEMA }

            fn field(&self, index: usize) -> Value<'_> {
                match index {
                    #(#indices => #views,)*
                    _ => #layout,
                }
            }
        }

        impl Node for #name {
            #[inline]
            fn view(&self) -> Value<'_> { Record::of(self) }

            fn forget_spelling(&mut self) { #(self.#stored.forget_spelling();)* }

            fn part_mut<'s>(&mut self, steps: &'s [Step]) -> Option<(&mut dyn Part, &'s [Step])> {
                match steps {
                    #([Step::Field(#labels), rest @ ..] => Some((&mut self.#parts, rest)),)*
                    _ => None,
                }
            }
        }

        impl Typed for #name {
            const TYPE: &'static Type = &Type::Record(&SCHEMA);

            fn build(value: &Value<'_>) -> crate::Result<Self> {
                let fields = &mut Builder::of(value)?;
                #[allow(unused_mut)]
                let mut record = Self { #(#stored: #built),* };
                #respell
                Ok(record)
            }
        }
    }
}

/// The stored fields that mean something.
fn meant(record: &Record) -> impl Iterator<Item = &Field> {
    record.stored().filter(|field| !field.is_spelling)
}

fn schema(record: &Record, form: &Form) -> TokenStream {
    let (name, doc) = (record.name.to_string(), doc_text(&record.attributes));
    let (is_plain, Form { is_one_line, declaration, .. }) = (record.plain, form);
    let fields = meant(record).map(|field| {
        let (name, ty, is_key) = (field.name.to_string(), &field.ty, field.is_key);
        let presence = match (field.is_option(), field.condition()) {
            (true, _) => quote!(Optional),
            (false, Some(_)) => quote!(UnlessEmpty),
            (false, None) => quote!(Always),
        };
        let indexes = field.indexes.as_ref().map(ToString::to_string);
        let indexes = indexes.map_or_else(|| quote!(None), |list| quote!(Some(#list)));
        let field = quote!(Field::new(#name, <#ty as Typed>::TYPE, Presence::#presence));
        quote!(Field { is_key: #is_key, indexes: #indexes, ..#field })
    });
    let spellings = record.stored().map(|Field { name, ty, .. }| {
        let name = name.to_string();
        quote!(Field::optional(#name, <#ty as Typed>::SPELLING))
    });
    let (layout_schema, layout) = match form.has_layout {
        true => (
            quote!(static LAYOUT: Schema = Schema::one_line("layout", &[#(#spellings),*]);),
            quote!(Field::layout(&Type::Record(&LAYOUT))),
        ),
        false => (quote!(), quote!()),
    };
    let (ty, gates) = (
        &record.name,
        record.fields.iter().filter_map(|field| {
            let (name, mask) = (super::gate_name(field).to_string(), field.flag.as_ref()?);
            Some(quote!(("flags", #name, #mask)))
        }),
    );
    quote! {
        #layout_schema
        static SCHEMA: Schema = Schema {
            doc: #doc,
            declaration: &[#(#declaration),*],
            bits: [&[#(#gates),*], #ty::NAMED_BITS],
            is_plain: #is_plain,
            is_one_line: #is_one_line,
            ..Schema::new(#name, &[#(#fields,)* #layout])
        };
    }
}

/// A derived field shows what would be written, not what is stored.
fn view(record: &Record, field: &Field) -> TokenStream {
    let Field { name, ty, .. } = field;
    match wire::written_value(record, field) {
        Some(count) if field.is_count => {
            quote!(narrow_count::<#ty>(#count).unwrap_or(self.#name).into())
        }
        Some(value) => quote!((#value).into()),
        None => quote!(self.#name.view()),
    }
}

fn built(field: &Field) -> TokenStream {
    let name = field.name.to_string();
    if field.is_spelling {
        quote!(Default::default())
    } else if field.is_option() || field.condition().is_some() {
        quote!(fields.or_default(#name)?)
    } else {
        quote!(fields.required(#name)?)
    }
}
