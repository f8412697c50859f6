//! Reads a record's declaration.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, GenericArgument, Ident, LitStr, PathArguments, Token, Type};

pub struct Record {
    pub attributes: Vec<Attribute>,
    pub name: Ident,
    pub plain: bool,
    pub arg: Ident,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub docs: Vec<Attribute>,
    pub name: Ident,
    pub ty: Type,
    /// Whether the struct has this field.
    pub stored: bool,
    pub is_count: bool,
    /// What to write in place of the stored value.
    pub written_as: Option<Expr>,
    pub flag: Option<Expr>,
    pub when: Option<Expr>,
    pub len: Option<Expr>,
    pub with: Option<Expr>,
    pub variants: Vec<Expr>,
    /// Whether `variants` are the only values allowed.
    pub closed: bool,
    pub child_flags: Option<Expr>,
    pub check: Option<(Expr, LitStr)>,
    pub is_key: bool,
    pub is_spelling: bool,
    pub indexes: Option<Ident>,
    /// The attributes that it has, other than its docs.
    pub keywords: Vec<String>,
}

impl Record {
    pub fn parse(options: TokenStream, item: TokenStream) -> syn::Result<Self> {
        let item: syn::ItemStruct = syn::parse2(item)?;
        let mut record = Self {
            attributes: item.attrs,
            name: item.ident,
            plain: false,
            arg: format_ident!("inherited"),
            fields: item.fields.into_iter().map(Field::parse).collect::<syn::Result<_>>()?,
        };
        let parser = syn::meta::parser(|option| {
            if option.path.is_ident("plain") {
                record.plain = true;
            } else if option.path.is_ident("arg") {
                record.arg = option.value()?.parse()?;
            } else {
                return Err(option.error("expected `plain` or `arg = name`"));
            }
            Ok(())
        });
        parser.parse2(options)?;
        crate::consistency::check(&record)?;
        Ok(record)
    }

    pub fn stored(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.stored)
    }

    /// The fields whose presence is a bit of `field`.
    pub fn gated_by<'a>(&'a self, field: &'a Field) -> impl Iterator<Item = &'a Field> {
        self.fields.iter().filter(|other| other.flag.is_some() && field.name == "flags")
    }

    /// The lists whose length is `field`.
    pub fn counted_by<'a>(&'a self, field: &'a Field) -> impl Iterator<Item = &'a Field> {
        let names_it = |len: &Expr| field.name == len.to_token_stream().to_string();
        self.fields.iter().filter(move |other| other.len.as_ref().is_some_and(names_it))
    }

    /// Whether the layout depends on `field`.
    pub fn depends_on(&self, field: &Field) -> bool {
        field.closed
            || self.fields.iter().any(|other| {
                let (condition, len, with) = (other.condition(), &other.len, &other.with);
                let check = other.check.as_ref().map(|(check, _)| check);
                mentions(quote!(#condition #len #with #check), &field.name)
            })
    }
}

impl Field {
    pub fn parse(field: syn::Field) -> syn::Result<Self> {
        let unnamed = || syn::Error::new_spanned(&field.ty, "a record's fields have names");
        let mut this = Self {
            docs: Vec::new(),
            name: field.ident.clone().ok_or_else(unnamed)?,
            ty: field.ty,
            stored: true,
            is_count: false,
            written_as: None,
            flag: None,
            when: None,
            len: None,
            with: None,
            variants: Vec::new(),
            closed: false,
            child_flags: None,
            check: None,
            is_key: false,
            is_spelling: false,
            indexes: None,
            keywords: Vec::new(),
        };
        field.attrs.into_iter().try_for_each(|attribute| this.apply(attribute))?;
        Ok(this)
    }

    fn apply(&mut self, attribute: Attribute) -> syn::Result<()> {
        let keyword = attribute.path().to_token_stream().to_string();
        if keyword == "doc" {
            self.docs.push(attribute);
            return Ok(());
        }
        match keyword.as_str() {
            "key" => self.is_key = true,
            "spelling" => self.is_spelling = true,
            "indexes" => self.indexes = Some(attribute.parse_args()?),
            "flag" => self.flag = Some(attribute.parse_args()?),
            "when" => self.when = Some(attribute.parse_args()?),
            "len" => self.len = Some(attribute.parse_args()?),
            "with" => self.with = Some(attribute.parse_args()?),
            "child_flags" => self.child_flags = Some(attribute.parse_args()?),
            "count" | "kept" => {
                (self.is_count, self.stored) = (true, keyword == "kept");
                if matches!(attribute.meta, syn::Meta::List(_)) {
                    self.written_as = Some(attribute.parse_args()?);
                }
            }
            "computed" | "derived" => {
                self.stored = keyword == "derived";
                self.written_as = Some(attribute.parse_args()?);
            }
            "one_of" | "variants" => {
                self.closed = keyword == "one_of";
                let list = Punctuated::<Expr, Token![,]>::parse_terminated;
                self.variants = attribute.parse_args_with(list)?.into_iter().collect();
            }
            "check" => {
                self.check = Some(attribute.parse_args_with(|input: ParseStream<'_>| {
                    let condition = input.parse()?;
                    input.parse::<Token![,]>()?;
                    Ok((condition, input.parse()?))
                })?);
            }
            _ => return Err(syn::Error::new_spanned(attribute, "not an attribute of `record`")),
        }
        self.keywords.push(keyword);
        Ok(())
    }

    /// When the field is present, if not always.
    pub fn condition(&self) -> Option<TokenStream> {
        let by_flag = self.flag.as_ref().map(|mask| quote!(flags & #mask != 0));
        by_flag.or_else(|| self.when.as_ref().map(ToTokens::to_token_stream))
    }

    pub fn is_option(&self) -> bool {
        content_of("Option", &self.ty).is_some()
    }

    /// Whether it is a `Vec` when it is present.
    pub fn is_list(&self) -> bool {
        content_of("Vec", self.present_type()).is_some()
    }

    /// What is parsed: the field, or with `#[len]` each of its items.
    pub fn wire_type(&self) -> &Type {
        let item = content_of("Vec", self.present_type()).filter(|_| self.len.is_some());
        item.unwrap_or(self.present_type())
    }

    /// The type of the field when it is present.
    pub fn present_type(&self) -> &Type {
        content_of("Option", &self.ty).unwrap_or(&self.ty)
    }
}

fn content_of<'a>(container: &str, ty: &'a Type) -> Option<&'a Type> {
    let Type::Path(path) = ty else { return None };
    let segment = path.path.segments.last().filter(|segment| segment.ident == container)?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(content) => Some(content),
        _ => None,
    }
}

pub fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}

/// The text of doc comments, on one line.
pub fn doc_text(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let lines = lines.filter_map(|attribute| {
        let value = &attribute.meta.require_name_value().ok()?.value;
        Some(syn::parse2::<LitStr>(value.to_token_stream()).ok()?.value())
    });
    lines.collect::<Vec<_>>().join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}
