//! Refuses a declaration that contradicts itself, where one attribute would else be dropped.

use crate::declaration::{Field, Record};

/// A field has at most one attribute of each group.
const EXCLUSIVE: [&[&str]; 5] = [
    &["count", "kept", "computed", "derived", "spelling"],
    &["count", "computed", "spelling", "key"],
    &["count", "kept", "len"],
    &["count", "kept", "one_of", "variants", "child_flags"],
    &["flag", "when"],
];

/// A plain record is converted in bulk, so nothing may depend on its values.
const IN_PLAIN_RECORDS: [&str; 2] = ["key", "indexes"];

pub fn check(record: &Record) -> syn::Result<()> {
    record.fields.iter().enumerate().try_for_each(|(index, field)| {
        match contradiction(record, field, &record.fields[..index]) {
            Some(why) => Err(syn::Error::new_spanned(&field.name, why)),
            None => Ok(()),
        }
    })
}

fn contradiction(record: &Record, field: &Field, earlier: &[Field]) -> Option<String> {
    let keywords: Vec<_> = field.keywords.iter().map(String::as_str).collect();
    for (index, later) in keywords.iter().enumerate() {
        let excludes = |first: &&&str| {
            let together = |group: &&[&str]| group.contains(first) && group.contains(later);
            *first == later || EXCLUSIVE.iter().any(together)
        };
        if let Some(first) = keywords[..index].iter().find(excludes) {
            return Some(format!("`#[{later}]` cannot stand with `#[{first}]`"));
        }
        if record.plain && !IN_PLAIN_RECORDS.contains(later) {
            return Some(format!("`#[{later}]` cannot stand in a plain record"));
        }
    }
    let is_conditional = field.condition().is_some();
    let why = if field.is_option() && !is_conditional {
        "an `Option` needs `#[flag]` or `#[when]`"
    } else if field.flag.is_some() && !field.is_option() {
        "`#[flag]` needs an `Option`, from which writing derives the bit"
    } else if field.flag.is_some() && earlier.iter().all(|other| other.name != "flags") {
        "`#[flag]` needs an earlier field called `flags`"
    } else if is_conditional && !field.is_option() && !field.is_list() {
        "`#[when]` needs an `Option` or a `Vec`"
    } else if field.len.is_some() && !field.is_list() {
        "`#[len]` needs a `Vec`"
    } else if field.is_count
        && field.written_as.is_none()
        && record.counted_by(field).next().is_none()
    {
        "no `#[len]` names this count, so it needs an expression"
    } else {
        return None;
    };
    Some(why.into())
}

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;
    use quote::quote;

    use crate::declaration::Record;

    fn refusal(options: TokenStream, fields: TokenStream) -> String {
        let parsed = Record::parse(options, quote!(struct Sample { #fields }));
        parsed.err().map(|error| error.to_string()).unwrap_or_default()
    }

    #[test]
    fn attributes_that_exclude_each_other_are_refused_in_either_order() {
        for (a, b, names) in [
            (quote!(#[kept]), quote!(#[count]), ["kept", "count"]),
            (quote!(#[count]), quote!(#[computed(1)]), ["count", "computed"]),
            (quote!(#[derived(1)]), quote!(#[computed(1)]), ["derived", "computed"]),
            (quote!(#[flag(1)]), quote!(#[when(true)]), ["flag", "when"]),
            (quote!(#[one_of(1)]), quote!(#[variants(1)]), ["one_of", "variants"]),
            (quote!(#[key]), quote!(#[count]), ["key", "count"]),
            (quote!(#[with(1)]), quote!(#[with(2)]), ["with", "with"]),
        ] {
            for (attributes, [first, later]) in
                [(quote!(#a #b), names), (quote!(#b #a), [names[1], names[0]])]
            {
                assert_eq!(
                    refusal(quote!(), quote!(#attributes field: u32)),
                    format!("`#[{later}]` cannot stand with `#[{first}]`")
                );
            }
        }
    }

    #[test]
    fn an_attribute_must_fit_its_field() {
        for (fields, why) in [
            (quote!(a: Option<u32>), "an `Option` needs"),
            (quote!(flags: u32, #[flag(1)] a: Vec<u32>), "`#[flag]` needs an `Option`"),
            (quote!(#[flag(1)] a: Option<u32>, flags: u32), "`#[flag]` needs an earlier"),
            (quote!(#[when(true)] a: u32), "`#[when]` needs"),
            (quote!(#[len(2)] a: u32), "`#[len]` needs"),
            (quote!(#[count] n: u32, a: Vec<u32>), "no `#[len]` names"),
            (quote!(#[cuont] n: u32), "not an attribute"),
        ] {
            assert!(refusal(quote!(), fields).starts_with(why), "{why}");
        }
    }

    #[test]
    fn a_plain_record_has_no_layout_to_select() {
        let why = refusal(quote!(plain), quote!(#[one_of(1)] a: u32));
        assert_eq!(why, "`#[one_of]` cannot stand in a plain record");
        assert_eq!(refusal(quote!(plain), quote!(#[key] a: u32)), "");
        assert_eq!(refusal(quote!(plane), quote!()), "expected `plain` or `arg = name`");
    }
}
