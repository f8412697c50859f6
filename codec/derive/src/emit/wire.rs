//! The parser and the writer.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::child_arg;
use crate::declaration::{Field, Record};

pub fn emit(record: &Record) -> TokenStream {
    let Record { name, arg, .. } = record;
    let always = record.fields.iter().filter(|f| f.condition().is_none() && f.len.is_none());
    let always = always.map(|field| &field.ty);
    let parse = record.fields.iter().map(|field| parse(record, field));
    let write = record.fields.iter().map(|field| write(record, field));
    let stored = record.stored().map(|field| &field.name);
    let parts = record.fields.iter().map(Field::wire_type);
    quote! {
        impl<S: Scope> Wire<S> for #name where #(#parts: Wire<S>),* {
            const MIN_SIZE: usize = 0 #(+ <#always as Wire<S>>::MIN_SIZE)*;

            #[inline]
            fn parser<'a, O: Observer>(#arg: u32) -> impl Parser<Input<'a, O, S>, Self, Error> {
                trace(stringify!(#name), #[inline] move |input: &mut Input<'a, O, S>| {
                    #(#parse)*
                    Ok(Self { #(#stored),* })
                })
            }

            fn write(&self, output: &mut Output<S>, #arg: u32) -> Result<()> {
                #(#write)*
                Ok(())
            }
        }
    }
}

/// Such as `let sleep_ms = cond(flags & 0x8 != 0, field("sleep_ms", role, parser)).parse_next(input)?;`.
/// It is not a `seq!`, since counts are read and not kept.
fn parse(record: &Record, field: &Field) -> TokenStream {
    let (name, label) = (&field.name, field.name.to_string());
    let (ty, arg) = (field.wire_type(), child_arg(record, field));
    let parser = match &field.len {
        Some(len) => quote!(list::<#ty, O, S>(u64::from(#len), #arg)),
        None => quote!(<#ty as Wire<S>>::parser(#arg)),
    };
    let role = match (field.is_count, record.depends_on(field)) {
        (true, _) => quote!(Role::Count),
        (false, true) => quote!(Role::Selector),
        (false, false) => quote!(Role::Data),
    };
    let parser = quote!(field(#label, #role, #parser));
    let value = match field.condition() {
        None => quote!(#parser.parse_next(input)?),
        Some(present) if field.is_option() => quote!(cond(#present, #parser).parse_next(input)?),
        Some(present) => quote!(cond(#present, #parser).parse_next(input)?.unwrap_or_default()),
    };
    let place = quote!(.within(#label).at(offset(input) - <#ty as Wire<S>>::MIN_SIZE));
    let guards = guards(field, &place);
    let ty = &field.ty;
    quote!(let #name: #ty = #value; #guards)
}

fn write(record: &Record, field: &Field) -> TokenStream {
    let (name, label, ty) = (&field.name, field.name.to_string(), &field.ty);
    let place = quote!(.within(#label));
    let binding = match written_value(record, field) {
        Some(len) if field.is_count => {
            quote!(let #name: #ty = narrow_count(#len).map_err(|error| error #place)?;)
        }
        Some(value) => quote!(let #name: #ty = #value;),
        None if record.depends_on(field) => quote!(let #name = self.#name;),
        None => quote!(let #name = &self.#name;),
    };
    let arg = child_arg(record, field);
    let emit = match &field.len {
        Some(len) => quote!(write_list(output, #name, u64::from(#len), #arg)),
        None => quote!(#name.write(output, #arg)),
    };
    let emit = quote!(#emit.map_err(|error| error #place)?;);
    let emit = match field.condition() {
        None => emit,
        Some(present) => {
            let rule = field.when.as_ref().map_or(present.to_string(), in_words);
            let mismatch = quote!(return Err(presence_mismatch(#present, #rule) #place););
            if field.is_option() {
                quote! {
                    if #name.is_some() != (#present) { #mismatch }
                    if let Some(#name) = #name { #emit }
                }
            } else {
                quote!(if #present { #emit } else if !#name.is_empty() { #mismatch })
            }
        }
    };
    let guards = guards(field, &place);
    quote!(#binding #guards #emit)
}

/// The conditions that hold in both directions, so that nothing is written that cannot be read.
fn guards(field: &Field, place: &TokenStream) -> TokenStream {
    let Field { name, variants, .. } = field;
    let one_of = field.closed.then(|| {
        quote!(if ![#(#variants),*].contains(&#name) {
            return Err(not_one_of(&#name, &[#(#variants),*]) #place);
        })
    });
    let check = field.check.as_ref().map(|(holds, why)| {
        quote!(if !(#holds) { return Err(Error::new(ErrorKind::Malformed, #why) #place); })
    });
    quote!(#one_of #check)
}

/// What is written for a field, if not its stored value. A count comes as a `usize`.
pub fn written_value(record: &Record, field: &Field) -> Option<TokenStream> {
    let name = &field.name;
    let mut value = field.written_as.as_ref().map(ToTokens::to_token_stream);
    if field.is_count && value.is_none() {
        let lengths = record.counted_by(field).map(|list| {
            let name = &list.name;
            if list.is_option() {
                quote!(self.#name.as_ref().map(Vec::len))
            } else {
                quote!(Some(self.#name.len()))
            }
        });
        let idle = if field.stored { quote!(self.#name as usize) } else { quote!(0) };
        return Some(quote!(None #(.max(#lengths))* .unwrap_or(#idle)));
    }
    for Field { name: gated, flag, .. } in record.gated_by(field) {
        let bits = value.unwrap_or_else(|| quote!(self.#name));
        value = Some(quote!(with_flag(#bits, #flag, self.#gated.is_some())));
    }
    value
}

/// Tokens as a person would type them.
pub fn source_text(tokens: &impl ToTokens) -> String {
    let spaced = tokens.to_token_stream().to_string().replace('\n', " ");
    [(" :: ", "::"), (" ::", "::"), (" ;", ";"), (" !(", "!("), ("! (", "!(")]
        .iter()
        .fold(spaced, |text, (from, to)| text.replace(from, to))
}

/// A condition as it reads for someone who edits the JSON form: `shape is box`.
fn in_words(condition: &impl ToTokens) -> String {
    let text = source_text(condition).replace(".0", "");
    let choices = text.strip_prefix("matches!(").and_then(|rest| rest.strip_suffix(')'));
    let text = choices.map_or(text.clone(), |it| it.replacen(',', " is", 1).replace('|', "or"));
    let words = text.split(' ').map(|word| match (word, word.split_once("::")) {
        ("==", _) => "is".into(),
        ("!=", _) => "is not".into(),
        ("!", _) => "not".into(),
        (_, Some((_, constant))) => constant.to_lowercase(),
        _ => word.to_owned(),
    });
    words.collect::<Vec<_>>().join(" ").replace("- ", "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_is_put_in_the_words_of_the_json_form() {
        for (condition, words) in [
            (quote!(shape == Shape::BOX), "shape is box"),
            (quote!(fog != Fog::NONE), "fog is not none"),
        ] {
            assert_eq!(in_words(&condition), words);
        }
    }
}
